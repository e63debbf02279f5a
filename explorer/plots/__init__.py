"""Data in, figure out. Nothing here holds state or widgets."""
