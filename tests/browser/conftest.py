import shutil

import pytest
from playwright.sync_api import Locator, expect, sync_playwright

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MS = 60_000


# Playwright's event loop makes Django refuse queries, so it must not outlive these tests.
@pytest.fixture(scope="module")
def chromium():
    # The first is the same engine without the browser's own windows, and takes far less CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


def _once_loaded(act):
    def acting(locator, *arguments, **options):
        locator.first.wait_for(state="attached")
        locator.page.wait_for_load_state("domcontentloaded")
        return act(locator, *arguments, **options)

    return acting


@pytest.fixture
def human_pace(monkeypatch):
    """Playwright acts as soon as an element is drawn, which can be before its script has run."""
    for name in ("check", "click", "fill", "hover", "press", "select_option", "set_input_files"):
        monkeypatch.setattr(Locator, name, _once_loaded(getattr(Locator, name)))


def _press_once_loaded(tab):
    press = tab.keyboard.press

    def pressing(key, **options):
        tab.wait_for_load_state("domcontentloaded")
        press(key, **options)

    tab.keyboard.press = pressing


@pytest.fixture
def new_tab(chromium, human_pace):
    """Each tab is another person's browser. A script error or a CSP violation fails the test."""
    contexts, complaints = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    def open_tab(**options):
        contexts.append(chromium.new_context(**options))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(PATIENCE_MS)
        _press_once_loaded(tab)
        tab.on("pageerror", complaints.append)
        tab.on("console", note)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert complaints == []
