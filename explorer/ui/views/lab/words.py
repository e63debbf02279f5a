"""8-mers: one with its probes, and all of them for two TFs."""

import pandas as pd
import panel_material_ui as pmui
import param

from explorer.core.array import PBMArray
from explorer.core.kmers import BOUND_E_SCORE, kmer_table
from explorer.core.sequences import reverse_complement
from explorer.datasets.dataset import ArrayRef
from explorer.evaluation.metrics import pearson
from explorer.evaluation.probes import compare_words, word_probes
from explorer.plots.chart import Chart, Size
from explorer.plots.probes import (
    most_different,
    probes_that_fit,
    rank_chart,
    sequence_chart,
    word_comparison_chart,
)
from explorer.ui.controls import Pager, compact_select, toggle
from explorer.ui.state import State
from explorer.ui.view import NothingToShowError
from explorer.ui.views.lab.base import LabView, button, group, share, side_by_side, toolbar

#: The buttons pick the 8-mer whose E-score is nearest to these.
EXAMPLES = {"Best": 0.5, "Weak": 0.35, "Unbound": 0.0}
_FIELD = {"& input": {"padding": "4px 8px", "fontFamily": "monospace", "textTransform": "uppercase"}}
_MEASURES = {"E-score": "e_score", "Z-score": "z_score"}


def _with_words(ref: ArrayRef) -> tuple[PBMArray, pd.DataFrame]:
    array = ref.load()
    table = kmer_table(array).dropna()
    if table.empty:
        raise NothingToShowError(f"The probes of {ref.name} are too short to hold an 8-mer.")
    return array, table


def _loading_code(state: State, column: str, ref: ArrayRef) -> str:
    number = [run.train for run in state.dataset.runs[column]].index(ref)
    return f"dataset.runs[{column!r}][{number}].train.load()"


class WordView(LabView):
    title = "An 8-mer and its probes"
    help = (
        "The E-score compares the brighter half of the probes that hold an 8-mer with the brighter half of "
        f"all others, by rank: 0.5 if they all lead, 0 by chance. Above {BOUND_E_SCORE} counts as bound."
    )
    watches = ("dataset", "tf", "direction")

    word = param.String(default="", doc="The 8-mer; the array's best, if empty.")

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._words = pd.DataFrame()
        ranks = self.canvas("word ranks", self._draw_ranks, **share(42))
        sequences = self.canvas("word probes", self._draw_sequences, **share(58))
        self._pager = Pager(sequences.repaint)
        field = pmui.TextInput.from_param(
            self.param.word,
            label="",
            description="",
            placeholder="8-mer",
            size="small",
            width=120,
            margin=0,
            sx=_FIELD,
        )
        examples = [button(name, lambda score=score: self._pick(score)) for name, score in EXAMPLES.items()]  # type: ignore[misc]
        self.arrange(
            toolbar(group("Type an 8-mer", field), group("or take one", *examples)),
            side_by_side(ranks, sequences),
            controls=(self._pager,),
        )

    def update(self) -> None:
        ref = self.state.run.train
        self.caption.text = where = f"{ref.name}{' (simulated)' * self.state.dataset.simulated}"
        self._array, self._words = self.computed(ref, f"Reading {ref.name}", lambda _: _with_words(ref))
        self._word = word = self.word.strip().upper() or self._words["e_score"].idxmax()
        self._probes = word_probes(self._array, word)
        if self._probes.empty:
            raise NothingToShowError(f"No probe of {ref.name} has {word}. Try another 8-mer.")
        scores = self._words.loc[min(word, reverse_complement(word))]
        rank = 1 + int((self._words["e_score"] > scores["e_score"]).sum())
        self.caption.text = (
            f"{word}, or {reverse_complement(word)} on the other strand, "
            f"is on {len(self._probes):,} probes of {where}.\n"
            f"E-score {scores['e_score']:.3f}, rank {rank:,} of {len(self._words):,}. "
            f"Median intensity {scores['median']:,.5g}, Z-score {scores['z_score']:.1f}."
        )

    def table(self) -> pd.DataFrame:
        return self._probes

    def code(self) -> str:
        array = _loading_code(self.state, self.state.tf, self.state.run.train)
        return f"probes = ex.word_probes({array}, {self._word!r})"

    def _pick(self, e_score: float) -> None:
        if len(self._words):
            self.word = (self._words["e_score"] - e_score).abs().idxmin()

    def _draw_ranks(self, size: Size) -> Chart:
        return rank_chart(
            self._array.unflagged().intensities, self._probes["rank"].to_numpy(), self._word, size
        )

    def _draw_sequences(self, size: Size) -> Chart:
        rows = self._probes["row"].to_numpy()
        names = [f"{self._word} {row}" for row in rows]
        page = self._pager.window(names, probes_that_fit(size), names[0])
        return sequence_chart(self._array, rows[page], self._probes, size)


class TwoFactorsView(LabView):
    title = "Two TFs, 8-mer by 8-mer"
    help = (
        "A point per 8-mer, as measured: no model is used. The 25 that most favour each TF are coloured and "
        "listed. E-scores go by rank and stop at 0.5; Z-scores also show how much brighter a word is."
    )
    watches = ("dataset", "tf", "direction")

    other = param.Selector(objects=[], check_on_set=False, doc="The TF on the vertical axis.")
    measure = param.Selector(default="Z-score", objects=list(_MEASURES))

    def __init__(self, state: State, page: str | None = None) -> None:
        super().__init__(state, page)
        self._list_others()
        state.param.watch(self._list_others, ["dataset", "tf"], precedence=4)
        scatter = self.canvas(
            "two factors", lambda size: word_comparison_chart(self._table, self._labels, size), **share(60)
        )
        self._different = self.listing(**share(40))
        self.arrange(
            side_by_side(scatter, self._different),
            controls=(group("Against", compact_select(self.param.other, 160)), toggle(self.param.measure)),
        )

    def _list_others(self, *_: param.parameterized.Event) -> None:
        others = [column for column in self.state.dataset.columns if column != self.state.tf] or [""]
        chosen = self.other if self.other in others else others[0]
        self.param.other.objects = others
        self.other = chosen

    def update(self) -> None:
        state, first = self.state, self.state.run.train
        self.caption.text = ""
        if self.other not in state.dataset.runs:
            raise NothingToShowError("This data set has one TF. Open another's arrays too, to compare them.")
        arrays = [run.train for run in state.dataset.runs[self.other]]
        self._second = second = next((ref for ref in arrays if ref.design == first.design), arrays[0])
        measure = _MEASURES[self.measure]
        self._table = table = self.computed(
            (first, second, measure),
            f"Comparing {first.name} with {second.name}",
            lambda _: compare_words(first.load(), second.load(), measure),
        )
        if table.empty:
            raise NothingToShowError(f"{first.name} and {second.name} have no 8-mer in common.")
        self._labels = f"{self.measure} on {first.name}", f"{self.measure} on {second.name}"
        self._different.show(
            most_different(table, 25).set_axis([first.name, second.name, "difference"], axis=1).reset_index()
        )
        agreement = pearson(table["first"].to_numpy(), table["second"].to_numpy())
        self.caption.text = (
            f"{first.name} against {second.name}{' (simulated)' * state.dataset.simulated}: "
            f"Pearson {agreement:.3f} over {len(table):,} 8-mers.\n"
            f"Blue words favour {state.tf}, and orange ones {self.other}."
        )

    def table(self) -> pd.DataFrame:
        return self._table.reset_index()

    def code(self) -> str:
        state = self.state
        return (
            f"first = {_loading_code(state, state.tf, state.run.train)}\n"
            f"second = {_loading_code(state, self.other, self._second)}\n"
            f"words = ex.compare_words(first, second, {_MEASURES[self.measure]!r})"
        )
