"""A real scheduler and real worker processes, all on loopback. The tests share them, and end them in turn."""

import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass, replace
from time import monotonic, sleep

import psutil
import pytest
from distributed import Client

import explorer as ex
from explorer.core.folders import cache_folder
from explorer.workspace import cluster as cluster_module
from explorer.workspace import remote
from explorer.workspace.cluster import open_runner
from explorer.workspace.remote import ClusterError, Parcel
from explorer.workspace.runner import Batch
from explorer.workspace.store import Workspace
from explorer.workspace.study import Study
from tests.workspace.small_benchmarks import arrays, command, contents, dataset

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition):
    deadline = monotonic() + 120
    while not (value := condition()):
        assert monotonic() < deadline
        sleep(0.05)
    return value


@dataclass
class Cluster:
    address: str
    client: Client
    scheduler: subprocess.Popen
    workers: dict[int, subprocess.Popen]

    def tasks(self):
        return self.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        with (home / "log").open("a") as log:
            line = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            environment = os.environ | {"XDG_CACHE_HOME": str(home), "TF_EXPLORER_WORKSPACE": str(home)}
            processes.append(subprocess.Popen(line, cwd=home, env=environment, stdout=log, stderr=log))
        return processes[-1]

    try:
        scheduler, card = start("scheduler", "--port", "0", "--scheduler-file", "card"), home / "card"
        until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address, set_as_default=False, timeout=10) as client:
            client.wait_for_workers(2, timeout=120)
            sockets = (
                each for process in processes for each in psutil.Process(process.pid).net_connections()
            )
            assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
            yield Cluster(address, client, scheduler, {worker.pid: worker for worker in workers})
    finally:
        for process in processes:
            process.kill()
            process.wait()


def held_up(gate, log):
    """An algorithm that workers cannot import, as in a notebook. It logs its process and awaits `gate`."""

    class HeldUp(ex.ArrayAlgorithm):
        about = ex.About("HeldUp", seconds=100)

        def fit(self, array):
            with log.open("a") as file:
                file.write(f"{os.getpid()}\n")
            while not gate.exists():
                sleep(0.02)
            return ex.train("PWM_align", array)

    log.touch()
    return HeldUp()


def test_the_command_gives_a_local_run_s_results_with_no_files_to_read(
    cluster, tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    ex.write_arrays(arrays(3), table := tmp_path / "arrays.tsv")
    options = table, "--algorithms", "8mer_sum,PWM_align_E,Team_E", "--workspace"
    local = command(capsys, *options, tmp_path / "local")
    packed, pack, submit = [], Parcel.pack, cluster_module.ClusterRunner.submit

    def submit_without_files(runner, jobs):
        for job in jobs:
            for ref in job.arrays:
                ref.load()
        table.unlink()
        shutil.rmtree(cache_folder())
        return submit(runner, jobs)

    monkeypatch.setattr(cluster_module.ClusterRunner, "submit", submit_without_files)
    monkeypatch.setattr(Parcel, "pack", lambda array: packed.append(array.name) or pack(array))
    printed = command(capsys, *options, tmp_path / "remote", "--scheduler", cluster.address)
    assert len(contents(tmp_path / "local")) == 18
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")
    assert printed.out.splitlines()[0] == local.out.splitlines()[0]
    assert sorted(packed) == sorted(array.name for array in arrays(3))


def test_arrays_are_released_as_the_run_goes_and_shared_work_is_not_repeated(cluster, tmp_path):
    log = tmp_path / "log"

    def spy(name):
        class Spy(ex.ArrayAlgorithm):
            about = ex.About(name)

            def fit(self, array):
                from distributed import get_worker

                held = sum(key.startswith("Parcel") for key in list(get_worker().data))
                is_first = array.memo.get("first", lambda: name) == name
                with log.open("a") as file:
                    file.write(json.dumps([os.getpid(), array.name, is_first, held]) + "\n")
                raise ex.FitError("Only looking.")

        return Spy()

    many = [replace(array, tf=f"TF{number}") for number in range(40) for array in arrays(1, 200)]
    scores = ex.benchmark(ex.Dataset.of(many), map(spy, "abc"), workspace=tmp_path, scheduler=cluster.address)
    assert scores["error"].tolist() == ["Only looking."] * 240
    fits = [json.loads(line) for line in log.read_text().splitlines()]
    assert {pid for pid, *_ in fits} == set(cluster.workers)
    assert 0 < max(held for *_, held in fits) <= 12
    shared_work = [(pid, name) for pid, name, is_first, _ in fits if is_first]
    assert len(many) <= len(shared_work) < 1.5 * len(many)

    def arrays_alive():
        gc.collect()
        return sum(type(each).__name__ == "PBMArray" for each in gc.get_objects())

    until(lambda: not cluster.tasks() and not any(cluster.client.run(arrays_alive).values()))


def test_ctrl_c_keeps_what_had_finished_and_leaves_nothing_on_the_cluster(cluster, tmp_path, monkeypatch):
    gate, log, wait = tmp_path / "gate", tmp_path / "log", Batch.wait

    def interrupted(batch, timeout):
        if log.read_text() and batch.remaining < batch.total:
            signal.raise_signal(signal.SIGINT)
        return wait(batch, timeout)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Batch, "wait", interrupted)
        methods = ["PWM_align", held_up(gate, log)]
        ex.benchmark(dataset(), methods, workspace=tmp_path, scheduler=cluster.address)
    gate.touch()
    assert 1 <= len(contents(tmp_path)) <= 4
    until(lambda: not cluster.tasks())


def test_workers_of_another_version_are_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "_versions", lambda: ("99.0", 1, 1))
    with pytest.raises(ClusterError, match=r"another version of TF Explorer .* \(99.0\)"):
        ex.benchmark(dataset(), ["PWM_align"], workspace=tmp_path, scheduler=cluster.address)
    assert not contents(tmp_path)


def test_a_worker_that_is_killed_in_a_fit_costs_no_result(cluster, tmp_path):
    gate, log = tmp_path / "gate", tmp_path / "log"
    methods = [ex.make_algorithm("8mer_sum"), held_up(gate, log)]
    with open_runner(Workspace(tmp_path / "remote"), cluster.address) as runner:
        batch = runner.submit(Study(dataset(3), runner).jobs(methods))
        cluster.workers.pop(int(until(lambda: log.read_text().split())[0])).kill()
        gate.touch()
        batch.finish()
    ex.benchmark(dataset(3), methods, workspace=tmp_path / "local")
    assert len(contents(tmp_path / "local")) == 12
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")


def test_a_run_waits_for_workers_and_stops_if_the_scheduler_dies(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 2)
    for worker in cluster.workers.values():
        worker.kill()
    until(lambda: not cluster.client.nthreads())
    cluster.client.close()
    told = []
    with open_runner(Workspace(tmp_path), cluster.address, told.append) as runner:
        batch = runner.submit(Study(dataset(), runner).jobs([ex.make_algorithm("8mer_sum")]))
        assert "no workers" in until(lambda: told)[0]
        cluster.scheduler.kill()
        with pytest.raises(ClusterError, match="Check that the scheduler runs"):
            batch.finish()


def test_no_scheduler_no_address_and_no_dask_are_each_told(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as opened_and_closed:
        address = f"tcp://127.0.0.1:{opened_and_closed.getsockname()[1]}"

    def refusal(scheduler):
        return command(capsys, "simulated", "--workspace", tmp_path, "--scheduler", scheduler, status=1).err

    assert f"No Dask scheduler answers at {address}" in refusal(address)
    assert "Write it as tcp://HOST:PORT" in refusal("")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install 'tf-explorer[dask]'" in refusal(address)
