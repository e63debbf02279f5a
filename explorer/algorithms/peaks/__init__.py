"""The algorithms that learn from peaks and negatives: those of Ruan and Stormo 2018, and ours."""
