"""What is gained by richer models, by pre-processing, and by deriving 8-mers from probes."""

from functools import lru_cache
from typing import Any

import pandas as pd
import param

from explorer.algorithms.preprocessing import PREPROCESSING_STEPS
from explorer.evaluation.gains import EXTENSIONS, feature_gains, mean_gains
from explorer.plots.chart import MUTED, Chart, Size
from explorer.plots.colors import CATEGORIES
from explorer.plots.dots import DotRow
from explorer.plots.grids import colour_grid
from explorer.ui.controls import compact_select
from explorer.ui.state import State
from explorer.ui.views.analyses.base import ALL_TFS, THIS_TF, AnalysisView, DotsView, algorithm_means
from explorer.workspace.analyses import step_gains, step_variants
from explorer.workspace.array_jobs import Method

ON_8MERS = "secondary, on 8-mers"
_variants_of = lru_cache(256)(lambda method: step_variants([method]))


class GainsView(DotsView):
    title = "Gains from dinucleotides and secondary motifs"
    help = (
        "The richer model's score minus the plain matrix's. On 8-mers, the two motifs are weighed on 8-mer "
        "medians, and the score is always the Pearson of those."
    )
    finding = (
        "dinucleotides added a median of 0.019 to FeatureREDUCE and 0.006 to BEEML-PBM; secondary motifs "
        "lowered the probe scores, and raised the 8-mer correlation by 2 to 8%."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.lay_out(self.make_parts((3, 2)), controls=(compact_select(state.param.metric, 135),))

    @property
    def methods(self) -> list[Method]:
        names = dict.fromkeys(name for _, *pair in EXTENSIONS for name in pair)
        return [self.state.methods[name] for name in names]

    @property
    def _on_8mers(self) -> list[Any]:
        names = dict.fromkeys(extension.plain for extension in EXTENSIONS)
        return [self.state.methods[name].with_options(secondary="8-mers") for name in names]

    @property
    def to_train(self) -> list[Method]:
        return [*self.methods, *self._on_8mers]

    def analyse(self) -> None:
        self.describe(self.help)
        on_8mers = self.derived("secondary", self._on_8mers).assign(feature=ON_8MERS)
        tables = (
            feature_gains(self.scores(), self.state.metric),
            mean_gains(on_8mers, ["feature", "algorithm", "tf"]),
        )
        if all(table.empty for table in tables):
            raise self.nothing("BEEML-PBM or FeatureREDUCE_PWM, with its _dinuc or _sec form")
        self._table = gains = pd.concat([table for table in tables if len(table)], ignore_index=True)
        groups = gains.groupby(["feature", "algorithm"], sort=False)["gain"]
        rows = [
            DotRow("", f"{name} + {feature}", [gain.median()], cloud=gain.tolist())
            for (feature, name), gain in groups
        ]
        listed = gains[["tf", "algorithm", "feature", "gain"]].sort_values("gain", ascending=False)
        self.show(
            rows,
            {"median": CATEGORIES[0], "one TF": MUTED},
            f"Gain in {self.metric_label}",
            listed,
            band=(0, 0),
        )

    def code(self) -> str:
        return (
            f"print(ex.feature_gains({self.call('benchmark')}, {self.state.metric!r}))\n"
            f"print({self.call('analyse', 'secondary', methods=self._on_8mers)})"
        )


class PreprocessingView(AnalysisView):
    title = "What pre-processing does"
    help = (
        "The score with a step minus the score without it, all other options staying as they are set. Only "
        "the training array is changed. A step gives exactly 0 where the files lack what it needs."
    )
    finding = (
        "pre-processing clearly mattered for Team_D, so it chose the best steps for each algorithm "
        "that it could rerun."
    )

    scope = param.Selector(default=THIS_TF, objects=[THIS_TF, ALL_TFS])
    every_algorithm = param.Selector(objects={"for this algorithm": False, "for all in view": True})

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._canvas = self.canvas("preprocessing", self._draw)
        controls = compact_select(self.param.every_algorithm, 145), compact_select(state.param.metric, 135)
        self.lay_out(self._canvas, controls=controls)

    @property
    def to_train(self) -> list[Method]:
        methods = self.methods if self.every_algorithm else [self.state.method]
        return [
            *methods,
            *(variant for each in methods for group in _variants_of(each).values() for variant in group),
        ]

    def analyse(self) -> None:
        state, scores = self.state, self.scores()
        self.describe(self.help)
        trained = [_variants_of(state.methods[name]) for name in scores["algorithm"].unique()]
        variants = {
            step: [variant for each in trained for variant in each[step]] for step in PREPROCESSING_STEPS
        }
        self._table = step_gains(state.study, scores, variants, state.metric)
        if self._table.empty:
            raise self.nothing("an algorithm that is trained with and without each step")
        gains = self._table.pivot(index="algorithm", columns="step", values="gain")
        labels = {name: step.label for name, step in PREPROCESSING_STEPS.items()}
        self._grid = gains.reindex(columns=list(labels)).rename(index=self.label, columns=labels)
        self._canvas.box.min_height = 160 + 11 * len(gains)

    def _draw(self, size: Size) -> Chart:
        return colour_grid(self._grid, f"Gain in {self.metric_label}", size, signed=True, digits=3)

    def code(self) -> str:
        methods = [self.state.methods[name] for name in self._table["algorithm"].unique()]
        return f"print({self.call('preprocessing_effects', methods=methods, metric=self.state.metric)})"


class EightMersView(DotsView):
    title = "8-mers, scored directly or derived from probes"
    help = (
        "Direct: the model scores the bare 8-mer. Derived: it predicts the probes, and the 8-mer "
        "gets their median."
    )
    finding = "8-mer scores derived from probe predictions agreed far better with the measured ones."

    scope = param.Selector(default=THIS_TF, objects=[THIS_TF, ALL_TFS])

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.lay_out(self.make_parts((3, 2)))

    def analyse(self) -> None:
        self.describe(self.help)
        self._table = self.derived("8-mers")
        if self._table.empty:
            raise self.nothing("trained algorithms")
        means = algorithm_means(self._table, ["direct", "derived"], "derived")
        rows = [
            DotRow(row.Index, self.label(row.Index), [row.derived, row.direct]) for row in means.itertuples()
        ]
        series = {"derived": CATEGORIES[0], "direct": CATEGORIES[1]}
        self.show(
            rows,
            series,
            "Pearson with the measured 8-mer medians",
            means.rename(index=self.label).reset_index(),
        )

    def code(self) -> str:
        return f"print({self.call('analyse', '8-mers')})"
