import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from stub_model import StubModel

from namedrop import recognizer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_PATIENCE = 60_000
"""The milliseconds that a browser test waits for a condition. Only a failing test waits so long."""

_ON_SHIPPED_WEIGHTS = (
    "catalog/wikidata",
    "models/cascade",
    "models/decision",
    "models/neural",
    "models/test_shipped_model.py",
    "recipe",
    "test_cases.py",
    "test_docs.py",
    "test_imports.py",
    "training/neural",
)
"""The files and folders of tests in which the default model is the real one."""

_open_real_model = recognizer._open_model


def _open_stub_for_default(source):
    return StubModel() if source == "default" else _open_real_model(source)


@pytest.fixture(scope="module", autouse=True)
def default_model(request):
    """Make the stub the default model, so that retraining breaks no test of logic.

    Its scope is the module, so that a module's own fixtures get the stub too.
    """
    tests = Path(__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        if not any(request.path.is_relative_to(tests / path) for path in _ON_SHIPPED_WEIGHTS):
            patch.setattr(recognizer, "_open_model", _open_stub_for_default)
        yield


@pytest.fixture
def shipped_model(monkeypatch):
    """Give the shipped weights to the recognizers that one test makes.

    A new process always loads those weights, unless it is forked. So a test that compares another process's results
    with its own needs this.
    """
    monkeypatch.setattr(recognizer, "_open_model", _open_real_model)


@pytest.fixture(scope="session")
def data():
    """The public data folder. Tests that need it skip without it."""
    root = Path(__file__).parents[1]
    for folder in (os.environ.get("NAMEDROP_DATA"), root / "data", root.parent / "shared" / "data"):
        if folder and (Path(folder) / "wnut17").is_dir():
            return Path(folder)
    pytest.skip("the public data is not here")


def _program(*names):
    """Find a browser on the path, or skip the test."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


def _chromium(playwright):
    program = _program("chromium", "chromium-browser", "google-chrome")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    return playwright.chromium.launch(executable_path=program, args=flags)


def _firefox(playwright):
    """Start an ordinary Firefox, which Playwright drives over WebDriver BiDi if their versions suit each other."""
    from playwright.sync_api import Error

    program = _program("firefox-esr", "firefox")
    offline = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
    try:
        firefox = playwright.firefox.launch(channel="moz-firefox", executable_path=program, firefox_user_prefs=offline)
        firefox.new_context().close()
    except Error as error:
        pytest.skip(f"this Playwright cannot drive this Firefox: {error.message.splitlines()[0]}")
    return firefox


@pytest.fixture(scope="module", params=[_chromium, _firefox], ids=["chromium", "firefox"])
def browser(request):
    """For one module only: while Playwright runs, no other test in its thread can start an event loop."""
    sync_api = pytest.importorskip("playwright.sync_api")
    sync_api.expect.set_options(timeout=_PATIENCE)
    with sync_api.sync_playwright() as playwright:
        yield request.param(playwright)


@contextmanager
def _tab(browser, **options):
    """Open a tab. An error that a script leaves uncaught fails the test."""
    with browser.new_context(**options) as context:
        context.set_default_timeout(_PATIENCE)
        errors = []
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors


@pytest.fixture
def page(browser):
    with _tab(browser, viewport={"width": 1280, "height": 900}) as tab:
        yield tab


@pytest.fixture
def chromium_only(browser):
    """For what Playwright cannot do in Firefox: tap, double-click, download, and choose a paper size."""
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright can do this only in Chromium")


@pytest.fixture
def phone(browser, chromium_only):
    """A tab on a touch screen that is 360 px wide."""
    with _tab(browser, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True) as tab:
        yield tab
