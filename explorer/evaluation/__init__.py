"""Metrics, the protocols of the two papers, and their analyses."""
