"""Figure 3 of the 2013 study and its other assays, as lists of cells: a job, and the facts of its row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd

from explorer.algorithms.array_algorithm import ArrayAlgorithm
from explorer.algorithms.peaks.base import PeakAlgorithm
from explorer.algorithms.supplied import ANY_TF, Supplied
from explorer.core.archive import digest
from explorer.datasets.dataset import Dataset
from explorer.datasets.peak_sets import PeakSource
from explorer.datasets.relatives import OTHER, SAME, relation
from explorer.evaluation.assays import AssayScores
from explorer.evaluation.in_vivo import for_peaks
from explorer.models import Model
from explorer.workspace.peak_jobs import PEAK_SCORING_VERSION
from explorer.workspace.store import Workspace
from explorer.workspace.transfer_jobs import AssayJob, FromArray, InVivoJob

#: The negatives of the paper's Figure 3.
PAPER_NEGATIVES = ("genomic", "promoters", "shuffled")
#: What is scored unless others are named.
ASSAY_ALGORITHMS = (
    "FeatureREDUCE_PWM",
    "FeatureREDUCE_dinuc",
    "FeatureREDUCE",
    "FeatureREDUCE_sec",
    "Energy_PWM",
    "Ensemble",
)
FIGURE_3_ALGORITHMS = (
    *ASSAY_ALGORITHMS,
    "BEEML-PBM",
    "BEEML-PBM_dinuc",
    "BEEML-PBM_sec",
    "MatrixREDUCE",
    "RankMotif++",
    "Seed-and-Wobble",
    "PWM_align",
    "PWM_align_E",
    "Team_D",
    "Team_E",
    "8mer_sum",
    "8mer_sum_high",
)

Row = ArrayAlgorithm | Supplied | PeakAlgorithm


@dataclass(frozen=True)
class Cell:
    """Submit `job`; `cell_table` joins its summary to `facts`. An `InVivoJob` stores the part "motifs"."""

    job: InVivoJob | AssayJob
    facts: dict[str, Any]

    def owned_by(self, owner: str) -> Cell:
        """The cell with a key that starts with `owner`, so that a guest's result stays private."""
        return Cell(replace(self.job, key=owner + self.job.key), self.facts)


def default_negatives(source: PeakSource) -> tuple[str, ...]:
    """Those that came with the peaks, or else those of the paper that can be made."""
    return source.given or tuple(kind for kind in PAPER_NEGATIVES if kind in source.negatives)


def arrays_for(dataset: Dataset, tf: str) -> list[str]:
    """The columns of that TF, or if there is none, of its known relatives."""
    relations = {column: relation(refs[0].tf, tf) for column, refs in dataset.experiments.items()}
    same = [column for column, kinship in relations.items() if kinship == SAME]
    return same or [column for column, kinship in relations.items() if kinship != OTHER]


def _origins(
    row: ArrayAlgorithm | Supplied, dataset: Dataset | None, columns: Iterable[str], tf: str
) -> Iterator[tuple[FromArray | Model, str, dict[str, Any]]]:
    """Each model of a row, with its key and its facts."""
    if isinstance(row, Supplied):
        if model := row.models.get(tf.casefold()) or row.models.get(ANY_TF):
            known = model.provenance
            yield model, digest(model), _facts(row, "imported", known.trained_on, known.tf, known.simulated)
    elif dataset is not None:
        for column in columns:
            for ref in dataset.experiments[column]:
                origin = FromArray(row, ref, dataset.others(column) if row.uses_other_arrays else ())
                yield origin, origin.key, _facts(row, "array", ref.name, ref.tf, dataset.simulated)


def _facts(row: Row, learned_from: str, trained_on: str, tf: str, simulated: bool) -> dict[str, Any]:
    return {
        "algorithm": row.label if isinstance(row, PeakAlgorithm) else row.about.name,
        "model_type": row.about.model_type,
        "fidelity": row.about.fidelity,
        "learned_from": learned_from,
        "trained_on": trained_on,
        "model_tf": tf,
        "simulated": simulated,
    }


def in_vivo_cells(
    source: PeakSource,
    rows: Iterable[Row],
    dataset: Dataset | None = None,
    columns: Sequence[str] | None = None,
    negatives: Sequence[str] | None = None,
) -> list[Cell]:
    """One peak set's column of Figure 3.

    An array algorithm has a cell for each array of `columns`, by default `arrays_for` the set's TF. An
    algorithm on peaks is scored over ten half splits, and imported models as they are.
    """
    kinds = tuple(source.load(kind) for kind in dict.fromkeys(negatives or default_negatives(source)))
    content = digest((PEAK_SCORING_VERSION, [(one.negatives, one.digest) for one in kinds]))
    if columns is None:
        columns = arrays_for(dataset, source.tf) if dataset else []
    cells = []
    for row in rows:
        origins: Iterable[tuple[Any, str, dict[str, Any]]]
        if isinstance(row, PeakAlgorithm):
            origins = [(row, digest(row.identity), _facts(row, "peaks", source.name, source.tf, False))]
        else:
            row = row if isinstance(row, Supplied) else for_peaks(row)
            origins = _origins(row, dataset, columns, source.tf)
        for model, key, facts in origins:
            job = InVivoJob(f"{content}-{key}-in-vivo", f"{row.about.name} on {source.name}", model, kinds)
            kinship = relation(facts["model_tf"], source.tf) if facts["model_tf"] else ""
            simulated = facts["simulated"] or source.simulated
            cells.append(
                Cell(job, {"peaks": source.name, **facts, "relation": kinship, "simulated": simulated})
            )
    return cells


def assay_cells(
    assay: pd.DataFrame,
    higher_is_stronger: bool,
    rows: Iterable[ArrayAlgorithm | Supplied],
    dataset: Dataset | None = None,
    columns: Sequence[str] = (),
    tf: str = ANY_TF,
) -> list[Cell]:
    """Each row's models against a table from `read_values`. `tf` chooses among imported models."""
    values = list(assay["sequence"]), assay["value"].to_numpy(float)
    content = digest((PEAK_SCORING_VERSION, values, higher_is_stronger))
    return [
        Cell(AssayJob(f"{content}-{key}-on-assay", row.about.name, model, assay, higher_is_stronger), facts)
        for row in rows
        for model, key, facts in _origins(row, dataset, columns, tf)
    ]


def cell_table(cells: Sequence[Cell], workspace: Workspace) -> pd.DataFrame:
    """A row per finished cell: its facts, then its scores or its `error`.

    On peaks the scores are `auroc` (the mean), `auroc_<kind>`, `auroc_common_scorer` for a plain matrix, and
    `auroc_sd` over half splits. On an assay they are the fields of `AssayScores`, and `held_out`.
    """
    summaries = ((cell, workspace.summary(cell.job.key)) for cell in cells)
    rows = [cell.facts | {"error": "", **summary} for cell, summary in summaries if summary is not None]
    on_assay = any(isinstance(cell.job, AssayJob) for cell in cells)
    scores = [field.name for field in fields(AssayScores)] if on_assay else ["auroc"]
    columns = [*(cells[0].facts if cells else ["peaks", "algorithm"]), *scores]
    columns += ["held_out"] * on_assay
    columns += sorted({name for row in rows for name in row if name.startswith("auroc_")})
    return pd.DataFrame(rows, columns=[*columns, "error"]).astype(dict.fromkeys(scores, float))


def figure_3(table: pd.DataFrame, score: str = "auroc") -> pd.DataFrame:
    """Algorithms by peak sets, from a `cell_table`, with the means over a TF's arrays. Best first.

    `mean` is over the sets that every algorithm has, so that the rows can be compared.
    """
    grid = table.pivot_table(score, "algorithm", "peaks", sort=False)
    return grid.assign(mean=grid.dropna(axis=1).mean(axis=1)).sort_values(
        "mean", ascending=False, kind="stable"
    )
