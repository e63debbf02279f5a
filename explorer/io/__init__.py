"""Readers and writers."""

from explorer.io.kinds import identify
from explorer.io.kmer_scores import read_kmer_scores, write_kmer_scores
from explorer.io.motif_writers import MOTIF_FORMATS, write_motifs
from explorer.io.motifs import read_motifs
from explorer.io.names import safe_file_name
from explorer.io.pbm import read_arrays, read_pbm
from explorer.io.values import read_values
from explorer.io.writing import write_arrays, write_table

__all__ = [
    "MOTIF_FORMATS",
    "identify",
    "read_arrays",
    "read_kmer_scores",
    "read_motifs",
    "read_pbm",
    "read_values",
    "safe_file_name",
    "write_arrays",
    "write_kmer_scores",
    "write_motifs",
    "write_table",
]
