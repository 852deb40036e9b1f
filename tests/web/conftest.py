import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if program is None and not os.environ.get("REQUIRE_BROWSER"):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        environment = {**os.environ, "HOME": str(tmp_path_factory.mktemp("browser"))}
        yield playwright.chromium.launch(executable_path=program, env=environment)


@pytest.fixture
def page(browser, dashboard):
    """No test may raise an error in a script, break the policy, or load anything from elsewhere."""
    context = browser.new_context(base_url=dashboard, permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(dashboard) or faults.append(request.url))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert faults == []
