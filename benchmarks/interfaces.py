"""The same jobs through the library, the command line and a notebook, on a real array and a large one."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from jupyter_client.manager import run_kernel

import explorer as ex
from benchmarks.timing import data_folder, print_table, seconds
from explorer.datasets.simulator import FULL_DESIGN

ALGORITHMS = ("Seed-and-Wobble", "BEEML-PBM", "Energy_PWM", "Ensemble")


def _command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "explorer", *map(str, arguments)], check=True, capture_output=True)


def _through_each(path: Path, scratch: Path) -> Iterator[tuple[object, ...]]:
    """From the file to the result; in the notebook, to its display."""
    array = f"ex.read_pbm({str(path)!r})"
    jobs = {"8-mer table": (f"ex.kmer_table({array})", ["kmers", path])}
    jobs |= {name: (f"ex.train({name!r}, {array})", ["train", name, path]) for name in ALGORITHMS}
    with run_kernel() as kernel:

        def cell(code: str) -> None:
            reply = kernel.execute_interactive(code, output_hook=lambda _: None)["content"]
            assert reply["status"] == "ok", reply

        cell("import explorer as ex")
        for job, (code, arguments) in jobs.items():
            yield (
                job,
                seconds(lambda code=code: eval(code)),
                seconds(lambda code=code: cell(code)),
                seconds(lambda arguments=arguments: _command(*arguments, "--out", scratch / "out")),
            )


def _given_its_seed(path: Path) -> Iterator[tuple[object, ...]]:
    array = ex.read_pbm(path)
    start = ex.train("Seed-and-Wobble", array).motifs[0]
    fit = seconds(lambda copy: ex.train("BEEML-PBM", copy, start=start), lambda: replace(array))
    yield "BEEML-PBM, given its seed and the array", fit, "", ""
    yield "pandas alone, reading the file", seconds(lambda: pd.read_csv(path, sep="\t", comment="#")), "", ""


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        large = Path(folder) / "large.txt"
        ex.write_arrays([ex.simulate(1, 10 * FULL_DESIGN).arrays[0].load()], large)
        arrays = {
            "Tbx3_HK, seconds": data_folder() / "public" / "dream5" / "Tbx3_HK.txt",
            f"{10 * FULL_DESIGN:,} simulated probes, seconds": large,
        }
        for title, path in arrays.items():
            rows = (
                row for part in (_through_each(path, Path(folder)), _given_its_seed(path)) for row in part
            )
            print_table((title, "library", "notebook", "command line"), rows)
