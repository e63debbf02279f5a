"""The 2018 study on the selected peak set: curves, logos and DNA shape."""

from io import BytesIO

import pandas as pd
import param

from explorer.core import archive
from explorer.core.motif import Motif
from explorer.core.shape import FEATURES
from explorer.io import safe_file_name
from explorer.models import Model
from explorer.models.sites import NO_AFFINITY_SCALE, SiteMatrix
from explorer.plots.chart import Chart, Size
from explorer.plots.curves import CurveRow, curve_chart
from explorer.plots.peaks import before_and_after, shape_chart
from explorer.ui.controls import toggle
from explorer.ui.download import download_button
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.views.in_vivo.base import PeakView
from explorer.ui.views.lab.base import button, toolbar


class PeakCurvesView(PeakView):
    title = "Curves"
    help = (
        "All test folds together. ROC plots the share of peaks found against the share of negatives let in; "
        "PR, the share of calls that are right."
    )
    is_of_one_set = True

    kind = param.Selector(default="PR", objects=["PR", "ROC"])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        canvas = self.canvas(
            "peak curves",
            lambda size: curve_chart(self._rows, self.kind, self.peaks.method, size),
            on_click=self.peaks.select,
        )
        self.arrange(canvas, controls=(toggle(self.param.kind),))

    def show(self) -> None:
        peaks, area = self.peaks, "auprc" if self.kind == "PR" else "auroc"
        if not (methods := peaks.trained()):
            self.require_selected()
        scores = peaks.scores()
        areas = scores[scores["peaks"] == peaks.peak_set].groupby("algorithm")[f"test_{area}"].mean()
        self._rows = [
            CurveRow(method.label, self.study.sketch(peaks.peak_set, method).curves, areas[method.label])
            for method in methods
            if method.label in areas
        ]
        self.caption.text = f"{self.set_label()}. The legend gives the test folds' mean {area.upper()}."

    def table(self) -> pd.DataFrame:
        return pd.concat(pd.DataFrame({"algorithm": row.name, **vars(row.curves)}) for row in self._rows)

    def code(self) -> str:
        return (
            f"{self.study_code([self.peaks.peak_set], [row.name for row in self._rows])}\n"
            "print({label: study.sketch(names[0], method).curves for label, method in methods.items()})"
        )


class PeakLogosView(PeakView):
    title = "Before and after"
    help = "The start matrix, and what the selected method makes of it on the whole set."
    is_of_one_set = True

    scale = param.Selector(default="as fitted", objects=["as fitted", "rescaled"])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._rescale = toggle(self.param.scale)
        self._remark = Text(size=11, muted=True, lines=3, height=44, sizing_mode="stretch_width")
        self._save = download_button(
            callback=lambda: BytesIO(archive.to_bytes(self.model())),
            filename="model.npz",
            label="Save model",
        )
        canvas = self.canvas("peak logos", self._draw)
        self.arrange(canvas, self._remark, toolbar(self._rescale, self._save))

    def update(self) -> None:
        self._remark.text, self._save.disabled = "", True
        super().update()

    def show(self) -> None:
        peaks = self.peaks
        self.caption.text = f"{peaks.method} on {self.set_label()}."
        self.require_selected()
        sketch = self.study.sketch(peaks.peak_set, peaks.selected)
        self._rescale.disabled = not sketch.ranks_only
        self._is_rescaled = sketch.ranks_only and self.scale == "rescaled"
        after, title, remark = sketch.motifs, "Optimised", NO_AFFINITY_SCALE * sketch.ranks_only
        if self._is_rescaled:
            model = self.model()
            after, title, remark = tuple(model.motifs), "Rescaled to kT", model.provenance.notes[-1]
        elif peaks.selected.about.model_type == "trees":
            title, remark = "Under the trees", "The trees build on this matrix, and add what no logo shows."
        elif peaks.method == "JASPAR":
            title, remark = "Unchanged", "This method is the start matrix itself."
        self._shown = sketch.start, [(title, motif) for motif in after], sketch.offset
        self._remark.text = remark
        stem = f"{peaks.peak_set}{'_simulated' * peaks.source.simulated}_{peaks.method}"
        self._save.param.update(filename=f"{safe_file_name(stem)}.npz", disabled=False)

    def _draw(self, size: Size) -> Chart:
        return before_and_after(*self._shown, size=size)

    def model(self) -> Model:
        """The model that is shown."""
        peaks = self.peaks
        model, job = (
            self.study.model(peaks.peak_set, peaks.selected),
            self.study.job(peaks.peak_set, peaks.selected),
        )
        if self._is_rescaled and isinstance(model, SiteMatrix):
            return self.computed(job.key, "Rescaling", lambda _: model.rescaled(job.peaks))
        return model

    def motifs(self) -> list[Motif]:
        start, after, _ = self._shown
        return [*filter(None, [start]), *(motif for _, motif in after)]

    def table(self) -> pd.DataFrame:
        start, after, _ = self._shown
        frames = {title: motif.to_frame() for title, motif in [("Start", start), *after] if motif}
        return pd.concat(frames, names=["matrix"]).reset_index() if frames else pd.DataFrame()

    def code(self) -> str:
        rescaling = ".rescaled(sets[names[0]].load())" * self._is_rescaled
        return (
            f"{self.study_code([self.peaks.peak_set], [self.peaks.method])}\n"
            f"model = study.model(names[0], methods[{self.peaks.method!r}]){rescaling}\n"
            "print(model.to_frame())"
        )


class ShapeProfilesView(PeakView):
    title = "DNA shape"
    help = (
        "The mean shape along the start matrix's best site in each peak (bound) and negative (unbound): "
        "helix twist, propeller twist, minor groove width and roll."
    )
    is_of_one_set = True

    feature = param.Selector(default="MGW", objects=list(FEATURES))

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        canvas = self.canvas("shape", self._draw)
        self._fetch = button("Download the shape table", self.peaks.fetch_shape, visible=False)
        self.arrange(canvas, self._fetch, controls=(toggle(self.param.feature),))

    def show(self) -> None:
        job = self.study.shape_job(self.peaks.peak_set)
        self.caption.text = f"{self.set_label()}. Whiskers are 95% intervals of the mean."
        self._fetch.visible = bool((self.study.workspace.summary(job.key) or {}).get("retry"))
        self.require(job.key, job.label)
        self._profiles = self.study.shape_profiles(self.peaks.peak_set)

    def _draw(self, size: Size) -> Chart:
        return shape_chart(self._profiles, self.feature, size)

    def motifs(self) -> list[Motif]:
        return [self._profiles.start]

    def table(self) -> pd.DataFrame:
        return self._profiles.to_frame()

    def code(self) -> str:
        return (
            f"{self.study_code([self.peaks.peak_set], [])}\n"
            "study.runner.submit([study.shape_job(names[0])]).finish()\n"
            "print(study.shape_profiles(names[0]).to_frame())"
        )
