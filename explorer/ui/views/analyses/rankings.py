"""The algorithms in order: by the paper's criteria, by the challenge's, and by model class."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.datasets.submission import write_submission
from explorer.evaluation.gains import best_by_class
from explorer.evaluation.published import OTHER_ARRAYS_NOTE, PAPER_NOTE, TUNED_NOTE, ranking_beside_paper
from explorer.evaluation.rescoring import DREAM5_CRITERIA, dream5_ranking
from explorer.plots.chart import MUTED
from explorer.plots.colors import CATEGORIES
from explorer.plots.dots import DotRow
from explorer.ui.controls import compact_select
from explorer.ui.download import Download
from explorer.ui.state import State
from explorer.ui.views.analyses.base import DotsView
from explorer.workspace.analysis_jobs import Fit

_SHORT = {"rank": "rank", "final_score": "final", "pearson": "Pearson", "auroc": "AUROC"}


def _whole(ranks: pd.Series) -> pd.Series:
    return ranks.map("{:.0f}".format, na_action="ignore")


def _marked(view: DotsView, runs: pd.Series) -> dict[str, str]:
    ours = {name for name, method in view.state.methods.items() if method.about.fidelity == "our own"}
    return {name: label + " ‡" * (name in ours) for name, label in view.row_labels(runs).items()}


class RankingView(DotsView):
    title = "Ranking, beside the paper's"
    help = (
        "The final score is the mean of Pearson and of AUROC − 0.5, each as a share of the best algorithm's."
    )
    finding = "FeatureREDUCE came first, and the algorithm mattered more than the kind of model."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.lay_out(self.make_parts((1, 2)), controls=(compact_select(state.param.metric, 135),))

    def analyse(self) -> None:
        scores, metric = self.scores(), self.state.metric
        if scores.empty:
            raise self.nothing("trained algorithms")
        self._table = table = ranking_beside_paper(scores)
        self.describe(
            f"{PAPER_NOTE} A final score is a share of its own table's best.\n† {OTHER_ARRAYS_NOTE}. "
            f"‡ our own model: its mean is {TUNED_NOTE}. * options changed. Rows with fewer runs come last."
        )
        labels = _marked(self, table["runs"])
        values = table.reindex(columns=[metric, f"paper_{metric}"])
        rows = [DotRow(name, labels[name], pair) for name, *pair in values.itertuples()]
        titles = _SHORT | {f"paper_{name}": f"paper {title}" for name, title in _SHORT.items()}
        listed = table.assign(paper_rank=_whole(table["paper_rank"]))[list(titles)].rename(
            index=labels, columns=titles
        )
        self.show(
            rows,
            {"here": CATEGORIES[0], "the paper, on 66 other TFs": CATEGORIES[1]},
            self.metric_label,
            listed.reset_index(),
        )

    def code(self) -> str:
        return f"print(ex.ranking_beside_paper({self.call('benchmark')}))"


class ClassesView(DotsView):
    title = "The best of each model class"
    help = (
        "For each TF, the best score that any algorithm of the class reached. A class with more "
        "algorithms has more tries."
    )
    finding = (
        "the best k-mer model led the best matrix by a median of 0.014 in final score, and by much "
        "only for a few TFs."
    )

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.lay_out(self.make_parts(), controls=(compact_select(state.param.metric, 135),))

    def analyse(self) -> None:
        scores = self.scores()
        if scores.empty:
            raise self.nothing("trained algorithms of several classes, such as BEEML-PBM and 8mer_sum")
        self._table = best = best_by_class(scores, self.state.metric)
        lead = best.reindex(columns=["k-mer", "PWM"]).dropna().diff(axis=1, periods=-1)["k-mer"]
        here = f" Here the best k-mer model minus the best PWM has a median of {lead.median():+.3f}."
        others = ", ".join(scores["algorithm"][scores["uses_other_arrays"].astype(bool)].unique())
        self.describe(
            self.help + here * bool(len(lead)) + f" Using other TFs' arrays: {others}." * bool(others)
        )
        means = best.mean().sort_values(ascending=False)
        rows = [DotRow("", kind, [mean], cloud=best[kind].dropna().tolist()) for kind, mean in means.items()]
        listed = best[means.index].rename_axis(columns=None).reset_index()
        self.show(rows, {"mean": CATEGORIES[0], "one TF": MUTED}, f"Best {self.metric_label}", listed)

    def code(self) -> str:
        return f"print(ex.best_by_class({self.call('benchmark')}, {self.state.metric!r}))"


def _submit(fits: list[Fit], path: Path) -> None:
    write_submission(((fit.run.test, fit.result.model) for fit in fits), path)


class Dream5View(DotsView):
    title = "The five DREAM5 criteria"
    help = "The challenge ranked the teams on each of five means, and then by their mean rank; 1 is best."
    finding = "Team_D won the challenge, and the revised criteria gave much the same order."

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self.download = Download(state, "Submission file")
        self.lay_out(self.make_parts((2, 3)), controls=(self.download,))

    def analyse(self) -> None:
        state = self.state
        fits = list({fit.run.test: fit for fit in self.fits([state.method])}.values())
        self.download.offer(
            f"{state.algorithm}_submission", ".txt.gz", partial(_submit, fits) if fits else None
        )
        self.describe(
            f"{self.help} Rows with fewer runs have no rank.\nThe submission file holds the predictions of "
            f"{state.algorithm} for {len(fits)} test arrays. † {OTHER_ARRAYS_NOTE}. ‡ {TUNED_NOTE}."
        )
        criteria = self.derived("dream5")
        if criteria.empty:
            raise self.nothing("trained algorithms")
        self._table = table = dream5_ranking(criteria)
        labels = _marked(self, table["runs"])
        ranks = table[table["mean_rank"].notna()][list(DREAM5_CRITERIA)].rank(ascending=False)
        rows = [DotRow(name, labels[name], [np.mean(own)], cloud=own) for name, *own in ranks.itertuples()]
        listed = table.assign(mean_rank=table["mean_rank"].map("{:.1f}".format, na_action="ignore"))
        listed = listed.rename(index=labels, columns={"mean_rank": "mean rank", **DREAM5_CRITERIA})
        self.show(rows, {"mean rank": CATEGORIES[0], "one criterion": MUTED}, "Rank", listed.reset_index())

    def code(self) -> str:
        return f"print(ex.dream5_ranking({self.call('analyse', 'dream5')}))"
