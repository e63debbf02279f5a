"""Every array algorithm, alone and all together: `python -m benchmarks.algorithms DATA_FOLDER`."""

import resource
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from benchmarks.timing import data_folder, print_table
from explorer.datasets.opening import open_dataset
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from explorer.workspace.study import Study, array_methods

TF = "Egr2"
#: Targets in seconds, and what the original programs took on the same array.
TARGETS = {"FeatureREDUCE": 2, "Seed-and-Wobble": 1, "Energy_PWM": 0.3, "Ensemble": 3, "Ensemble_bias": 3}
ORIGINALS = {"FeatureREDUCE": "over 330 s", "Seed-and-Wobble": "197 s", "BEEML-PBM": "105 s"}


def each_alone(folder: Path) -> Iterator[tuple[str, ...]]:
    """On a copy of the array, which has none of the work that algorithms share."""
    dataset = open_dataset(folder)
    run, others = dataset.runs[TF][0], [ref.load() for ref in dataset.others(TF)]
    train, test = run.train.load(), run.test.load()
    for method in array_methods():
        method.train(train, others).predict(test)  # Compiles.
        started = process_time()
        model = method.train(replace(train), others)
        fitted = process_time()
        model.predict(test)
        name, measured = method.about.name, f"{fitted - started:.2f} + {process_time() - fitted:.2f} CPU s"
        yield f"{name}: fit + predict", measured, f"{TARGETS.get(name, 5)} s", ORIGINALS.get(name, "")


def all_together(folder: Path, tfs: int = 20) -> Iterator[tuple[str, ...]]:
    """Reading, fitting, scoring and storing, from HK to ME."""
    with TemporaryDirectory() as workspace:
        started, cpu_started = perf_counter(), process_time()
        study, methods = Study(open_dataset(folder), Runner(Workspace(workspace), 2)), array_methods()
        jobs = study.jobs(methods, study.dataset.columns[:tfs])
        study.runner.submit(job for job in jobs if job.run.train.design == "HK").wait()
        job = f"{len(methods)} algorithms on {tfs} TFs, two threads"
        yield job, f"{perf_counter() - started:.0f} s ({process_time() - cpu_started:.0f} CPU s)", "480 s", ""
    yield "Peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB", "3 GB", ""


if __name__ == "__main__":
    for part in each_alone, all_together:
        print_table(("job", "measured", "target", "peer"), part(data_folder() / "public" / "dream5"))
