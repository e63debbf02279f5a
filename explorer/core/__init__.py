"""Sequences, arrays, motifs, k-mer statistics and the compiled kernels."""
