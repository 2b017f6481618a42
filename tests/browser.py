"""A page in the Chromium that is on the PATH."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000  # Milliseconds. It only ends a wait that would never end.


@contextmanager
def browser_page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "This test needs Chromium. On Debian: sudo apt install chromium"
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Root cannot have the sandbox.
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not is_root)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(PATIENCE)
        yield page
        browser.close()
