"""The views. Each works alone, and all that share a state are linked."""
