import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real arrays, peaks and the original programs' outputs."""
    if not SHARED_DATA.is_dir():
        pytest.skip("Needs the real data in ../shared/data.")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """No test touches the user's own workspace or cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TF_EXPLORER_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr}"
    return report
