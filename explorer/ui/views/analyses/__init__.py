"""The analyses of Weirauch et al. 2013, and the verdict."""
