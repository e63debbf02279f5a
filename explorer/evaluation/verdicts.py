"""Which model of a TF to trust: the simplest that is not clearly worse than the best."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from explorer.core.array import PBMArray
from explorer.core.errors import InputError
from explorer.evaluation.contents import COMPLEXITY, model_kind
from explorer.evaluation.uncertainty import Bootstrap, bootstrap, named_candidates
from explorer.models import Model

#: With 40,000 probes even a negligible gap is certain, so a gap must also exceed this to be clear.
MARGIN = 0.01
_WORDS = {"final_score": "final score", "pearson": "Pearson", "auroc": "AUROC"}


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """`table` has a row per model, best first: its `kind`, its `score`, its `difference` from the best
    with the interval `low` to `high`, and whether it is `clearly_worse`.
    """

    choice: str
    best: str
    sentence: str
    table: pd.DataFrame

    def __repr__(self) -> str:
        return self.sentence

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.sentence)}</p>{self.table.to_html(float_format='{:.3f}'.format)}"


def verdict(
    models: Mapping[str, Model] | Iterable[Model],
    test: PBMArray,
    metric: str = "final_score",
    margin: float = MARGIN,
    seed: int = 0,
) -> Verdict:
    """Compare trained models on an array that none of them has seen.

    A model is clearly worse if the whole 95% interval of its gap to the best lies beyond `margin`. Of the
    others, the simplest kind is chosen, and of that kind the best.
    """
    named = named_candidates(models)
    kinds = [model_kind(model) for model in named.values() if isinstance(model, Model)]
    if len(kinds) < len(named):
        raise InputError("A verdict weighs simplicity, so it needs models and not their predictions.")
    return judge(bootstrap(named, test, seed=seed), kinds, test.tf, test.simulated, metric, margin)


def judge(
    resampled: Bootstrap, kinds: Sequence[str], tf: str, simulated: bool, metric: str, margin: float
) -> Verdict:
    """`kinds` has each model's entry of `COMPLEXITY`."""
    if not margin >= 0:
        raise InputError(f"The margin must be 0 or more, not {margin}.")
    best = resampled.names[resampled.scores(metric)[0].argmax()]
    table = resampled.against(best, metric)
    table.insert(0, "kind", list(kinds))
    table = table.assign(clearly_worse=table["high"] < -margin)
    table = table.sort_values("score", ascending=False, kind="stable")
    complexity = table["kind"].map(COMPLEXITY.index)
    choice = complexity[~table["clearly_worse"]].idxmin()
    simpler = table[complexity < complexity[choice]]

    named, among, measure = f"{choice} ({table['kind'][choice]})", f"of {len(table)} models", _WORDS[metric]
    if table["score"].max() <= (0.5 if metric == "auroc" else 0):
        finding = "no model predicts better than chance, so trust none"
    elif len(table) == 1:
        finding = f"only {named} is trained, so there is nothing to compare it with"
    elif choice != best:
        finding = (
            f"use {named}: {among} it is the simplest that is not clearly worse than the best, {best}, "
            f"which leads by {abs(table['difference'][choice]):.3f} in {measure}"
        )
    elif len(simpler):
        finding = (
            f"use {named}: {among} it scores best, and every simpler one is clearly worse, the nearest being "
            f"{simpler.index[0]} at {abs(simpler['difference'].iloc[0]):.3f} less in {measure}"
        )
    else:
        finding = f"use {named}: {among} it scores best, and none of the others is simpler"
    return Verdict(choice, best, f"For {tf or 'this TF'}{' (simulated)' * simulated}, {finding}.", table)
