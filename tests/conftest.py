import os
from collections import Counter

import matplotlib
import pytest
from hypothesis import settings
from jupyter_lab import WINDOW, chromium, find_chromium, serve

# Two processes share the cores, and XGBoost's threads spin while they wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
matplotlib.use("agg")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")
    # Files are handed out in this order, so that no process is left alone with a long one.
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    items.sort(key=lambda item: (item.path.stem != "test_hub", -slow[item.path], item.path))


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        reason = "No Chromium on PATH: install it, or set CHROMIUM to a Chrome program."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One `xgbteach lab` for each process, since it takes seconds to start."""
    with serve(tmp_path_factory.mktemp("jupyter")) as started:
        yield started


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport=WINDOW, has_touch=True)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="module")
def tab(browser):
    """A page that the tests of one file share, so that JupyterLab loads once."""
    return browser.new_page(viewport=WINDOW, has_touch=True)


@pytest.fixture
def offline(page):
    """A page that must make no request beyond its own file, and log no error."""
    faults = []
    page.context.set_offline(True)
    page.on(
        "request",
        lambda r: (
            r.url.startswith(("data:", "blob:"))
            or r.is_navigation_request()
            or faults.append(r.url)
        ),
    )
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    assert faults == []
