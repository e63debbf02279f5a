"""The rows of a table whose layout is known, parsed by pandas."""

import io
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.core.errors import InputError
from explorer.core.sequences import DNA_LETTERS
from explorer.io.cells import (
    MISSING,
    SPACES,
    Kind,
    decimal_mark,
    plain_name,
    split_cells,
    to_number,
)
from explorer.io.text import FilePath, past_limit, text_blocks

MAX_SEQUENCE_LENGTH = 10_000
#: Rows times columns, or sequences times the longest, that are parsed at once.
_MAX_CELLS = 100_000_000
# A spreadsheet's #N/A is a cell, not a comment.
COMMENT = re.compile(r'^("?#(?!N/A|DIV/0!|VALUE!|NUM!|REF!)|```).*', re.MULTILINE)
_IS_DNA_BYTE = np.zeros(256, bool)
_IS_DNA_BYTE[[0, *DNA_LETTERS.encode()]] = True


@dataclass
class Table:
    """The layout of a table. Columns go by number, from 0; frames are indexed by line number.

    Attributes
    ----------
    names : each column's name; all are empty where there is no header.
    kinds : what most of the first cells of each column hold.
    sample : the first rows, as text.
    titles : the lines above the rows, the header among them.
    decimal : the decimal mark; empty until a number shows it.
    """

    path: FilePath
    separator: str
    first_line: int
    names: list[str]
    kinds: list[Kind]
    sample: list[list[str]]
    titles: list[str]
    decimal: str = ""

    @property
    def has_header(self) -> bool:
        return any(self.names)

    def label(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def of_kind(self, kind: Kind) -> list[int]:
        return [column for column, found in enumerate(self.kinds) if found == kind]

    def find(self, *names: str) -> int | None:
        """The column with the first of those names that the table has, whatever its case and punctuation."""
        known = [plain_name(name) for name in self.names]
        found = next((name for name in map(plain_name, names) if name and name in known), None)
        if found and known.count(found) > 1:
            name = self.names[known.index(found)]
            raise InputError.at(self.path, None, f"two columns are called {name!r}. Rename one.")
        return known.index(found) if found else None

    def column(self, wanted: str | int) -> int:
        """The column that a user asked for, by name or by its number from 1."""
        name = str(wanted).strip()
        found = self.names.index(name) if name and self.names.count(name) == 1 else self.find(name)
        if found is None and name.isdecimal() and 0 < int(name) <= len(self.names):
            found = int(name) - 1
        if found is None:
            choices = ", ".join(name or str(number) for number, name in enumerate(self.names[:30], 1))
            raise InputError.at(self.path, None, f"there is no column {wanted!r}. Choose from: {choices}.")
        return found

    def chunks(self, text: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        """The rows, some at a time, without blank ones and comments. An empty cell is NaN.

        The columns in `text`, by default all, stay text. Give the others to `numbers`.
        """
        text = range(len(self.names)) if text is None else text
        for first, block in text_blocks(self.path):
            if first < self.first_line:
                *skipped, block = (block + "\n").split("\n", self.first_line - first)
                first += len(skipped)
            if "#" in block or "`" in block:
                block = COMMENT.sub("", block)
            if self.has_header and (header := f"\n{self.titles[-1]}\n") in f"\n{block}":  # Joined files.
                block = f"\n{block}".replace(header, "\n\n")[1:]
            if f"{self.separator * 2}\n" in block:  # Spreadsheets pad rows to the width of the sheet.
                block = "\n".join(line.rstrip(self.separator) for line in block.split("\n"))
            if block and not block.isspace() and len(frame := self._parse(first, block, text)):
                yield frame

    def read(self, text: Collection[int] | None = None, max_rows: int = 2_000_000) -> pd.DataFrame:
        """All `chunks` as one."""
        frames, rows = [], 0
        for frame in self.chunks(text):
            frames.append(frame)
            if (rows := rows + len(frame)) > max_rows:
                raise past_limit(self.path, f"{max_rows:,} rows")
        return pd.concat(frames) if frames else pd.DataFrame(columns=range(len(self.names)), dtype=object)

    def _parse(self, first: int, block: str, text: Collection[int]) -> pd.DataFrame:
        width = len(self.names)
        if block.count("\n") * width > _MAX_CELLS // 4:
            raise InputError.at(self.path, first, f"most rows lack most of the {width} cells. Check them.")
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
                frame = pd.read_csv(
                    io.BytesIO(block.encode()),
                    sep=r"\s+" if self.separator == SPACES else self.separator,
                    names=range(width + 1),  # The spare column shows a row with a cell too many.
                    index_col=False,
                    dtype=dict.fromkeys(text, object),
                    decimal=self.decimal if self.decimal not in ("", self.separator) else ".",
                    keep_default_na=False,
                    na_values=[""],
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    low_memory=False,
                )
        except pd.errors.ParserError, pd.errors.ParserWarning, OverflowError:
            raise self._misshapen(first, block) from None
        if frame.pop(width).notna().any() or ('"' in block and self._swallowed_rows(frame, block)):
            raise self._misshapen(first, block)
        frame.index = pd.RangeIndex(first, first + len(frame))
        if not frame[width - 1].hasnans:
            return frame
        cells = frame.notna().sum(axis=1)
        if self.separator == SPACES and (short := cells.between(2, width - 1)).any():
            problem = f"the row has fewer than {width} cells, and spaces do not show which is missing."
            raise InputError.at(self.path, short.idxmax(), f"{problem} Write NA in its place.")
        return frame[cells > 0]

    def _swallowed_rows(self, frame: pd.DataFrame, block: str) -> bool:
        """Two stray quotes make one cell of all the rows between them."""
        return len(frame) != block.count("\n") + (not block.endswith("\n"))

    def _misshapen(self, first: int, block: str) -> InputError:
        width = len(self.names)
        for number, line in enumerate(block.split("\n"), first):
            if len(split_cells(line, self.separator)) > width:
                problem = f"the row has more than the {width} cells of the first rows."
                return InputError.at(self.path, number, f"{problem} Look for a stray separator.")
            if line.count('"') % 2:
                return InputError.at(self.path, number, "a quote is not closed on its line. Remove it.")
        return InputError.at(
            self.path, first, f"the rows from here on do not have {width} cells. Check them."
        )

    def numbers(self, cells: pd.Series) -> np.ndarray:
        """A column of a chunk as floats, with NaN for what is missing or infinite."""
        if cells.dtype.kind in "iuf":
            values = cells.to_numpy(np.float64)
        else:
            codes, distinct = pd.factorize(cells)
            texts = [str(cell) for cell in distinct]
            self.decimal = self.decimal or decimal_mark(texts)
            parsed = np.full(len(texts) + 1, np.nan)  # The last stands for empty cells, whose code is -1.
            for code, (cell, text) in enumerate(zip(distinct, texts, strict=True)):
                try:
                    parsed[code] = cell if isinstance(cell, float) else to_number(text, self.decimal)
                except ValueError as error:
                    raise InputError.at(self.path, cells.index[codes == code][0], str(error)) from None
            values = parsed[codes]
        return np.where(np.isfinite(values), values, np.nan)

    def sequences(self, cells: pd.Series, max_length: int = MAX_SEQUENCE_LENGTH) -> np.ndarray:
        """A text column of a chunk as upper-case byte strings, empty where there is no sequence."""
        texts = cells.to_numpy(object)
        try:
            longest = max(map(len, texts), default=0)
        except TypeError:
            return self.sequences(cells.fillna(""), max_length)
        if longest > max_length or longest * len(texts) > _MAX_CELLS:
            limit = min(max_length, _MAX_CELLS // len(texts))
            raise past_limit(self.path, f"{limit:,} bases in a sequence", cells.str.len().idxmax())
        try:
            letters = texts.astype(f"S{max(longest, 1)}")
            if not letters.tobytes().translate(None, b"ACGT\0"):
                return letters
        except UnicodeEncodeError:
            pass
        tidy = [text.strip().upper() for text in texts]
        tidy = ["" if text.lower() in MISSING else text for text in tidy]
        letters = np.array([text.encode("ascii", "replace") for text in tidy], "S")
        wrong = ~_IS_DNA_BYTE[letters.view(np.uint8).reshape(len(letters), -1)].all(axis=1)
        if wrong.any():
            problem = f"{texts[wrong.argmax()][:70]!r} is not DNA. Use A, C, G, T and N, or delete the row."
            raise InputError.at(self.path, cells.index[wrong.argmax()], problem)
        return letters
