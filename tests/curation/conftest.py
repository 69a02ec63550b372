"""The demo, served by `hyperstruck up`, in Chromium. Every browser test shares it, so each brings its own things."""

import re

import pytest
from playwright.sync_api import expect

from bench.installation import Client, Installation
from tests.browser import launched


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("demo"), settings={"HYPERSTRUCK_WEBHOOK_HOSTS": "127.0.0.1"})
    with installation.up("--demo") as (_, printed):
        installation.password = re.search(r"Password: (\S+)", printed)[1]
        installation.agent = Client(installation.port, re.search(r"hsk_\w+", printed)[0], "accounts-payable")
        installation.sessions = {}
        yield installation


@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def visit(demo, browser):
    """Opens a tab in which nobody is signed in. A script error, or anything that the CSP blocks, fails the test."""
    complaints = []

    def tab(**options):
        page = browser.new_context(base_url=f"http://127.0.0.1:{demo.port}", **options).new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
        return page

    expect.set_options(timeout=15_000)
    yield tab
    for context in browser.contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def sign_in(demo, visit):
    """As the demo's owner, unless told. Sign-ins are throttled, so only a `fresh` session is made anew."""

    def signed_in(email="demo@example.com", password=None, *, fresh=False, **options):
        page = visit(storage_state=None if fresh else demo.sessions.get(email), **options)
        page.goto("/")
        if "/accounts/login/" in page.url:
            page.get_by_label("Email").fill(email)
            page.get_by_label("Password").fill(password or demo.password)
            page.get_by_role("button", name="Sign in", exact=True).click()
            expect(page.get_by_role("navigation", name="Main")).to_be_visible()
            demo.sessions[email] = page.context.storage_state()
        return page

    return signed_in
