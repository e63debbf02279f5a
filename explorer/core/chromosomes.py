"""Finding a chromosome that two files spell differently."""

import re
from collections.abc import Iterable, Sequence

from explorer.core.errors import InputError
from explorer.core.monitor import note

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ARABIC_OF_ROMAN = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 40)}
_MITOCHONDRION = ("m", "mt", "mito")


def _bare(name: str) -> str:
    bare = re.sub(r"^(chromosome|chrom|chr)[_ ]?", "", name.lower())
    return "m" if bare in _MITOCHONDRION else re.sub(r"^0+(?=\d+$)", "", bare)


def _keys(names: Sequence[str], romans: bool) -> list[str]:
    return [_ARABIC_OF_ROMAN.get(bare, bare) if romans else bare for bare in map(_bare, names)]


def _counts_in_romans(names: Sequence[str]) -> bool:
    """X is ten only where no chromosome has an Arabic number, and another has a Roman one."""
    bare = set(map(_bare, names))
    return not any(map(str.isdigit, bare)) and bool(bare & _ARABIC_OF_ROMAN.keys() - {"x"})


def match_chromosomes(wanted: Iterable[str], known: Sequence[str], source: str) -> dict[str, int]:
    """The number in `known` of each wanted name that it has. `source` says whose names are wanted.

    Names match as they are, or else whatever their case, their `chr`, and Roman or Arabic numbers. A name
    that could mean two sequences, or a source with no name that matches, is an error.
    """
    wanted = list(dict.fromkeys(wanted))
    exact: dict[str, list[int]] = {}
    for number, name in enumerate(known):
        exact.setdefault(name, []).append(number)
    candidates = {name: exact[name] for name in wanted if name in exact}
    if len(candidates) < len(wanted):
        known_in_romans = _counts_in_romans(known)
        loose: dict[str, list[int]] = {}
        for number, key in enumerate(_keys(known, known_in_romans)):
            loose.setdefault(key, []).append(number)
        has_x = "x" in map(_bare, known)
        keys = _keys(wanted, known_in_romans or (_counts_in_romans(wanted) and not has_x))
        candidates = {
            name: loose[key] for name, key in zip(wanted, keys, strict=True) if key in loose
        } | candidates
    for name, numbers in candidates.items():
        if len(numbers) > 1:
            twins = " or ".join(repr(known[number]) for number in numbers[:2])
            raise InputError(f"{source}: {name!r} could be the genome's {twins}. Give each its own name.")
    if wanted and not candidates:
        raise spelling_error(wanted, known, source)
    renamed = [(name, known[numbers[0]]) for name, numbers in candidates.items() if name not in exact]
    if renamed:
        note(
            "{}: chromosomes were matched to the genome's spelling, such as {} to {}.".format(
                source, *renamed[0]
            )
        )
    return {name: numbers[0] for name, numbers in candidates.items()}


def spelling_error(missing: Sequence[str], known: Sequence[str], source: str) -> InputError:
    theirs, ours = (
        ", ".join(name[:40] for name in names[:4]) + " and more" * (len(names) > 4)
        for names in (missing, known)
    )
    return InputError(
        f"{source} has {theirs}, where the genome has {ours}. "
        "Give the genome that it was made for, or rename the chromosomes."
    )
