import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The public data folder. Tests that need it skip without it."""
    root = Path(__file__).parents[1]
    for folder in (os.environ.get("NAMEDROP_DATA"), root / "data", root.parent / "shared" / "data"):
        if folder and (Path(folder) / "wnut17").is_dir():
            return Path(folder)
    pytest.skip("the public data is not here")


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test in its thread can start an event loop."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A tab in real Chromium. An error that a script leaves uncaught fails the test."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        errors = []
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors
