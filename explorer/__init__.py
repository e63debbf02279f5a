"""TF Explorer: train, compare and see models of a transcription factor's DNA specificity.

Names load on first use, so that importing the package starts neither Numba, Panel nor Matplotlib.
"""

# Not lazy: the function takes the place of the subpackage of the same name, which must be imported first.
from explorer.algorithms import algorithms
lazy from explorer.algorithms.array_algorithm import ArrayAlgorithm, MatrixAlgorithm
lazy from explorer.algorithms.base import About
lazy from explorer.algorithms.registry import make_algorithm, register, train
lazy from explorer.core.array import PBMArray
lazy from explorer.core.design import Design
lazy from explorer.core.editing import (
    extend_motif,
    flatten_column,
    matrix_as,
    set_letter,
    sharpen,
    soften,
    trim_motif,
)
lazy from explorer.core.errors import ExplorerError, FitError, InputError
lazy from explorer.core.kmers import kmer_table
lazy from explorer.core.motif import Motif
lazy from explorer.core.peaks import PeakSet
lazy from explorer.datasets.catalogue import fetch
lazy from explorer.datasets.dataset import Dataset
lazy from explorer.datasets.importing import read_supplied
lazy from explorer.datasets.opening import open_dataset
lazy from explorer.datasets.peak_files import read_peaks
lazy from explorer.datasets.peak_sets import open_peak_sets
lazy from explorer.datasets.peak_simulator import simulate_peaks
lazy from explorer.datasets.simulator import planted_truth, simulate
lazy from explorer.datasets.start_matrices import start_matrix
lazy from explorer.datasets.submission import write_submission
lazy from explorer.evaluation.assays import score_on_assay
lazy from explorer.evaluation.contents import model_contents
lazy from explorer.evaluation.cross_validation import cross_validate
lazy from explorer.evaluation.gains import best_by_class, feature_gains, secondary_gain_on_8mers
lazy from explorer.evaluation.in_vivo import half_splits, score_on_peaks
lazy from explorer.evaluation.learning_curves import learning_curve
lazy from explorer.evaluation.metrics import evaluate, score_predictions
lazy from explorer.evaluation.neighbours import nearest_motifs
lazy from explorer.evaluation.probes import (
    compare_words,
    enriched_words,
    probe_logo,
    probe_sites,
    word_probes,
)
lazy from explorer.evaluation.published import published_ranking, ranking_beside_paper
lazy from explorer.evaluation.quality import array_image, array_quality, kmer_agreement
lazy from explorer.evaluation.ranking import ranking
lazy from explorer.evaluation.rescoring import (
    direct_and_derived_8mers,
    dream5_criteria,
    dream5_ranking,
    matrix_alone,
)
lazy from explorer.evaluation.secondary import secondary_report
lazy from explorer.evaluation.trials import MotifScorer, confusion, with_fault
lazy from explorer.evaluation.uncertainty import bootstrap, paired_difference, prediction_similarity
lazy from explorer.evaluation.verdicts import verdict
lazy from explorer.io import (
    identify,
    read_arrays,
    read_kmer_scores,
    read_motifs,
    read_pbm,
    read_values,
    write_arrays,
    write_kmer_scores,
    write_motifs,
    write_table,
)
lazy from explorer.io.fasta import read_genome
lazy from explorer.models import KmerModel, MatrixModel, Model, WordTable, load_model
lazy from explorer.ui.app import Explorer
lazy from explorer.workspace.analyses import analyse, preprocessing_effects, verdicts
lazy from explorer.workspace.scanning import mutation_map, scan, scan_genome, variant_effect
lazy from explorer.workspace.study import benchmark

__all__ = [name for name in dir() if not name.startswith("_")]
