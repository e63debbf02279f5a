"""Benchmarks that are killed, run side by side, or run on other threads and in another order."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path
from time import process_time

import pytest
from threadpoolctl import threadpool_limits

import explorer as ex
from explorer.ui.state import State
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace
from explorer.workspace.study import Study, array_methods
from tests.workspace.small_benchmarks import contents, dataset

METHODS = ["PWM_align", "PWM_align_E"]


def forked(function, *arguments):
    """A copy of this process starts at once, with everything imported and compiled."""
    child = multiprocessing.get_context("fork").Process(target=function, args=arguments, daemon=True)
    child.start()
    return child


def exit_code(child):
    child.join(120)
    return child.exitcode


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    ex.benchmark(dataset(), METHODS, workspace=folder)
    assert len(contents(folder)) == 8
    return contents(folder)


def benchmark_until_killed(data, folder, log, cpu_seconds, file_operations):
    """Dies after that much work, or on the brink of that many operations in the workspace."""
    put, operations = Workspace.put, count(1)

    def logged_put(workspace, key, result):
        put(workspace, key, result)
        with log.open("a") as file:
            file.write(f"{key}\n")

    def audit(event, arguments):
        is_in_workspace = event in ("open", "os.rename", "os.mkdir") and str(folder) in str(arguments[0])
        if is_in_workspace and next(operations) == file_operations:
            os.kill(os.getpid(), signal.SIGKILL)

    Workspace.put = logged_put
    sys.addaudithook(audit)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # Which ends a process as abruptly as SIGKILL.
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    ex.benchmark(data, METHODS, workspace=folder)


def test_a_benchmark_killed_at_50_random_moments_keeps_what_had_finished_and_resumes(tmp_path, undisturbed):
    data, moments = dataset(), random.Random(0)
    ex.benchmark(data, METHODS, workspace=tmp_path / "warm")
    started = process_time()
    ex.benchmark(data, METHODS, workspace=tmp_path / "timed")
    seconds, kills, kills_midway, round_number = process_time() - started, 0, 0, 0
    while kills < 50:
        folder, log = tmp_path / f"workspace{round_number}", tmp_path / f"log{round_number}"
        log.touch()
        written = {path: path.stat().st_mtime_ns for path in folder.glob("results/*.json")}
        moment = (moments.uniform(0.001, seconds), 0) if kills % 2 else (0, moments.randint(1, 50))
        code = exit_code(forked(benchmark_until_killed, data, folder, log, *moment))
        assert code in (0, -signal.SIGKILL, -signal.SIGPROF)
        found = contents(folder)
        assert found.items() <= undisturbed.items()
        assert set(log.read_text().split()) <= found.keys()
        assert written == {path: path.stat().st_mtime_ns for path in written}, "It was trained again."
        if code == 0:
            assert found == undisturbed
            round_number += 1
        kills += code != 0
        kills_midway += 0 < len(found) < len(undisturbed)
    ex.benchmark(data, METHODS, workspace=folder)
    assert contents(folder) == undisturbed
    assert kills_midway >= 10


def test_two_processes_fill_one_workspace_and_a_page_sees_it(tmp_path, undisturbed):
    data, folder = dataset(), tmp_path / "shared"

    def fill(methods):
        assert (ex.benchmark(data, methods, workspace=folder)["error"] == "").all()

    children = [forked(fill, METHODS), forked(fill, METHODS[::-1])]
    page = State(data, Runner(Workspace(folder)))
    assert list(map(exit_code, children)) == [0, 0]
    assert contents(folder) == undisturbed
    assert not list(folder.rglob("*.partial"))
    page.refresh()
    assert page.scores()["pearson"].notna().sum() == 8


def train_several(folder, threads):
    # Words, a second motif, a sparse solver, trees, other TFs' arrays, and our own fit.
    methods = array_methods(["8mer_sum", "BEEML-PBM_sec", "Team_D", "Team_C", "Team_E", "Energy_PWM"])
    # BLAS splits a sum between threads only if it has over 10,000 terms.
    study = Study(dataset(probes=10_500), Runner(Workspace(folder), threads))
    jobs = [job for job in study.jobs(methods, ["One"]) if job.run.direction == "A → B"]
    study.runner.submit(jobs if threads == 1 else jobs[::-1]).finish()


def test_results_depend_neither_on_threads_nor_on_the_order_of_jobs(tmp_path):
    with threadpool_limits(1):
        train_several(tmp_path / "one", 1)
    code = "import sys, tests.workspace.test_processes as here; here.train_several(sys.argv[1], 4)"
    environment = os.environ | dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "4")
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", code, tmp_path / "four"], cwd=root, env=environment, check=True)
    assert len(contents(tmp_path / "one")) == 6
    assert contents(tmp_path / "one") == contents(tmp_path / "four")


EXITS_WHILE_JOBS_RUN = """
import sys, threading, numpy as np
from explorer.core.monitor import checkpoint
from explorer.workspace.runner import Runner
from explorer.workspace.store import Workspace

class Endless:
    key = label = "endless"
    def compute(self):
        started.set()
        try:
            while True:
                checkpoint()
                np.linalg.svd(np.ones((200, 200)))
        finally:
            print("stopped at a checkpoint")

started = threading.Event()
Runner(Workspace(sys.argv[1])).submit([Endless()])
started.wait()
"""


def test_python_exits_cleanly_while_a_job_runs(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", EXITS_WHILE_JOBS_RUN, tmp_path], capture_output=True, text=True, timeout=120
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "stopped at a checkpoint\n", "")
