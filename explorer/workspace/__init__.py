"""Stored results, and the jobs that make them."""
