"""Relabelling arrays by a sample sheet."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

import pandas as pd

from explorer.core.errors import InputError
from explorer.datasets.dataset import ArrayRef
from explorer.io.cells import as_label
from explorer.io.names import design_name, stem
from explorer.io.sample_sheet import read_sample_sheet


def _as_path(cell: str) -> PurePosixPath:
    return PurePosixPath(cell.replace("\\", "/"))


def _beside(sheet: Path, cell: str) -> Path | None:
    """The listed file. A sheet may be an upload, so it reaches nothing outside its own folder."""
    listed = _as_path(cell)
    is_inside = not listed.is_absolute() and ".." not in listed.parts and ":" not in cell
    path = sheet.parent / (listed if is_inside else listed.name)
    try:
        return path if path.is_file() else None
    except OSError:
        return None


def listed_files(sheet: Path) -> list[Path]:
    """Those that are there."""
    paths = (_beside(sheet, cell) for cell in read_sample_sheet(sheet)["file"])
    return [path for path in dict.fromkeys(paths) if path]


def relabelled(refs: list[ArrayRef], sheet: Path) -> list[ArrayRef]:
    """A table of several arrays has a row for each, in its order. An empty TF or design changes nothing."""
    refs = list(refs)
    by_name: dict[str, list[int]] = {}
    for number, ref in enumerate(refs):
        for name in {ref.file, _as_path(ref.file).name, stem(ref.file)}:
            by_name.setdefault(as_label(name).casefold(), []).append(number)
    for cell, rows in read_sample_sheet(sheet).groupby("file", sort=False):
        path = _as_path(str(cell).casefold())
        endings = ("/".join(path.parts[start:]) for start in range(len(path.parts)))
        found = next((by_name[ending] for ending in endings if ending in by_name), [])
        if not found and _beside(sheet, str(cell)):
            continue  # The sheet covers more files than were opened.
        if not found:
            raise InputError.at(
                sheet, rows.index[0], f"no array comes from {cell!r}. Correct or delete the row."
            )
        if len(found) != len(rows):
            problem = f"{cell!r} has {len(rows)} rows here and {len(found)} arrays. Give one row for each."
            raise InputError.at(sheet, rows.index[-1], problem)
        for number, (_, row) in zip(found, rows.iterrows(), strict=True):
            refs[number] = _with_labels(refs[number], row)
    return refs


def _with_labels(ref: ArrayRef, row: pd.Series) -> ArrayRef:
    design = design_name(row.get("design") or ref.design)
    return replace(
        ref, tf=row.get("tf") or ref.tf, design=design, replicate=row.get("replicate", ref.replicate)
    )
