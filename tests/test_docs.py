"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import explorer as ex

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_python_examples_run(page, real_data, tmp_path):
    (tmp_path / "examples.py").write_text("\n".join(examples(page)))
    folders = {
        "TF_EXPLORER_DATA": str(real_data / "public"),
        "TF_EXPLORER_WORKSPACE": str(tmp_path / "results"),
    }
    run = subprocess.run(
        [sys.executable, "examples.py"],
        cwd=tmp_path,
        env=os.environ | folders,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_exists_and_is_in_the_reference():
    reference = (ROOT / "docs" / "api.md").read_text()
    assert all(getattr(ex, name).__doc__ for name in ex.__all__)
    assert [name for name in ex.__all__ if not re.search(rf"`{name}\b", reference)] == []


def test_every_algorithm_is_in_the_manual():
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("algorithms.md", "in-vivo.md"))
    table = ex.algorithms().query("""fidelity != "the user's own" """)
    assert [name for name in table.index if name not in manual] == []
