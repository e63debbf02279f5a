"""TF Explorer: train, compare and see models of a transcription factor's DNA specificity.

Names load on first use, so that importing the package starts neither Numba, Panel nor Matplotlib.
"""

from importlib import import_module
from typing import Any

# The function takes the place of the subpackage of the same name, which must be imported first.
from explorer.algorithms import algorithms

_HOME_OF = {
    "About": "algorithms.base",
    "ArrayAlgorithm": "algorithms.array_algorithm",
    "MatrixAlgorithm": "algorithms.array_algorithm",
    "make_algorithm": "algorithms.registry",
    "register": "algorithms.registry",
    "train": "algorithms.registry",
    "Design": "core.design",
    "ExplorerError": "core.errors",
    "FitError": "core.errors",
    "InputError": "core.errors",
    "Motif": "core.motif",
    "PBMArray": "core.array",
    "PeakSet": "core.peaks",
    "kmer_table": "core.kmers",
    "cross_validate": "evaluation.cross_validation",
    "start_matrix": "datasets.start_matrices",
    "score_on_assay": "evaluation.assays",
    "half_splits": "evaluation.in_vivo",
    "score_on_peaks": "evaluation.in_vivo",
    "evaluate": "evaluation.metrics",
    "score_predictions": "evaluation.metrics",
    "ranking": "evaluation.ranking",
    "secondary_report": "evaluation.secondary",
    "array_quality": "evaluation.quality",
    "array_image": "evaluation.quality",
    "kmer_agreement": "evaluation.quality",
    "published_ranking": "evaluation.published",
    "ranking_beside_paper": "evaluation.published",
    "best_by_class": "evaluation.gains",
    "feature_gains": "evaluation.gains",
    "secondary_gain_on_8mers": "evaluation.gains",
    "matrix_alone": "evaluation.rescoring",
    "direct_and_derived_8mers": "evaluation.rescoring",
    "dream5_criteria": "evaluation.rescoring",
    "dream5_ranking": "evaluation.rescoring",
    "model_contents": "evaluation.contents",
    "bootstrap": "evaluation.uncertainty",
    "paired_difference": "evaluation.uncertainty",
    "prediction_similarity": "evaluation.uncertainty",
    "verdict": "evaluation.verdicts",
    "analyse": "workspace.analyses",
    "preprocessing_effects": "workspace.analyses",
    "verdicts": "workspace.analyses",
    "extend_motif": "core.editing",
    "flatten_column": "core.editing",
    "matrix_as": "core.editing",
    "set_letter": "core.editing",
    "sharpen": "core.editing",
    "soften": "core.editing",
    "trim_motif": "core.editing",
    "learning_curve": "evaluation.learning_curves",
    "nearest_motifs": "evaluation.neighbours",
    "compare_words": "evaluation.probes",
    "enriched_words": "evaluation.probes",
    "probe_logo": "evaluation.probes",
    "probe_sites": "evaluation.probes",
    "word_probes": "evaluation.probes",
    "MotifScorer": "evaluation.trials",
    "confusion": "evaluation.trials",
    "with_fault": "evaluation.trials",
    "identify": "io",
    "read_arrays": "io",
    "read_kmer_scores": "io",
    "read_motifs": "io",
    "read_pbm": "io",
    "read_values": "io",
    "write_arrays": "io",
    "write_kmer_scores": "io",
    "write_motifs": "io",
    "write_table": "io",
    "Dataset": "datasets.dataset",
    "fetch": "datasets.catalogue",
    "open_dataset": "datasets.opening",
    "planted_truth": "datasets.simulator",
    "simulate": "datasets.simulator",
    "read_supplied": "datasets.importing",
    "write_submission": "datasets.submission",
    "KmerModel": "models",
    "MatrixModel": "models",
    "Model": "models",
    "WordTable": "models",
    "load_model": "models",
    "benchmark": "workspace.study",
    "read_peaks": "datasets.peak_files",
    "open_peak_sets": "datasets.peak_sets",
    "simulate_peaks": "datasets.peak_simulator",
    "read_genome": "io.fasta",
    "scan": "workspace.scanning",
    "scan_genome": "workspace.scanning",
    "variant_effect": "workspace.scanning",
    "mutation_map": "workspace.scanning",
    "Explorer": "ui.app",
}
__all__ = ["algorithms", *_HOME_OF]


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
