import pytest

from tests.browser import App, chromium_path, launched_browser


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Needs Chromium on the PATH.")
    with launched_browser() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. No visit may ask anything of another host, or raise in the page."""
    visitors = []

    def open_app(address, **size):
        visitors.append(App(browser, address, **size))
        return visitors[-1]

    yield open_app
    for app in visitors:
        app.close()
    problems = [problem for app in visitors for problem in (*app.outside, *app.errors)]
    assert not problems, problems[0]
