"""Files that hold something to score DNA with."""

from collections.abc import Sequence

from explorer.core.motif import Motif
from explorer.io.motifs import read_motifs
from explorer.io.text import FilePath, is_saved_model
from explorer.models import Model, load_model


def open_models(path: FilePath) -> Sequence[Model | Motif]:
    """A saved model, or the motifs of a motif file."""
    return [load_model(path)] if is_saved_model(path) else read_motifs(path)
