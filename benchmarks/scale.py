"""Time and memory at the usual size and at ten times that: `python -m benchmarks.scale [PART...]`.

All data are simulated, so no data folder is needed. The part `every` fits every array algorithm.
Each job runs in a forked process. Its memory is how far that process's resident size rises (Linux).
"""

import json
import multiprocessing
import resource
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import psutil

import explorer as ex
from benchmarks.timing import print_table
from explorer.datasets.peak_simulator import SIMULATED_SITES, motif_of_site, simulate_peaks
from explorer.workspace.array_jobs import fit_and_score
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from explorer.workspace.study import Study, array_methods

PROBES, TFS, PEAKS, BASES = 40_000, 20, 5_000, 12_000_000
MOTIF = motif_of_site("SimA", SIMULATED_SITES["SimA"])
Job = Callable[[], object]
Rows = Iterator[tuple[object, ...]]


def cost(job: Job) -> tuple[float, float]:
    """CPU seconds and MB."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def measure() -> None:
        resident, started = psutil.Process().memory_info().rss, process_time()
        job()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        sender.send((process_time() - started, (peak - resident) / 1e6))

    child = multiprocessing.get_context("fork").Process(target=measure)
    child.start()
    sender.close()
    child.join()
    return receiver.recv()  # Raises EOFError if the job failed.


def growth(label: str, job_of: Callable[[int], Job], usual: int, small: int) -> tuple[object, ...]:
    job_of(small)()  # Compiles and imports.
    (seconds, memory), (more_seconds, more_memory) = cost(job_of(usual)), cost(job_of(10 * usual))
    return (
        f"{label}: {usual:,} and {10 * usual:,}",
        f"{seconds:.2f} s, {memory:.0f} MB",
        f"{more_seconds:.2f} s, {more_memory:.0f} MB",
        f"{more_seconds / seconds:.1f} times the time",
    )


def probes(names: Iterable[str] | None = ("8mer_sum", "BEEML-PBM", "Energy_PWM")) -> Rows:
    @cache
    def arrays(count: int) -> list[ex.PBMArray]:
        """To train on, to test on, and four of other TFs."""
        return [ref.read() for ref in ex.simulate(3, count).arrays]

    for method in array_methods(names):
        job_of = lambda count, method=method: partial(fit_and_score, method, *arrays(count))  # noqa: E731
        yield growth(f"{method.about.name}, fit and score, probes", job_of, PROBES, 3000)


def reading() -> Rows:
    with TemporaryDirectory() as folder:

        def job_of(count: int) -> Job:
            ex.write_arrays([ex.simulate(1, count).arrays[0].read()], path := Path(folder, "array.tsv"))
            return partial(ex.read_pbm, path)

        yield growth("Read an array, probes", job_of, PROBES, 3000)


def tfs() -> Rows:
    def run(count: int) -> None:
        with TemporaryDirectory() as folder:
            ex.benchmark(ex.simulate(count), ["PWM_align_E"], workspace=folder)

    yield growth("Simulate and benchmark PWM_align_E, TFs", lambda count: partial(run, count), TFS, 1)


def peaks() -> Rows:
    def job_of(name: str, count: int) -> Job:
        return partial(ex.train, name, simulate_peaks(MOTIF, count), start=MOTIF)

    for name in "DAMO", "DNAshapedTFBS_4bit", "Tuned_matrix":
        yield growth(f"{name}, peaks", partial(job_of, name), PEAKS, 200)


def genome() -> Rows:
    with TemporaryDirectory() as folder:

        def job_of(bases: int) -> Job:
            random, path = np.random.default_rng(0), Path(folder, "genome.fa")
            with path.open("wb") as file:
                for number in range(12):
                    letters = np.frombuffer(b"ACGT", np.uint8)[
                        random.integers(4, size=bases // 12, dtype="u1")
                    ]
                    file.write(b">chr%d\n%s\n" % (number, letters.tobytes()))
            return partial(ex.scan_genome, MOTIF, path, Path(folder, "sites.bed"))

        yield growth("Scan from FASTA to BED, bases", job_of, BASES, 12_000)


def stored() -> Rows:
    """Every cell holds a copy of one real summary, beside empty files in place of its parts."""
    methods = array_methods()
    with TemporaryDirectory() as root:

        @cache
        def filled(count: int) -> tuple[ex.Dataset, Path]:
            folder, dataset = Path(root, str(count)), ex.simulate(count, 2000)
            ex.benchmark(dataset, ["8mer_sum"], dataset.columns[:1], folder)
            summary = json.loads(next(folder.glob("results/*.json")).read_bytes())
            summary["_stored"]["parts"] = dict.fromkeys(summary["_stored"]["parts"], 0)
            for job in Study(dataset, Runner(Workspace(folder))).jobs(methods):
                for part in summary["_stored"]["parts"]:
                    (folder / "results" / f"{job.key}.{part}.npz").write_bytes(b"")
                (folder / "results" / f"{job.key}.json").write_text(json.dumps(summary))
            return dataset, folder

        def job_of(step: str, count: int) -> Job:
            dataset, folder = filled(count)
            study = Study(dataset, Runner(Workspace(folder)))
            if step == "Study.scores again":
                study.scores(methods)
            keys = [job.key for job in study.jobs(methods)] if step == "Workspace.verify" else []
            return {
                "Open the workspace": partial(Workspace, folder),
                "Workspace.verify": partial(study.workspace.verify, keys),
                "Study.jobs": partial(study.jobs, methods),
            }.get(step, partial(study.scores, methods))

        for step in (
            "Open the workspace",
            "Study.jobs",
            "Study.scores",
            "Study.scores again",
            "Workspace.verify",
        ):
            yield growth(f"{step}, {len(methods)} algorithms, TFs", partial(job_of, step), 100, 2)


PARTS = {part.__name__: part for part in (reading, probes, tfs, peaks, genome, stored)}


def main(parts: Iterable[str] = ()) -> None:
    known = PARTS | {"every": partial(probes, None)}
    chosen = [known[name] for name in parts if name in known] or list(PARTS.values())
    header = "job (simulated)", "usual: CPU time, memory", "ten times", "growth (target: about 10)"
    print_table(header, (row for part in chosen for row in part()))


if __name__ == "__main__":
    main(sys.argv[1:])
