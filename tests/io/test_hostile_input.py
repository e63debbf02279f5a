"""Any bytes give a result or our own error, and input past a limit is refused in little memory."""

import gzip
import io
import os
import subprocess
import sys
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.io.probes import read_probes
from explorer.io.sample_sheet import read_sample_sheet
from explorer.io.text import MAX_FILE_BYTES
from explorer.io.variants import read_variants

SAMPLES = [
    b"TF_Id\tArrayType\tSequence\tSignal\tFlag\nA\tHK\tACGTACGTAC\t1.5\t0\nA\tME\tACGTACGTTT\t2\t1\n",
    b"ACGTACGTAC,1,2\nACGTACGTTT,3,4\nTTGTACGTTT,5,6\n",
    b"8-mer 8-mer E-score\nAAAAAAAC GTTTTTTT 0.1\nAAAAAAAG CTTTTTTT -0.2\n",
    b"#CHROM\tPOS\tID\tREF\tALT\nchrI\t12\t.\tA\tG,TT\nchrI:14:C>T\n",
    b"ACGTACGTAC\t1.5\nACGTACGTTT\t3\n",
    b"file;tf;design\na.txt;Egr2;HK\n",
    b"TF_Id\tArrayType\tSignal_Mean\nSimPlain\tA\t1\nSimPlain\tA\t2\n",
    b"MEME version 4\nMOTIF a b\nletter-probability matrix: w= 2 nsites= 3\n1 0 0 0\n0 .5 .5 0\n",
    b">a b\nA [ 1 2 ]\nC [ 3 4 ]\nG [ 0 1 ]\nT [ -1 9 ]\n",
    b"AC  a\nXX\nP0 A C G T\n01 1 2 3 4 T\n02 4 3 2 1 A\nXX\n//\n",
]
PIECES = [bytes([byte]) for byte in b"\t\n\r ,;\"'#>.-0e\0\xff"] + [
    *(b"NA", b"1e999", b"9" * 30, b"TRUE", b"ACGT", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", "é²٣".encode())
]


@st.composite
def spoilt(draw):
    content = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 5))):
        start, piece = draw(st.integers(0, len(content))), draw(st.sampled_from([b"", *PIECES]))
        content = content[:start] + piece + content[start + draw(st.integers(0, 12)) :]
    return content


def try_every_reader(path):
    dataset = ex.simulate(1, probes=2)
    others = ex.identify, ex.read_kmer_scores, ex.read_values, read_sample_sheet, ex.open_dataset
    for reader in (*others, read_probes, read_variants, lambda path: ex.read_supplied(path, dataset)):
        with suppress(ex.ExplorerError):
            reader(path)
    with suppress(ex.InputError):
        assert all(np.isfinite(array.intensities).all() and len(array) for array in ex.read_arrays(path))
    with suppress(ex.InputError):
        assert all(np.allclose(motif.probabilities.sum(axis=1), 1) for motif in ex.read_motifs(path))


@settings(max_examples=150)
@given(spoilt() | st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map(b"".join))
def test_any_bytes_give_a_result_or_our_own_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzz.txt"
    path.write_bytes(content)
    try_every_reader(path)


CAPPED = """
import resource, sys
from explorer import InputError, read_motifs, read_pbm, io
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
for path in sys.argv[1:]:
    try:
        (read_motifs if "motif" in path.rsplit("/")[-1] else read_pbm)(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Caps memory as Linux does.")
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    def bomb(piece, megabytes):
        return gzip.compress(piece * (2**20 // len(piece)), 1) * megabytes

    def workbook_bomb():
        with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as book:
            book.writestr("xl/workbook.xml", bytes(257 * 2**20))
        return buffer.getvalue()

    row = b"ACGTACGTACGT\t1\n"
    cases = {
        "sparse": (b"", "2 GiB for a file"),
        "blank": (bomb(b"\n", 4000), "20,000,000 lines"),
        "one line": (bomb(b"A", 4000), "1,000,000 characters in a line"),
        "rows": (bomb(row, 4000), "2,000,000 probes|20,000,000 lines"),
        "long probe": (row * 100_000 + b"A" * 500_000 + b"\t1\n", "200 bases in a sequence"),
        "columns": (row.strip() + b"\t1" * 10_000, "5,000 columns"),
        "workbook": (workbook_bomb(), "256 MiB for an unpacked workbook"),
        "arrays": (
            b"tf\tseq\tsignal\n" + b"".join(b"x%d\t" % n + row for n in range(10_001)),
            "10,000 arrays",
        ),
        "wide motif": (b"1 2 3 4\n" * 2_000_000, "100 positions"),
        "motif": (bomb(b" " * 1023 + b"\n", 4000), "64 MiB for a decompressed file"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    os.truncate(tmp_path / "sparse", MAX_FILE_BYTES + 1)
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in cases)]
    refusals = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for refusal, (_, limits) in zip(refusals, cases.values(), strict=True):
        assert any(f"past the limit of {limit}" in refusal for limit in limits.split("|")), refusal
