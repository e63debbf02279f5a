"""The one place where files are opened, decompressed and decoded, and where their limits are kept."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
from collections import deque
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

lazy from openpyxl import load_workbook

from explorer.core.archive import UNPACKING_ERRORS
from explorer.core.errors import InputError
from explorer.core.monitor import checkpoint, note

FilePath = str | Path

#: Of a file, on disk and once decompressed. The whole DREAM5 table has 0.7 GB and 7 million lines.
MAX_FILE_BYTES = 2 * 2**30
MAX_LINES = 20_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_WORKBOOK_BYTES = 256 * 2**20

_FIRST_BLOCK, _BLOCK = 2**16, 2**22
_BLOCKS_BEFORE_MEASURING = 8
_OPENER_OF_MAGIC: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
}


class NotTextError(InputError):
    """The file is of another kind altogether, such as a picture."""


class LimitError(InputError):
    """The file is past one of the stated limits."""


def tell(sentence: str) -> None:
    """Report what a reader left out or assumed, where its result has no `notices` to carry that."""
    note(sentence)
    logging.getLogger("explorer").warning(sentence)


def past_limit(path: FilePath, limit: str, line: int | None = None) -> InputError:
    return LimitError.at(path, line, f"this is past the limit of {limit}. Split the file, or trim it.")


def _in_units(size: int) -> str:
    return f"{size / 2**30:g} GiB" if size >= 2**30 else f"{size / 2**20:g} MiB"


@contextmanager
def readable(path: FilePath, max_bytes: int = MAX_FILE_BYTES) -> Iterator[Path]:
    """Check that `path` is a file within the limit. In the block, a failed read becomes an `InputError`."""
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise InputError.at(path, None, "this is a folder. Give one of the files in it.")
        if file.stat().st_size > max_bytes:
            raise past_limit(path, f"{_in_units(max_bytes)} for a file")
        if not file.is_file():
            raise InputError.at(path, None, "this is a pipe or a device. Save it as a file first.")
        yield file
    except (OSError, *UNPACKING_ERRORS) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError.at(path, None, f"{error.strerror}. Check the path.") from None
        raise InputError.at(
            path, None, f"the compressed data are damaged or cut off ({error}). Copy the file again."
        ) from None


def folder_entries(folder: Path) -> list[Path]:
    """In order, without hidden files and those that Excel keeps beside an open workbook."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError as error:
        raise InputError.at(folder, None, f"{error.strerror}. Check the path.") from None


@contextmanager
def open_text(path: FilePath, max_bytes: int = MAX_FILE_BYTES) -> Iterator[io.TextIOWrapper]:
    """The file as text with `\\n` line ends. `text_blocks` also limits what it decompresses to."""
    with readable(path, max_bytes) as file, file.open("rb") as raw:
        start = raw.peek(8)
        opener = next((opener for magic, opener in _OPENER_OF_MAGIC.items() if start.startswith(magic)), None)
        stream = opener(raw) if opener else raw
        is_utf16 = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        with io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8-sig", errors="replace") as text:
            yield text


def zip_members(path: FilePath) -> dict[str, int]:
    """The unpacked size of each member of a zip archive, such as a workbook. Empty for other files."""
    with readable(path) as file, file.open("rb") as raw:
        if raw.read(4) != b"PK\x03\x04":
            return {}
        try:
            with ZipFile(raw) as archive:
                return {member.filename: member.file_size for member in archive.infolist()}
        except (NotImplementedError, ValueError) as error:
            raise BadZipFile(error) from None


def is_saved_model(path: FilePath) -> bool:
    return "manifest.npy" in zip_members(path)


def text_blocks(
    path: FilePath, max_bytes: int = MAX_FILE_BYTES, max_line_length: int = MAX_LINE_LENGTH
) -> Iterator[tuple[int, str]]:
    """Whole lines, a few megabytes at a time, each block with the number of its first line.

    A workbook gives its longest sheet, as tab-separated text.
    """
    if members := zip_members(path):
        yield from _within_limits(path, _sheet_blocks(path, members), max_bytes, max_line_length)
        return

    def blocks() -> Iterator[tuple[int, str]]:
        return _within_limits(
            path, _file_blocks(path, max_bytes, max_line_length), max_bytes, max_line_length
        )

    for count, block in enumerate(blocks()):
        # Measuring is far cheaper than parsing, so a large file is refused before it fills the memory.
        if count == _BLOCKS_BEFORE_MEASURING:
            deque(blocks(), maxlen=0)
        yield block


def _within_limits(
    path: FilePath, blocks: Iterator[str], max_bytes: int, max_line_length: int
) -> Iterator[tuple[int, str]]:
    line, size = 1, 0
    for block in blocks:
        checkpoint()
        if "\0" in block:
            raise NotTextError.at(path, None, "this is not text. Save it as UTF-8 text, CSV or .xlsx.")
        lines, size = block.count("\n"), size + len(block)
        if size > max_bytes:
            raise past_limit(path, f"{_in_units(max_bytes)} for a decompressed file")
        if line + lines - 1 > MAX_LINES:
            raise past_limit(path, f"{MAX_LINES:,} lines")
        if _has_longer_line(block, max_line_length):
            raise past_limit(path, f"{max_line_length:,} characters in a line")
        yield line, normalize("NFC", block)  # An accent is the same letter, however it was typed.
        line += lines


def numbered_lines(
    path: FilePath, max_bytes: int = MAX_FILE_BYTES, max_line_length: int = MAX_LINE_LENGTH
) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without its line end, after its number."""
    for first, block in text_blocks(path, max_bytes, max_line_length):
        lines = [] if block.isspace() else block.split("\n")
        yield from ((number, line) for number, line in enumerate(lines, first) if line.strip())


def _has_longer_line(block: str, limit: int) -> bool:
    start = 0
    while len(block) - start > limit:
        end = block.rfind("\n", start, start + limit + 1)
        if end < 0:
            return True
        start = end + 1
    return False


def _file_blocks(path: FilePath, max_bytes: int, max_line_length: int) -> Iterator[str]:
    with open_text(path, max_bytes) as text:
        size = _FIRST_BLOCK  # Small, since telling what a file holds needs no more.
        while block := text.read(size):
            yield block + text.readline(max_line_length + 1)
            size = _BLOCK


def _sheet_blocks(path: FilePath, members: dict[str, int]) -> Iterator[str]:
    if is_saved_model(path):
        raise NotTextError.at(path, None, "this is a saved model. Give a table or a text file here.")
    if "xl/workbook.xml" not in members:
        raise NotTextError.at(path, None, "this is a zip archive. Unpack it, and give the files in it.")
    if sum(members.values()) > MAX_WORKBOOK_BYTES:
        raise past_limit(path, f"{_in_units(MAX_WORKBOOK_BYTES)} for an unpacked workbook")
    with readable(path) as file, file.open("rb") as raw:
        try:
            sheets = load_workbook(raw, read_only=True, data_only=True).worksheets
            # Some programs state no size, and then the rows must be counted.
            lengths = [each.max_row or (len(sheets) > 1 and sum(1 for _ in each.rows)) for each in sheets]
            sheet = sheets[lengths.index(max(lengths))]
            if sum(length > 1 for length in lengths) > 1:
                tell(f"{file.name} has several sheets. The longest, {sheet.title!r}, was read.")
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the sheet short.
            block = io.StringIO()
            for row in sheet.iter_rows(values_only=True):
                print(*("" if cell is None else _quoted(str(cell)) for cell in row), sep="\t", file=block)
                if block.tell() > _FIRST_BLOCK * 4:
                    yield block.getvalue()
                    block = io.StringIO()
            yield block.getvalue()
        except Exception as error:  # A damaged workbook makes openpyxl raise errors of every kind.
            raise InputError.at(path, None, f"the workbook is damaged ({error}). Save it again.") from None


def _quoted(cell: str) -> str:
    cell = " ".join(cell.split())
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell
