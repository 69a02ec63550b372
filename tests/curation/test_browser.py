"""A curator's and a steward's work on the demo, in Chromium. The tests run in order, since they empty its queues."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from bench.installation import PASSWORD
from tests.browser import check_access, press, type_in
from tests.steps import episode, web

CURATOR, STEWARD = "curator@example.com", "steward@example.com"
_HIRE = f"""
from guardian.shortcuts import assign_perm
from hyperstruck.models import Role, Space
from hyperstruck.organizations import add_member, administering, find_organization
from hyperstruck.scope import scoped
org = find_organization("Demo")
for email in {CURATOR, STEWARD}:
    steward = add_member(organization=org, email=email, password="{PASSWORD}", role=Role.CURATOR)
with scoped(administering(org.id)):
    assign_perm("steward_space", steward.user, Space.objects.get(name="General"))
"""
_OURS = re.compile(r"/(|help/|(queue|entities|evidence|attributes|sources|runs|recall)/.*)")


@pytest.fixture(scope="module", autouse=True)
def staff(demo):
    demo.run("shell", "--no-imports", "-c", _HIRE).check_returncode()


def told(demo, goal):
    asked = {"agent_name": "accounts-payable", "run_id": "next", "goal": goal}
    return demo.agent.ask("/resolve", asked)["injected_facts_text"]


def link(page, name):
    return page.get_by_role("link", name=name).first


def button(page, name):
    return page.get_by_role("main").get_by_role("button", name=name).first


def go(page, *names):
    for name in names:
        with page.expect_event("load"):
            press(page, link(page, name))


def decide(page, key, announced):
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text(announced)


def hold(demo, firm):
    demo.agent.observe(episode(web({"city": "Leeds"}, firm), run_id=firm))
    demo.agent.wait_for(firm, 60)


def open_claim(page, name):
    page.goto("/queue/")
    link(page, name).click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def test_the_demo_has_something_in_every_queue(sign_in):
    expect(sign_in().get_by_role("region", name="accounts-payable").get_by_role("listitem")).to_have_count(7)


def test_every_page_passes_axe_in_both_themes_and_fits_a_phone(sign_in):
    page, seen = sign_in(fresh=True), set()
    page.goto("/entities/?q=harlow")
    dossier = link(page, "Harlow Freight").get_attribute("href")
    waiting = ["/", dossier, "/recall/?goal=Harlow+Freight+and+Kelmere+Packaging"]
    while waiting:
        url = waiting.pop(0)
        kind = re.sub(r"[\w-]{36}", "*", url.split("?")[0])
        if kind not in seen and _OURS.fullmatch(kind):
            seen.add(kind)
            page.goto(url)
            # A queue's first page is its first item's, but for the phone's list, which is the same in each.
            if not page.locator(".unchosen").count() or kind == "/queue/":
                check_access(page)
            waiting += page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    assert len(seen) > 30
    for url in (f"{dossier}?as_of={datetime.now(UTC):%Y-%m-%d}", "/recall/?goal=", "/nowhere/"):
        page.goto(url)
        check_access(page)


def test_signing_in_passes_axe(visit, sign_in):
    stranger, member = visit(), sign_in()
    for page, url in ((stranger, "/accounts/login/"), (member, "/accounts/password/")):
        page.goto(url)
        check_access(page)


def test_a_curator_empties_the_queues_by_keyboard_and_the_agent_sees_the_result(demo, sign_in):
    page = sign_in(CURATOR, PASSWORD)
    go(page, "claims to release or reject")
    page.evaluate("window.neverReloaded = true")
    expect(page.locator("mark")).to_have_text("export_limit: 250")
    page.keyboard.press("j")
    expect(page.get_by_role("heading", name="Ashgrove Freight: credit limit")).to_be_focused()
    type_in(page, page.get_by_label("Note"), "rx checked")  # typing is not deciding
    page.keyboard.press("Shift+Tab")
    decide(page, "r", "Released “credit limit” for Ashgrove Freight.")
    expect(page.get_by_role("heading", name="Kelmere Packaging")).to_be_focused()
    check_access(page)
    kelmere = page.url
    decide(page, "x", "Rejected")
    assert page.url != kelmere
    decide(page, "u", "Undid")
    assert (page.evaluate("window.neverReloaded"), page.url) == (True, kelmere)

    go(page, "Reject them together")
    press(page, button(page, "Reject 3 claims"))
    expect(page.get_by_role("status")).to_contain_text("Rejected 3 claims.")
    for box in page.get_by_role("checkbox").all():
        press(page, box, "Space")
    press(page, button(page, "Reject selected"))
    press(page, button(page, "Reject 2 claims"))
    expect(page.get_by_role("heading", name="All decided")).to_be_visible()
    for queue, key, announced in (
        ("Conflicting", "2", "“7 am to 11 am” stands"),
        ("Unfiled", "1", "Filed “contact for billing”"),
        ("Splits", "1", "by source"),
        ("Look-alikes", "b", "apart"),
    ):
        go(page, queue)
        decide(page, key, announced)
    assert all(words in told(demo, "Ashgrove Freight") for words in ("credit limit: $75,000", "window: 7 am to 11 am"))


def test_a_curator_works_on_a_dossier_by_keyboard(demo, sign_in):
    page = sign_in(CURATOR, PASSWORD)
    go(page, "Entities")
    page.keyboard.press("/")
    page.keyboard.type("frieg")
    expect(page).to_have_url(re.compile("q=frieg$"))
    expect(page.get_by_role("row")).to_have_count(2)  # as it is typed, with no Enter
    expect(page.get_by_label("Name or id")).to_be_focused()
    go(page, "Ashgrove Frieght", "Names and merges")
    type_in(page, page.get_by_label("Name or id"), "ashgrove fre")
    expect(page).to_have_url(re.compile("fre$"))
    go(page, "Compare with Ashgrove Freight")
    check_access(page)
    press(page, page.get_by_label("Ashgrove Frieght", exact=True), "ArrowDown")
    press(page, button(page, "Merge"))
    expect(page.get_by_role("status")).to_contain_text("Merged Ashgrove Frieght into Ashgrove Freight.")

    go(page, "Correct export limit")
    press(page, page.get_by_label("It was wrong"), "Space")
    press(page, button(page, "Correct"))
    expect(page.get_by_role("alert")).to_be_focused()
    check_access(page)
    type_in(page, page.get_by_role("textbox", name="The right value"), "120\n")
    expect(page.locator(".line", has_text="Export limit")).to_contain_text("It was wrong")
    with page.expect_download() as exported:
        press(page, button(page, "Export CSV"))
    assert '"120","in_use"' in exported.value.path().read_text()
    go(page, "Names and merges", "Split off")
    check_access(page)
    press(page, button(page, "Split"))
    expect(page.get_by_role("heading", name="Ashgrove Frieght")).to_be_visible()

    go(page, "Attributes", "Export limit")
    press(page, page.get_by_label("No guard"), "ArrowUp")
    press(page, button(page, "Save"))
    expect(page.get_by_role("heading", name="Protected")).to_be_visible()
    go(page, "Recall")
    type_in(page, page.get_by_label("The agent’s goal"), "Ashgrove Freight")
    press(page, button(page, "Show what"))
    expect(page.locator("#told")).to_contain_text(f"export limit: 120 ({CURATOR}")


def test_a_steward_confirms_a_route_and_approves_a_change_by_keyboard_without_javascript(demo, sign_in):
    page = sign_in(STEWARD, PASSWORD, fresh=True, java_script_enabled=False)
    go(page, "protected change to approve")
    press(page, button(page, "3 Dock Road"))
    expect(page.get_by_role("status")).to_contain_text("stands as “delivery address”")
    go(page, "Payment routes", "Check Ends 8765")
    assert "90218765" not in page.content()
    press(page, page.get_by_label("03 5550 0142"), "Space")
    type_in(page, page.get_by_label("Who answered?"), "Ines Costa")
    for account, role, said in (("90218766", "alert", "Nothing was confirmed"), ("9021 8765", "status", "Confirmed")):
        type_in(page, page.get_by_label("Bank code"), "733-100")
        type_in(page, page.get_by_label("Account, as"), f"{account}\n")  # Enter in a field decides nothing
        press(page, button(page, "Confirm"))
        expect(page.get_by_role(role)).to_contain_text(said)
    paid = {"entity": "Harlow Freight", "attribute": "payment route", "value": "733100 90218765"}
    assert demo.agent.ask(f"{demo.agent.agent_path()}/check", paid)["ok"]


def test_releasing_and_undoing_work_without_javascript(demo, sign_in):
    hold(demo, "Plain Forms")
    page = sign_in(java_script_enabled=False)
    open_claim(page, "Plain Forms")
    button(page, "Release").click()
    expect(page.get_by_role("status")).to_contain_text("Released “city” for Plain Forms.")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Plain Forms: city")).to_be_visible()


def test_the_second_of_two_tabs_is_told_and_a_lost_connection_raises_a_banner(demo, sign_in):
    hold(demo, "Two Tabs")
    first, second = sign_in(), sign_in(CURATOR, PASSWORD)
    for page in (first, second):
        open_claim(page, "Two Tabs")
    first.get_by_role("button", name="Reject", exact=True).click()
    expect(first.get_by_role("status")).to_contain_text("Rejected")
    second.context.set_offline(True)
    button(second, "Release").click()
    expect(second.get_by_role("alert")).to_contain_text("did not answer")
    second.context.set_offline(False)
    button(second, "Release").click()
    expect(second.get_by_role("alert").last).to_contain_text("demo@example.com")


def test_the_keys_can_be_turned_off(demo, sign_in):
    hold(demo, "Keys Off")
    page = sign_in()
    page.keyboard.press("?")
    page.get_by_label("Turn these keys off").check()
    page.goto("/queue/")
    requests = []
    page.on("request", lambda request: requests.append(request.method))
    page.keyboard.press("x")
    link(page, "Entities").click()
    assert "POST" not in requests


def test_the_api_reference_is_linked_from_help_and_passes_axe(sign_in):
    page = sign_in()
    page.goto("/help/")
    link(page, "API reference").click()
    page.locator("#route-list_claims").get_by_role("link", name="ClaimPage").click()
    expect(page.get_by_role("heading", name="ClaimPage")).to_be_in_viewport()
    page.set_viewport_size({"width": 320, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    # One template draws every section, and axe is slow on a page this long.
    page.eval_on_selector_all("section.panel", "all => all.forEach((each, at) => at % 6 && each.remove())")
    check_access(page)
