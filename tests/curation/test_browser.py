"""The demo, served by `hyperstruck up`, in Chromium."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.steps import episode, web


def hold(demo, firm):
    demo.agent.observe(episode(web({"city": "Leeds"}, firm), run_id=firm))
    demo.agent.wait_for(firm, 60)


def open_claim(page, name):
    page.goto("/queue/")
    page.get_by_role("link", name=name).click()
    expect(page).to_have_url(re.compile(r"/queue/[\w-]+/"))


def test_a_curator_releases_and_rejects_by_keyboard_and_the_agent_sees_the_result(demo, sign_in):
    page = sign_in()
    page.evaluate("window.neverReloaded = true")
    expect(page.locator("mark")).to_have_text("export_limit: 250")
    expect(page.get_by_role("article")).to_contain_text("Anyone could write this")
    page.keyboard.press("j")
    expect(page.get_by_role("heading", name="Ashgrove Freight: credit limit")).to_be_focused()

    page.get_by_label("Note").press_sequentially("rx checked")  # typing is not deciding
    page.get_by_label("Note").blur()
    page.keyboard.press("r")
    expect(page.get_by_role("status")).to_have_text("Released “credit limit” for Ashgrove Freight.")
    expect(page.get_by_role("heading", name="Kelmere Packaging")).to_be_focused()
    released_at = page.url
    page.keyboard.press("x")
    expect(page.get_by_role("status")).to_contain_text("Rejected")
    assert (page.evaluate("window.neverReloaded"), page.url != released_at, "decide" in page.url) == (True, True, False)

    goal = {"agent_name": "accounts-payable", "run_id": "next", "goal": "Pay Ashgrove Freight"}
    assert "credit limit: $75,000" in demo.agent.ask("/resolve", goal)["injected_facts_text"]


def test_deciding_works_without_javascript(demo, sign_in):
    hold(demo, "Plain Forms")
    page = sign_in(java_script_enabled=False)
    open_claim(page, "Plain Forms")
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_role("status")).to_have_text("Released “city” for Plain Forms.")


def test_the_second_of_two_tabs_is_told_and_a_lost_connection_raises_a_banner(demo, sign_in):
    hold(demo, "Two Tabs")
    first, second = sign_in(), sign_in()
    for page in (first, second):
        open_claim(page, "Two Tabs")
    first.get_by_role("button", name="Reject").click()
    expect(first.get_by_role("status")).to_contain_text("Rejected")
    second.context.set_offline(True)
    second.get_by_role("button", name="Release").click()
    expect(second.get_by_role("alert")).to_contain_text("did not answer")
    second.context.set_offline(False)
    second.get_by_role("button", name="Release").click()
    expect(second.get_by_role("alert").last).to_contain_text("has already rejected")


def test_the_keys_can_be_turned_off(sign_in):
    page = sign_in()
    page.keyboard.press("?")
    page.get_by_label("Turn these keys off").check()
    page.goto("/queue/")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.keyboard.press("x")
    page.get_by_role("link", name="Entities").click()
    assert not any("decide" in url for url in requests)


def test_the_dossier_shows_every_version_and_leads_to_its_evidence(sign_in):
    page = sign_in()
    page.goto("/entities/?q=harlow")
    page.get_by_role("link", name="Harlow Freight").click()
    expect(page.locator(".line", has_text="Notes")).to_contain_text("Hidden from the agent")
    expect(page.locator(".line", has_text="Site contact")).to_contain_text("Also on record")
    page.locator("li", has_text="Ends 8765").get_by_role("link", name="Evidence").click()
    expect(page.locator("mark")).to_contain_text("8765")
    assert "90218765" not in page.content()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 320), ("dark", 320)])
def test_every_page_passes_axe_and_fits_its_width(sign_in, scheme, width):
    page = sign_in(color_scheme=scheme, viewport={"width": width, "height": 800})

    def check():
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    check()
    open_claim(page, "Harlow Freight")
    check()
    for link in ("Open the dossier", "Evidence", "Entities", "Help"):
        page.get_by_role("link", name=link, exact=True).first.click()
        page.wait_for_load_state()
        check()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    check()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_the_api_reference_is_linked_from_help_passes_axe_and_logs_nothing(sign_in, scheme, width):
    page, logged = sign_in(color_scheme=scheme, viewport={"width": width, "height": 800}), []
    page.goto("/help/")
    page.on("console", lambda message: logged.append(message.text))
    page.get_by_role("link", name="API reference").click()
    page.locator("#route-list_claims").get_by_role("link", name="ClaimPage").click()
    expect(page.get_by_role("heading", name="ClaimPage")).to_be_in_viewport()
    assert (page.evaluate("document.documentElement.scrollWidth"), logged) == (width, [])
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
