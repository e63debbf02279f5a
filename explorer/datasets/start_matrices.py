"""Matrices and models that the user names by a file, or by their place in JASPAR."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from explorer.algorithms.peaks.start import as_start, jaspar_motif, looks_like_path
from explorer.algorithms.supplied import ANY_TF, Supplied
from explorer.core.errors import InputError
from explorer.core.motif import Motif
from explorer.io.models import open_models
from explorer.models import MatrixModel, Model


def start_matrix(source: str | Path, tf: str = "") -> Motif:
    """The motif in a motif file or a saved model, or JASPAR's of that name or id.

    Of a file with several motifs, `tf` chooses one by name or id.
    """
    if not Path(source).expanduser().exists() and not looks_like_path(source):
        return jaspar_motif(str(source))
    found = model_in(source, tf)
    start = as_start(found)
    assert isinstance(start, Motif)
    return start


def model_in(path: str | Path, tf: str = "") -> Model | Motif:
    """A saved model, or a motif file's one motif, or its first whose name or id is `tf`."""
    found = open_models(path)
    if len(found) > 1:
        names = ", ".join(motif.name for motif in found[:20] if isinstance(motif, Motif))
        found = [one for one in found if isinstance(one, Motif) and is_named(one, tf)]
        if not found:
            problem = f"none of its motifs is named {tf!r}. Give a file of one, or name one of: {names}."
            raise InputError.at(path, None, problem)
    if not found:
        raise InputError.at(path, None, "no motif in it has rows. Give another file.")
    return found[0]


def is_named(motif: Motif, tf: str) -> bool:
    return bool(tf) and tf.casefold() in (motif.name.casefold(), motif.identifier.casefold())


def imported_rows(
    files: Iterable[Path], tfs: Sequence[str], name: Callable[[Path], str] = str
) -> list[Supplied]:
    """A row per file whose motifs are named after the TFs; otherwise a row per motif, for every set."""
    rows = []
    for file in dict.fromkeys(files):
        found = open_models(file)
        motifs = [one for one in found if isinstance(one, Motif)]
        if named := {tf: motif for tf in tfs for motif in reversed(motifs) if is_named(motif, tf)}:
            rows.append(Supplied.from_motifs(name(file), named))
            continue
        for number, one in enumerate(found, 1):
            model = MatrixModel.from_motif(one) if isinstance(one, Motif) else one
            rows.append(
                Supplied(f"{name(file)} #{number}" if len(found) > 1 else name(file), {ANY_TF: model})
            )
    return rows
