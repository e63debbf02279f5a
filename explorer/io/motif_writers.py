"""Motifs as other programs read them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from explorer.core.errors import InputError
from explorer.core.motif import PSEUDO_PROBABILITY, Motif
from explorer.core.sequences import BASES
from explorer.io.cells import as_text_cell
from explorer.io.writing import Destination, ending, writing

#: Formats of counts need a number of sites. This one keeps three decimals of a probability.
NOMINAL_SITES = 1000
#: HOMER needs a threshold: this share of the best site's score.
HOMER_THRESHOLD_SHARE = 0.6


def _name(motif: Motif) -> str:
    return " ".join(motif.name.split()) or "motif"


def _title(motif: Motif) -> str:
    """One word by which programs know the motif, then its name if that differs."""
    word = "_".join((motif.identifier.strip() or _name(motif)).split())
    return word if word == _name(motif) else f"{word} {_name(motif)}"


def _row(values: np.ndarray) -> str:
    return "\t".join(f"{value:.8f}" for value in values)


def _counts(motif: Motif) -> list[list[str]]:
    counts = motif.probabilities * (motif.sites or NOMINAL_SITES)
    return [[np.format_float_positional(count, 6, trim="-") for count in row] for row in counts]


def _meme(motif: Motif) -> Iterator[str]:
    yield f"MOTIF {_title(motif)}"
    sites = max(round(motif.sites or NOMINAL_SITES), 1)
    yield f"letter-probability matrix: alength= 4 w= {len(motif)} nsites= {sites} E= 0"
    yield from map(_row, motif.probabilities)
    yield ""


def _jaspar(motif: Motif) -> Iterator[str]:
    yield f">{_title(motif)}"
    for base, counts in zip(BASES, zip(*_counts(motif), strict=True), strict=True):
        yield f"{base} [ {' '.join(counts)} ]"


def _transfac(motif: Motif) -> Iterator[str]:
    if motif.identifier:
        yield from (f"AC  {_title(motif).split()[0]}", "XX")
    yield from (f"ID  {_name(motif)}", "XX", "P0" + "".join(f" {base:>11}" for base in BASES))
    for position, (counts, best) in enumerate(zip(_counts(motif), motif.consensus, strict=True), 1):
        yield f"{position:02} " + "".join(f" {count:>11}" for count in counts) + f"  {best}"
    yield from ("XX", "//")


def _homer(motif: Motif) -> Iterator[str]:
    best = np.log(4 * np.maximum(motif.probabilities, PSEUDO_PROBABILITY)).max(axis=1).sum()
    yield f">{motif.consensus}\t{as_text_cell(_name(motif))}\t{HOMER_THRESHOLD_SHARE * best:.6f}"
    yield from map(_row, motif.probabilities)


def _cisbp(motif: Motif) -> Iterator[str]:
    yield f"TF Name\t{as_text_cell(_name(motif))}"
    if motif.identifier:
        yield f"Motif\t{as_text_cell(motif.identifier)}"
    yield "Pos\tA\tC\tG\tT"
    yield from (f"{position}\t{_row(row)}" for position, row in enumerate(motif.probabilities, 1))
    yield from ("", "")


_LINES_OF: dict[str, Callable[[Motif], Iterator[str]]] = {
    "meme": _meme,
    "jaspar": _jaspar,
    "transfac": _transfac,
    "homer": _homer,
    "cisbp": _cisbp,
}
#: Each format's name, and the usual ending of its files.
MOTIF_FORMATS = {
    "meme": ".meme",
    "jaspar": ".jaspar",
    "transfac": ".transfac",
    "homer": ".motif",
    "cisbp": ".txt",
}
_FORMAT_OF_ENDING = {usual: name for name, usual in MOTIF_FORMATS.items() if usual != ".txt"}
_MEME_HEADER = """MEME version 4

ALPHABET= ACGT

strands: + -

Background letter frequencies
A 0.25 C 0.25 G 0.25 T 0.25

"""


def motif_format(name: str) -> str:
    """The key in `MOTIF_FORMATS` for a name such as "CIS-BP"."""
    key = name.lower().replace("-", "")
    if key not in MOTIF_FORMATS:
        raise InputError(f"No motif format is called {name!r}. Choose from: {', '.join(MOTIF_FORMATS)}.")
    return key


def write_motifs(
    motifs: Motif | Iterable[Motif], destination: Destination, format: str | None = None
) -> None:
    """Write motifs as "meme", "jaspar", "transfac", "homer" or "cisbp", to a path or an open file.

    Without a `format`, the path's ending chooses one, or else it is MEME.
    """
    key = motif_format(format or _FORMAT_OF_ENDING.get(ending(destination), "meme"))
    with writing(destination) as file:
        file.write(_MEME_HEADER * (key == "meme"))
        for motif in [motifs] if isinstance(motifs, Motif) else motifs:
            file.writelines(f"{line}\n" for line in _LINES_OF[key](motif))
