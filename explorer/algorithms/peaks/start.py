"""The matrix with which an algorithm on peaks begins."""

import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.core.sequences import BASES
from explorer.models import Model

DE_NOVO = "de novo"


def as_start(start: Any) -> Motif | str:
    """A motif from a motif, a model or a JASPAR name or id; `DE_NOVO` where one is to be discovered."""
    if isinstance(start, Motif):
        return start
    if isinstance(start, Model):
        if not start.motifs:
            raise InputError(f"{start!r} has no matrix to start from. Choose a model that has one.")
        return start.motifs[0]
    if isinstance(start, str | Path) and looks_like_path(start):
        raise InputError(f"Read {Path(start).name} first: start=explorer.start_matrix({str(start)!r}).")
    if start is None or (isinstance(start, str) and is_de_novo(start)):
        return DE_NOVO
    if isinstance(start, str):
        return jaspar_motif(start)
    raise InputError(f"The start must be one motif, a model or a JASPAR name, not a {type(start).__name__}.")


def is_de_novo(text: str) -> bool:
    return bool(re.fullmatch(r"de[ _-]?novo", text.strip().lower()))


def looks_like_path(source: str | Path) -> bool:
    """JASPAR's ids and names may have dots, but no folder and no ending in small letters."""
    return isinstance(source, Path) or bool(re.search(r"[\\/]|\.[a-z]\w+$", source))


def jaspar_motif(name: str) -> Motif:
    """A matrix of JASPAR by id, such as "MA0605.1", or by a TF's name if only one in CORE has it."""
    try:
        from pyjaspar import jaspardb
    except ImportError:
        raise InputError(
            f"To look up {name!r} in JASPAR, install the extra: pip install 'tf-explorer[jaspar]'"
        ) from None
    name, found = name.strip(), []
    with warnings.catch_warnings(action="ignore"):  # It warns of what is not found.
        if re.fullmatch(r"[A-Z]{2}\d{4}(\.\d+)?", name.upper()):
            found = [*filter(None, [jaspardb().fetch_motif_by_id(name.upper())])]
        if not found and "'" not in name and name:  # pyjaspar puts the name into SQL as it is.
            found = jaspardb().fetch_motifs(collection="CORE", tf_name=name)
    found = [motif for motif in found if motif.name == name] or found
    if not found:
        raise InputError(f"JASPAR has no matrix {name!r}. Give a TF's name, or an id such as MA0605.1.")
    if len(found) > 1:
        choices = ", ".join(f"{motif.matrix_id} ({motif.name})" for motif in found)
        raise InputError(f"JASPAR has several matrices for {name!r}. Give one id of: {choices}.")
    counts = np.array([found[0].counts[base] for base in BASES]).T
    return Motif(found[0].name, counts, found[0].matrix_id, float(counts.sum(axis=1).max()))
