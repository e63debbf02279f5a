"""Speed of the methods on peaks, and Tuned_matrix's margin over the paper's nine."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

import explorer as ex
from benchmarks.timing import data_folder, print_table, seconds
from explorer.core.peaks import PeakSet
from explorer.core.sequences import decode
from explorer.datasets.peak_sets import open_peak_sets
from explorer.evaluation.peak_tables import PAPER_TABLE_2

NINE = list(PAPER_TABLE_2.index)
#: The only sets on which Tuned_matrix's defaults were chosen.
DEVELOPMENT = ["ATF3", "Reb1", "Cin5", "Sok2", "MAX", "SP1"]


def varied_copies(peaks: PeakSet, count: int) -> PeakSet:
    """`count` peaks and as many negatives, drawn from a real set with one base in fifty redrawn."""
    random = np.random.default_rng(0)
    rows = np.concatenate(
        [random.choice(np.flatnonzero(peaks.labels == side), count) for side in (True, False)]
    )
    codes = peaks.codes[rows]
    redrawn = random.random(codes.shape) < 0.02
    codes[redrawn] = random.integers(4, size=redrawn.sum())
    return PeakSet(decode(codes), peaks.labels[rows], simulated=True)


def training_seconds(name: str, peaks: PeakSet, **options: object) -> float:
    return seconds(partial(ex.train, name, **options), partial(replace, peaks))


def processor_seconds(job: Callable[[], object]) -> float:
    """For jobs too long to repeat, whose wall time would depend on what else is running."""
    started = process_time()
    job()
    return process_time() - started


def speed(data: Path) -> Iterator[tuple[object, ...]]:
    folder = data / "reference" / "damo"
    seed = ex.start_matrix(folder / "seed.pfm")
    whole, sites = (
        ex.read_peaks(folder / f"pos_{x}.fa", folder / f"neg_{x}.fa") for x in ("test_full", "train_sites")
    )
    yield "DAMO on 529 + 529 whole sequences", training_seconds("DAMO", whole, start=seed), 0.25, 29.0
    yield "DAMO_dinuc on 9,526 sites", training_seconds("DAMO_dinuc", sites, start=seed), 0.06, 6.1

    atf3 = open_peak_sets(data / "flanks")["ATF3"]
    peaks, started = atf3.load(), process_time()
    for name in [*NINE, "Tuned_matrix"]:
        ex.cross_validate(name, peaks, start=atf3.start)
    yield "Ten methods, ten folds, on ATF3 (one core)", process_time() - started, 30.0, "-"

    small, large = varied_copies(peaks, 10_000), varied_copies(peaks, 100_000)
    for name in ("DAMO", "JASPAR+shape", "Tuned_matrix"):
        fits = (
            partial(ex.train, name, replace(one), start=atf3.start, sites="fixed") for one in (small, large)
        )
        times = [processor_seconds(fit) for fit in fits]
        yield f"{name} on 10,000 and 100,000 peaks", f"{times[0]:.2f}, {times[1]:.2f}", "linear", "-"


def margins(data: Path) -> Iterator[tuple[object, ...]]:
    for folder, target in (("flanks", 0.005), ("public/encode-sites", -0.002)):
        methods = {name: (name, {}) for name in [*NINE, "Tuned_matrix"]} | {
            "narrow": ("Tuned_matrix", {"flank": 0})
        }
        areas = pd.DataFrame(
            {
                name: {
                    label: ex.cross_validate(method, source.load(), start=source.start, **options)[
                        "test_auprc"
                    ].mean()
                    for label, (method, options) in methods.items()
                }
                for name, source in open_peak_sets(data / folder).items()
            }
        )
        chosen_on = areas.columns.isin(DEVELOPMENT)
        for part, table in {
            "all": areas,
            "development": areas.loc[:, chosen_on],
            "others": areas.loc[:, ~chosen_on],
        }.items():
            means = table.mean(axis=1)
            best, wide, narrow = means[NINE].max(), means["Tuned_matrix"], means["narrow"]
            yield (
                f"{Path(folder).name}, {part} ({table.shape[1]})",
                f"{means[NINE].idxmax()} {best:.3f}",
                f"{wide:.3f} ({wide - best:+.3f})",
                f"{narrow:.3f} ({narrow - best:+.3f})",
                f"{target:+.3f}" if part == "all" else "-",
            )


if __name__ == "__main__":
    os.environ["TF_EXPLORER_DATA"] = str(data_folder() / "public")
    print_table(["job", "seconds", "target", "original program"], speed(data_folder()))
    print_table(
        ["sets", "best of the nine", "Tuned_matrix", "at the start's width", "target"], margins(data_folder())
    )
