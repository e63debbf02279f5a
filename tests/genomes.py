"""Small genomes for tests, in each format."""

import re
import struct

from tests.planted import random_dna

GENOME = {
    "chrI": random_dna(1, 3000, 1)[0],
    "chrII": random_dna(1, 2000, 2)[0],
    "chrX": random_dna(1, 1000, 3)[0],
}


def fasta(sequences, wrap=60):
    lines = (
        line
        for name, text in sequences.items()
        for line in (f">{name} a description", *(text[i : i + wrap] for i in range(0, len(text), wrap)))
    )
    return "\n".join(lines) + "\n"


def two_bit(sequences):
    """Written from UCSC's description of the format."""
    records = []
    for text in sequences.values():
        record = struct.pack("<I", len(text))
        for pattern in ("[Nn]+", "[a-z]+"):
            runs = list(re.finditer(pattern, text))
            numbers = [len(runs), *(run.start() for run in runs), *(len(run[0]) for run in runs)]
            record += struct.pack(f"<{len(numbers)}I", *numbers)
        digits = (text.upper() + "TTT").translate(str.maketrans("TCAGN", "01230"))
        records.append(record + bytes(4) + bytes(int(digits[i : i + 4], 4) for i in range(0, len(text), 4)))
    index, offset = b"", 16 + sum(5 + len(name) for name in sequences)
    for name, record in zip(sequences, records, strict=True):
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", offset)
        offset += len(record)
    return struct.pack("<4I", 0x1A412743, 0, len(sequences), 0) + index + b"".join(records)
