"""Finds a Chromium. Run as a module, its exit status says whether there is one."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def find_chromium(playwright):
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    downloaded = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, names)), downloaded if Path(downloaded).exists() else None)


if __name__ == "__main__":
    with sync_playwright() as running:
        found = find_chromium(running)
    sys.exit(0 if found else 1)
