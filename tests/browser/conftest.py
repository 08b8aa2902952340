import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import Site

CHROMIUM = os.environ.get("FIGURA_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """For a module at a time: Playwright's event loop must not outlive its tests."""
    if CHROMIUM is None:
        pytest.skip("No Chromium is installed. Install it, or name it in FIGURA_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    """A fresh site with a real worker. Nobody has used its set-up link yet."""
    with Site(tmp_path_factory.mktemp("home")).start("--workers", "1") as site:
        yield site
        assert "Traceback" not in site.log


@pytest.fixture(scope="module")
def admin(served):
    return served.admin()


@pytest.fixture
def open_page(browser, served):
    """Opens a browser of its own, signed in as a `Person` if one is given."""
    contexts, faults = [], []

    def open_page(person=None, path=None, **options):
        context = browser.new_context(base_url=served.url, **options)
        contexts.append(context)
        cookies = person.http.cookies.items() if person else []
        context.add_cookies([{"name": k, "value": v, "url": served.url} for k, v in cookies])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(served.url) or faults.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
