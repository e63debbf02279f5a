"""What the benchmark scripts share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter


def data_folder() -> Path:
    """The folder of real data, from the command line."""
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir():
        sys.exit("Give the folder of real data, as described in docs/benchmarks.md.")
    return Path(sys.argv[1]).resolve()


def seconds(job: Callable[..., object], fresh: Callable[[], object] | None = None, repeats: int = 3) -> float:
    """The median wall time, after one run that compiles. `fresh` makes each run's argument, untimed."""
    times = []
    for _ in range(repeats + 1):
        arguments = [fresh()] if fresh else []
        started = perf_counter()
        job(*arguments)
        times.append(perf_counter() - started)
    return median(times[1:])


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print("", "| " + " | ".join(header) + " |", "|---" * len(header) + "|", sep="\n")
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
