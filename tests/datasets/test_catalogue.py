import hashlib
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

import explorer as ex
from explorer.cli import main
from explorer.core.errors import CancelledError
from explorer.core.folders import cache_folder
from explorer.core.monitor import cancelled_by
from explorer.datasets.catalogue import CATALOGUE, PublicFile, cached_folder, fetch

CONTENT = {"dream5/a.txt": b"first" * 50_000, "dream5/b.txt": b"second" * 50_000}
TOTAL = sum(map(len, CONTENT.values()))


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = CONTENT[self.path[1:]]
        fault = self.server.fault if self.path.endswith("b.txt") else ""
        self.send_response(404 if fault == "missing" else 200)
        if fault != "silently cut":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if "cut" in fault else body[::-1] if fault == "corrupt" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server, and a catalogue whose every address for dream5 is on it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.fault, server.address = [], "", f"http://127.0.0.1:{server.server_port}"
        files = tuple(
            PublicFile(path, len(body), hashlib.sha256(body).hexdigest(), f"{server.address}/{path}")
            for path, body in CONTENT.items()
        )
        monkeypatch.setitem(CATALOGUE, "dream5", replace(CATALOGUE["dream5"], files=files))
        monkeypatch.setenv("TF_EXPLORER_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("TF_EXPLORER_MIRROR", raising=False)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_reports_progress_and_happens_once(mirror, tmp_path):
    steps = []
    assert cached_folder("dream5") is None
    folder = fetch("DREAM5", lambda *step: steps.append(step))
    assert folder == cached_folder("dream5") == fetch("dream5") == tmp_path / "data" / "dream5"
    assert {f"dream5/{path.name}": path.read_bytes() for path in folder.iterdir()} == CONTENT
    assert len(mirror.asked) == 2
    assert steps == sorted(steps) and steps[-1] == (TOTAL, TOTAL) and len(set(steps)) > 4


@pytest.mark.parametrize("fault", ["cut", "silently cut", "corrupt", "missing"])
def test_a_bad_download_leaves_nothing_and_the_next_one_resumes(mirror, tmp_path, fault):
    mirror.fault = fault
    with pytest.raises(ex.InputError, match=r"b\.txt.*again"):
        fetch("dream5")
    assert [path.name for path in (tmp_path / "data/dream5").iterdir()] == ["a.txt"]
    assert cached_folder("dream5") is None
    mirror.fault = ""
    assert (fetch("dream5") / "b.txt").read_bytes() == CONTENT["dream5/b.txt"]
    assert mirror.asked.count("/dream5/a.txt") == 1


def test_a_file_damaged_later_is_not_trusted_and_is_fetched_again(mirror):
    path = fetch("dream5") / "a.txt"
    path.write_bytes(CONTENT["dream5/a.txt"][::-1])
    assert cached_folder("dream5") is None
    assert ex.open_dataset().simulated
    fetch("dream5")
    assert path.read_bytes() == CONTENT["dream5/a.txt"]


def test_cancelling_stops_within_a_file(mirror, tmp_path):
    stop = Event()
    with cancelled_by(stop), pytest.raises(CancelledError):
        fetch("dream5", lambda *_: stop.set())
    assert not list((tmp_path / "data/dream5").iterdir())


def test_the_own_cache_takes_what_the_data_folder_cannot(mirror, tmp_path):
    (tmp_path / "data").write_text("no folder can be made here")
    assert fetch("dream5") == cached_folder("dream5") == cache_folder() / "data" / "dream5"


def test_the_command_uses_the_mirror_and_shows_the_credit(mirror, monkeypatch, capsys):
    public = CATALOGUE["dream5"]
    files = tuple(replace(file, url=f"{mirror.address}/not-this") for file in public.files)
    monkeypatch.setitem(CATALOGUE, "dream5", replace(public, files=files))
    monkeypatch.setenv("TF_EXPLORER_MIRROR", f"{mirror.address}/")
    for arguments, expected in ((["dream5"], "Credit: Weirauch et al. 2013"), ([], "0.55 MB, downloaded")):
        with pytest.raises(SystemExit, match="0"):
            main(["fetch", *arguments])
        assert expected in capsys.readouterr().out
    with pytest.raises(SystemExit, match="1"):
        main(["fetch", "dream6"])
    assert "Choose from: dream5" in capsys.readouterr().err


def test_the_catalogue_describes_every_real_public_file(real_data, monkeypatch):
    monkeypatch.setenv("TF_EXPLORER_DATA", str(public := real_data / "public"))
    listed = {public / file.path for entry in CATALOGUE.values() for file in entry.files}
    assert listed == set(public.glob("*/*"))
    assert all(cached_folder(name) == public / name for name in CATALOGUE)
