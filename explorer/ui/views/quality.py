"""Whether the selected TF's experiment worked."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
import param

from explorer.core.array import PBMArray
from explorer.core.errors import ExplorerError
from explorer.core.kmers import BOUND_E_SCORE, kmer_table
from explorer.datasets.dataset import ArrayRef
from explorer.evaluation.quality import array_image, array_quality, kmer_agreement, paired_z_scores
from explorer.io import write_kmer_scores
from explorer.plots.chart import Chart, Size
from explorer.plots.colors import CATEGORIES
from explorer.plots.profiles import histogram_chart
from explorer.plots.scatter import padded_axis, thinned
from explorer.ui.box import box
from explorer.ui.controls import compact_select
from explorer.ui.download import Download
from explorer.ui.state import State
from explorer.ui.text import Text
from explorer.ui.view import NothingToShowError, View
lazy from explorer.plots.slide import slide_image

LISTED_WORDS = 100


@dataclass(frozen=True, eq=False)
class Inspected:
    """`words` is the array's 8-mer table, best first."""

    array: PBMArray
    quality: pd.DataFrame
    words: pd.DataFrame


def _inspect(ref: ArrayRef) -> Inspected:
    array = ref.load()
    words = kmer_table(array).sort_values("e_score", ascending=False, kind="stable")
    return Inspected(array, array_quality(array), words)


class Inspection(param.Parameterized):
    """The selected TF's arrays, read in the background and shared by the views."""

    array = param.Selector(objects=[""], doc="Which of them the single-array views show.")
    done = param.Event()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._wanted: list[ArrayRef] = []
        self._found: list[Inspected] | str | None = None
        state.param.watch(self._give_up, "progress")

    @property
    def number(self) -> int:
        return self.param.array.objects.index(self.array)

    def arrays(self) -> list[Inspected]:
        refs = self.state.dataset.experiments[self.state.tf]
        if refs != self._wanted:
            self._wanted, self._found = refs, None
            names = [f"{number}: {ref.design or ref.name}" for number, ref in enumerate(refs, 1)]
            self.param.array.objects = names
            self._start()
            self.array = self.array if self.array in names else names[0]
        if not isinstance(self._found, list):
            raise NothingToShowError(self._found or f"Reading the arrays of {self.state.tf}…")
        return self._found

    def _start(self) -> None:
        refs = self._wanted

        def work(_: Any) -> list[Inspected] | str:
            try:
                return [_inspect(ref) for ref in refs]
            except ExplorerError as error:
                return str(error)

        def then(found: list[Inspected] | str) -> None:
            if refs is self._wanted:
                self._found = found
                self.param.trigger("done")

        self.state.activity.start(f"Reading {refs[0].tf}", work, then)
        self.state.progress = self.state.activity.progress

    def _give_up(self, *_: Any) -> None:
        if self._wanted and self._found is None and self.state.activity.progress is None:
            self._found = f"Reading {self._wanted[0].tf} was stopped. Select another TF, and then this one."
            self.param.trigger("done")


class QualityView(View):
    """What the views of this page share."""

    watches = ("dataset", "tf", "direction")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.inspection = state.part(Inspection)
        self.inspection.param.watch(self.redraw, ["done", "array"])

    def read(self) -> list[Inspected]:
        self.caption.text = ""
        return self.inspection.arrays()

    def chosen(self) -> Inspected:
        return self.read()[self.inspection.number]

    def describe(self, arrays: list[Inspected], text: str) -> None:
        names = ", ".join(each.array.name for each in arrays)
        self.caption.text = f"{names}{' (simulated)' * self.state.dataset.simulated}. {text}"

    def loading_code(self) -> str:
        return f"arrays = [ref.load() for ref in dataset.experiments[{self.state.tf!r}]]"


class SummaryView(QualityView):
    title = "Did the experiment work?"
    help = (
        f"An 8-mer with an E-score above {BOUND_E_SCORE} is clearly bound; with few, no method does well. "
        "Saturated probes lie at the scanner's limit, so the best sites cannot be told apart."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._listing = self.listing(min_height=72)
        scrolling = {"overflow-y": "auto", "max-height": "64px"}
        self.notices = Text(size=11, muted=True, sizing_mode="stretch_width", styles=scrolling)
        self.arrange(self._listing, self.notices, min_height=170)

    def update(self) -> None:
        self.notices.text = ""
        arrays = self.read()
        self._table = table = pd.concat([each.quality for each in arrays])
        unbound, saturated = (
            ", ".join(table.index[rows]) for rows in (table["bound_words"] == 0, table["saturated"] > 0)
        )
        findings = [
            f"No 8-mer is clearly bound on {unbound}: the experiment may have failed."
            if unbound
            else f"Every array has clearly bound 8-mers: {table['bound_words'].min():,} or more.",
            f"The scanner saturated on {saturated}." if saturated else "No saturation.",
        ]
        self.describe(arrays, " ".join(findings))
        told = [*(notice for each in arrays for notice in each.array.notices), *self.state.dataset.notices]
        self.notices.text = "\n".join(dict.fromkeys(told)) or "Nothing was left out or assumed on reading."
        shown = table.assign(
            **{name: table[name].map("{:,.6g}".format) for name in ("probes", "median", "maximum")}
        )
        titles = {"bound_words": f"8-mers with E > {BOUND_E_SCORE}", "best_e_score": "best E"}
        self._listing.show(shown.rename(columns=titles).reset_index())

    def table(self) -> pd.DataFrame:
        return self._table

    def code(self) -> str:
        return f"{self.loading_code()}\nprint(ex.array_quality(*arrays))"


class IntensityView(QualityView):
    title = "Intensities"
    help = "Most probes are unbound. Bound ones make the tail on the right; a spike at its end is saturation."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("intensities", lambda size: histogram_chart(self._values, size)))

    def update(self) -> None:
        arrays = self.read()
        self.describe(arrays, "Unflagged probes. Bound ones make the tail on the right.")
        names = zip(self.inspection.param.array.objects, arrays, strict=True)
        self._values = {name: each.array.unflagged().intensities for name, each in names}

    def table(self) -> pd.DataFrame:
        columns = {name: pd.Series(values, name="intensity") for name, values in self._values.items()}
        return pd.concat(columns, names=["array"]).droplevel(1).reset_index()

    def code(self) -> str:
        return f"{self.loading_code()}\nintensities = [array.unflagged().intensities for array in arrays]"


class AgreementView(QualityView):
    title = "8-mer agreement"
    help = (
        "A point per 8-mer: its Z-score on each of two arrays. No model can be expected to beat "
        "their agreement by much."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.arrange(self.canvas("agreement", self._draw))

    def update(self) -> None:
        arrays, run = self.read(), self.state.run
        if len(arrays) < 2:
            raise NothingToShowError(
                f"{self.state.tf} has one array. Add a second, or pair one with it below."
            )
        digests = [ref.digest for ref in self.state.dataset.experiments[self.state.tf]]
        self._numbers = [digests.index(ref.digest) for ref in (run.train, run.test)]
        self._pair = first, second = [arrays[number] for number in self._numbers]
        self._z_scores = paired_z_scores(first.array, second.array)
        if not np.isfinite(self._z_scores).all(axis=0).any():
            raise NothingToShowError("These arrays have no 8-mer in common.")
        self.describe(self._pair, f"Pearson {kmer_agreement(first.array, second.array):.3f}.")

    def _draw(self, size: Size) -> Chart:
        (first, second), names = self._z_scores, [f"Z-score on {each.array.name}" for each in self._pair]
        axes = padded_axis(first, names[0]), padded_axis(second, names[1])
        return Chart(*axes, size, {"words": thinned(first, second, axes, size, CATEGORIES[0])})

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            self._z_scores.T,
            self._pair[0].words.index.sort_values(),
            [each.array.name for each in self._pair],
        )

    def code(self) -> str:
        first, second = self._numbers
        return f"{self.loading_code()}\nprint(ex.kmer_agreement(arrays[{first}], arrays[{second}]))"


class TopWordsView(QualityView):
    title = "Top words"
    help = (
        "The E-score ranks an 8-mer's probes against all others, from −0.5 to 0.5. Both strands "
        "count as one word."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._listing, self.download = self.listing(), Download(state, "All 8-mers, as UniPROBE")
        menu = compact_select(self.inspection.param.array, 100)
        self.arrange(self._listing, pn.Row(self.download, margin=(6, 0, 2, 0)), controls=(menu,))

    def update(self) -> None:
        self.download.offer("8mers", ".txt", None)
        chosen = self.chosen()
        self.describe([chosen], f"The {LISTED_WORDS} best 8-mers by E-score.")
        self._words = words = chosen.words
        shown = words.head(LISTED_WORDS).set_axis(["E-score", "median", "Z-score"], axis=1)
        self._listing.show(shown.assign(median=shown["median"].map("{:,.5g}".format)).reset_index())
        self.download.offer(
            f"{chosen.array.name}_8mers", ".txt", lambda path: write_kmer_scores(words.sort_index(), path)
        )

    def table(self) -> pd.DataFrame:
        return self._words

    def code(self) -> str:
        words = f"words = ex.kmer_table(arrays[{self.inspection.number}])"
        return f"{self.loading_code()}\n{words}\nprint(words.nlargest({LISTED_WORDS}, 'e_score'))"


class SlideView(QualityView):
    title = "The slide"
    help = (
        "Probes lie in random order, so a good array looks like even noise. Spatial detrending evens "
        "out gradients."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._place = box()
        self.arrange(self._place, controls=(compact_select(self.inspection.param.array, 100),))

    def update(self) -> None:
        chosen = self.chosen()
        self._image = array_image(chosen.array)
        self.describe([chosen], "Patches and gradients are flaws of the slide. Flagged spots are blank.")
        if not self.plots:  # Made only now, since even an empty one loads HoloViews.
            self._place.append(self.plot())
        self.plots[0].show(slide_image(self._image))

    def table(self) -> pd.DataFrame:
        return (
            pd.DataFrame(self._image)
            .rename(index=lambda n: n + 1, columns=lambda n: n + 1)
            .rename_axis("row")
        )

    def code(self) -> str:
        return f"{self.loading_code()}\nimage = ex.array_image(arrays[{self.inspection.number}])"
