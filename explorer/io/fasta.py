"""Sequences of any length: FASTA, a sequence to a line, 2bit, and what a user types."""

import io
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO

lazy from Bio.SeqIO.TwoBitIO import TwoBitIterator

from explorer.core.errors import InputError
from explorer.core.genome import MAX_GENOME_BASES, MAX_GENOME_SEQUENCES, Genome, Piece
from explorer.core.monitor import checkpoint, note
from explorer.core.peaks import check_size
from explorer.core.sequences import DNA_LETTERS
from explorer.io.text import MAX_FILE_BYTES, MAX_LINE_LENGTH, FilePath, open_text, past_limit, readable

#: Text is DNA or FASTA if it can be; otherwise it is a file's path.
type Sequences = FilePath | Genome | Iterable[str] | Mapping[str, str]

_BLOCK = 2**22
_TWO_BIT_MAGIC = (b"\x43\x27\x41\x1a", b"\x1a\x41\x27\x43")
_COMMENT = re.compile(r"^[;#].*", re.MULTILINE)
_SPREADSHEET_MARKS = re.compile(r'^"|[",;]{1,50}$', re.MULTILINE)
_IGNORED = b" \t\r\n\x0b\x0c\x1a"
_READ_AS = dict(zip(f"{DNA_LETTERS}UX-.".encode(), f"{DNA_LETTERS}TNNN".encode(), strict=True))
_READ_AS |= {letter + 32: meaning + 32 for letter, meaning in _READ_AS.items() if chr(letter).isalpha()}
_LETTER_OF_BYTE = bytes(_READ_AS.get(byte, 0) for byte in range(256))


def _letters(text: str) -> bytes:
    """The sequence in `text`, with a zero for each character that is not DNA."""
    if any(mark in text for mark in '#;,"'):
        text = _SPREADSHEET_MARKS.sub("", _COMMENT.sub("", text))
    if not text.isascii():
        text = re.sub("[\xa0\u200b\ufeff]", "", text)
    return text.encode("ascii", "replace").translate(_LETTER_OF_BYTE, _IGNORED)


def _checked(text: str, source: object, line: int) -> bytes:
    if b"\0" not in (letters := _letters(text)):
        return letters
    number, wrong = next((n, row) for n, row in enumerate(text.split("\n"), line) if b"\0" in _letters(row))
    character = next(mark for mark in wrong if mark in '#;,"' or _letters(mark) == b"\0")
    remedy = "Use A, C, G, T and N, and start each name's line with >."
    raise InputError.at(source, number, f"{character!r} in {wrong[:30]!r} is not DNA. {remedy}")


def _blocks(stream: IO[str], source: object, max_bytes: int) -> Iterator[str]:
    """Blocks that cut no name and no comment. A line of DNA may be a whole chromosome, so it may be cut."""
    size = 0
    while block := stream.read(_BLOCK):
        checkpoint()
        last_line = block[block.rfind("\n") + 1 :]
        if any(mark in last_line for mark in ">;#"):
            block += (rest := stream.readline(MAX_LINE_LENGTH))
            if len(rest) == MAX_LINE_LENGTH:
                raise past_limit(str(source), f"{MAX_LINE_LENGTH:,} characters in a name")
        if (size := size + len(block)) > max_bytes:
            raise past_limit(str(source), f"{max_bytes:,} characters")
        yield block


def _pieces(stream: IO[str], source: object, max_bytes: int) -> Iterator[Piece]:
    """Without any line that starts with >, each line is a sequence."""
    line, count, is_fasta, is_open = 1, 0, None, False
    for block in _blocks(stream, source, max_bytes):
        if is_fasta is None:
            first = re.search(r'^[ \t"]*>', block, re.MULTILINE)
            if is_fasta := first is not None:
                above, block = block[: first.start()], block[first.start() :]
                if any(len(dna := _letters(row)) > 9 and b"\0" not in dna for row in above.split("\n")):
                    raise InputError.at(
                        source, 1, "the first sequence has no name. Add a line such as >first."
                    )
                line += above.count("\n")
        if is_fasta:
            start, name = 0, None
            while True:
                mark = block.find(">", start)
                while mark > 0 and block.startswith(
                    (";", "#"), max(block.rfind("\n", start, mark) + 1, start)
                ):
                    mark = block.find(">", block.find("\n", mark) % (len(block) + 1))
                body = block[start:] if mark < 0 else block[start:mark]
                if (letters := _checked(body, source, line)) or name:
                    yield name, letters
                line += body.count("\n")
                if mark < 0:
                    break
                start, count, line = block.find("\n", mark) + 1 or len(block), count + 1, line + 1
                name = (block[mark + 1 : start].rstrip('\n\t,;"').split(None, 1) or [f"sequence_{count}"])[0]
        else:
            if line > MAX_GENOME_SEQUENCES:
                raise past_limit(str(source), f"{MAX_GENOME_SEQUENCES:,} sequences")
            for number, row in enumerate(block.split("\n")):
                line, is_open = line + (number > 0), is_open and not number
                if letters := _checked(row, source, line):
                    count += not is_open
                    yield None if is_open else f"sequence_{count}", letters
                    is_open = True
    if not count:
        raise InputError.at(source, None, "there is no sequence. Give DNA, or FASTA.")
    if not is_fasta and count > 1:
        note(f"{Path(str(source)).name} has no > lines, so each of its {count:,} lines is a sequence.")


def is_fasta(path: FilePath) -> bool:
    with open_text(path, MAX_GENOME_BASES) as text:
        return text.read(2**10).lstrip().startswith(">")


def is_two_bit(path: FilePath) -> bool:
    with readable(path, MAX_GENOME_BASES) as file, file.open("rb") as raw:
        return raw.read(4) in _TWO_BIT_MAGIC


def _two_bit_pieces(path: FilePath) -> Iterator[Piece]:
    with readable(path, MAX_GENOME_BASES) as file, file.open("rb") as raw:
        try:
            records = TwoBitIterator(raw)
            for name in records.keys():  # noqa: SIM118  (iterating gives records)
                sequence = records[name].seq
                yield name, b""
                for start in range(0, len(sequence), 2 * _BLOCK):
                    yield None, bytes(sequence[start : start + 2 * _BLOCK])
        except (ValueError, RuntimeError, OverflowError, MemoryError, struct.error) as error:
            raise InputError.at(path, None, f"the 2bit file is damaged ({error}). Copy it again.") from None


def file_pieces(path: FilePath, max_bytes: int = MAX_GENOME_BASES) -> Iterator[Piece]:
    if is_two_bit(path):
        yield from _two_bit_pieces(path)
    else:
        with open_text(path, max_bytes) as stream:
            yield from _pieces(stream, path, max_bytes)


def read_genome(path: FilePath, max_bases: int = MAX_GENOME_BASES) -> Genome:
    """A genome or any other sequences, from FASTA, compressed FASTA or 2bit. Nothing is written beside it."""
    return Genome(file_pieces(path, 2 * max_bases), Path(path).name, max_bases)


def has_sequence_longer_than(path: FilePath, bases: int) -> bool:
    """Whether one of the first sequences is that long, as a genome's are."""
    length = 0
    for name, letters in islice(file_pieces(path), 100):
        if (length := len(letters) + (length if name is None else 0)) > bases:
            return True
    return False


def read_fasta(path: FilePath) -> tuple[list[str], list[str]]:
    """The names and the sequences of a file of peaks or negatives."""
    names, sequences, longest = [], [], 0
    for name, letters in file_pieces(path, MAX_FILE_BYTES):
        if name is not None:
            names.append(name)
            sequences.append("")
        sequences[-1] += letters.decode()
        longest = max(longest, len(sequences[-1]))
        try:
            check_size(len(names), longest)
        except InputError as error:
            raise InputError.at(path, None, str(error)) from None
    return names, sequences


def typed_sequences(text: str, source: str = "The typed text") -> Genome:
    """From FASTA, or from a sequence on each line."""
    return Genome(_pieces(io.StringIO(text, newline=None), source, MAX_GENOME_BASES), source)


def as_genome(sequences: Sequences) -> Genome:
    if isinstance(sequences, Genome):
        return sequences
    if isinstance(sequences, str) and not names_a_file(sequences):
        return typed_sequences(sequences)
    if isinstance(sequences, str | Path):
        return read_genome(sequences)
    if not isinstance(sequences, Mapping):
        sequences = getattr(sequences, "sequences", sequences)
        sequences = {f"sequence_{number}": text for number, text in enumerate(sequences, 1)}
    if not sequences:
        raise InputError("There is no sequence. Give at least one.")
    return Genome((str(name), _checked(str(text), name, 1)) for name, text in sequences.items())


def names_a_file(text: str) -> bool:
    """Whether text is a path and not DNA. A file that exists wins; so does a name with a folder or ending."""
    if "\n" in text or text.lstrip().startswith(">") or len(text) > 4096:
        return False
    return bool(re.search(r"[/\\]|\.\w{2,5}$", text)) or (len(text) < 256 and Path(text).is_file())
