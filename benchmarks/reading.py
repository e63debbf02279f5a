"""Reading arrays and opening data sets: `python -m benchmarks.reading DATA_FOLDER`."""

import os
import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import pandas as pd

from benchmarks.timing import data_folder, print_table, seconds
from explorer.core.kmers import kmer_table
from explorer.datasets.opening import open_dataset
from explorer.datasets.simulator import FULL_DESIGN, simulate
from explorer.io import read_pbm
from explorer.io.columns import DREAM5_COLUMNS
from explorer.io.pbm import SIMULATED_MARK

DREAM5_TFS = 86


def write_dream5_table(path: Path, tfs: int, probes: int = FULL_DESIGN) -> None:
    """One simulated factor's values, moved along the probes for each TF, so that every array differs."""
    with path.open("w") as file:
        print(SIMULATED_MARK, "\t".join(DREAM5_COLUMNS), sep="\n", file=file)
        for ref, design in zip(simulate(1, probes).arrays, ("HK", "ME"), strict=True):
            array = ref.load()
            sequences = [sequence + array.design.linker for sequence in array.sequences]
            cells = [
                f"{signal * 1.02:.0f}\t{background * 1.1:.0f}\t{signal:.1f}\t{background:.0f}\t"
                f"{signal / 7:.1f}\t{background / 5:.1f}\t{int(background > 380)}"
                for signal, background in zip(array.intensities, array.spots["background"], strict=True)
            ]
            for tf in range(1, tfs + 1):
                rows = zip(sequences, cells[tf:] + cells[:tf], strict=True)
                file.writelines(f"TF_{tf}\t{design}\t{sequence}\t{rest}\n" for sequence, rest in rows)


def _open(source: object, with_pandas: bool) -> str:
    started, cpu = perf_counter(), process_time()
    if with_pandas:
        pd.read_csv(str(source), sep="\t", comment="#")
    else:
        open_dataset(str(source)).arrays[-1].load()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{perf_counter() - started:.2f} s ({process_time() - cpu:.2f} s CPU), {peak / 1e9:.2f} GB"


def in_new_process(source: object, with_pandas: bool = False) -> str:
    """Time and peak memory of opening the source and loading one of its arrays, imports apart."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_open, source, with_pandas).result()


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str, str]]:
    for name in ("dream5/Foxo1_ME.txt", "uniprobe/Gata3_1024.3_v2_deBruijn.txt"):
        path = data / "public" / name
        peer = seconds(lambda path=path: pd.read_csv(path, sep="\t", header=None), repeats=7)
        read = seconds(lambda path=path: read_pbm(path), repeats=7)
        table = seconds(lambda path=path: kmer_table(read_pbm(path)), repeats=7)
        yield f"Read {path.name}", f"{read:.3f} s", "0.05 s", f"pandas alone: {peer:.3f} s"
        yield "… and make its 8-mer table", f"{table:.3f} s", "0.2 s", ""
    yield "Open the 40 DREAM5 files", in_new_process(data / "public/dream5"), "2 s", ""
    yield "… again", in_new_process(data / "public/dream5"), "0.3 s", ""
    yield "Open the simulated set", in_new_process("simulated"), "about 1 s", ""
    path = scratch / "table.txt"
    for tfs, probes in ((9, FULL_DESIGN), (1, 9 * FULL_DESIGN), (DREAM5_TFS, FULL_DESIGN)):
        write_dream5_table(path, tfs, probes)
        job = f"Open a simulated table, {tfs} × 2 × {probes:,} probes, {path.stat().st_size / 1e6:.0f} MB"
        is_full = tfs == DREAM5_TFS
        yield job, in_new_process(path), "20 s, 2 GB" * is_full, f"pandas alone: {in_new_process(path, True)}"
        yield "… again", in_new_process(path), "2 s" * is_full, ""


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # An empty cache, on Linux.
        print_table(("job", "measured", "target", "peer"), rows(data_folder(), Path(folder)))
