"""What every Chromium test uses."""

from contextlib import contextmanager

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.chromium import find_chromium

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_RULES = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
# What a theme or a width can change. The rest are checked once.
_OF_LOOKS = _RULES | {"runOnly": ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable"]}
_AXE = Axe().axe_script
_MOST_TABS = 150


@contextmanager
def launched():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(playwright), args=_QUIET)


def check_access(page):
    """axe finds nothing, and nothing overflows: light on a desktop, and dark on the narrowest phone."""
    page.wait_for_load_state()
    page.evaluate(_AXE)
    for scheme, width, rules in (("dark", 320, _OF_LOOKS), ("light", 1280, _RULES)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        results = AxeResults(page.evaluate("rules => axe.run(rules)", rules))
        assert results.violations_count == 0, f"{page.url} {scheme}\n{results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url


def tab_to(page, control):
    """Reaches a control with the Tab key alone."""
    control.wait_for()
    for _ in range(_MOST_TABS):
        if control.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def press(page, control, key="Enter"):
    tab_to(page, control)
    page.keyboard.press(key)


def type_in(page, control, text):
    tab_to(page, control)
    page.keyboard.type(text)
