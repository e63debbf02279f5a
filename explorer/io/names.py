"""What a file's name says of its array, and names that are safe to give to a file."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from explorer.io.text import FilePath

_ENDINGS = re.compile(
    r"(\.(txt|tsv|csv|tab|dat|raw|xlsx|gz|bz2|xz|zst|meme|jaspar|pfm|pwm|motifs?|npz))+$", re.I
)
_DESIGN = re.compile(r"[_\-. ](HK|ME|v\d{1,2})(?=$|[_\-. ])", re.I)
_REPLICATE = re.compile(r"[_\-. ](rep(?:licate)?_?\d+)(?=$|[_\-. ])|_(\d{3,}\.\d+)(?=$|_)", re.I)
_DECORATION = re.compile(r"^GSM\d+_|_(deBruijn|combinatorial)(?=$|_)", re.I)
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


class Labels(NamedTuple):
    tf: str
    design: str
    replicate: str


def stem(path: FilePath) -> str:
    """The name without its endings. The dots of a name such as MA0563.1 stay."""
    name = normalize("NFC", Path(path).name)
    return _ENDINGS.sub("", name) or name


def design_name(text: str) -> str:
    """One spelling for the known designs, however they were typed."""
    text = " ".join(text.split()).rstrip(".,;:")
    return text.upper() if text.upper() in ("HK", "ME") else re.sub(r"^V(?=\d+$)", "v", text)


def labels_in_name(path: FilePath) -> Labels:
    """From names such as Egr2_HK, Max_3863.1_v1_deBruijn and GSM1292961_pTH9197_ME_8mer_6500.raw."""
    name = _DECORATION.sub("", stem(path))
    replicate = _REPLICATE.search(name)
    name = _REPLICATE.sub("", name, count=1)
    # In Egr2_v2_HK, the last is the design and the other a version of the file.
    design = max(_DESIGN.finditer(name), key=lambda found: found[1].isalpha(), default=None)
    tf = name[: design.start()] if design else name
    return Labels(
        tf or stem(path),
        design_name(design[1]) if design else "",
        (replicate[1] or replicate[2]) if replicate else "",
    )


def safe_file_name(text: str, plain: bool = True) -> str:
    """One harmless part of a path, on any system, that still reads as `text`.

    A `plain` name needs no quotes in a shell. Any other keeps all that a file system allows.
    """
    unwanted, at_ends = (r"[^\w.+-]+", "._-+") if plain else (r'[\x00-\x1f\x7f/\\:*?"<>|]+', ". ")
    name = re.sub(unwanted, "_", text).encode(errors="ignore")[:120].decode(errors="ignore").strip(at_ends)
    return f"_{name}" if _RESERVED_ON_WINDOWS.fullmatch(name) else name or "unnamed"
