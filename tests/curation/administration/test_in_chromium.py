"""An admin's whole work, by keyboard alone. Every template is checked for access once."""

import json
from pathlib import Path

from playwright.sync_api import expect

from bench.installation import PASSWORD, Client
from tests.browser import check_access, press, tab_to
from tests.curation.administration.steps import code_from
from tests.notices.servers import Receiver


class Found:
    """A control that is looked up once, and not again after each Tab."""

    def __init__(self, locator):
        self.evaluate, self.wait_for = locator.first.element_handle().evaluate, locator.first.wait_for


class Keyboard:
    def __init__(self, page):
        self.page = page

    def go(self, role, name, *, to, is_new=False):
        """Presses a link or a button, and arrives at a page that says `to`."""
        control = self.skip_to(self.page.get_by_role(role, name=name, exact=True))
        with self.page.expect_navigation():
            press(self.page, control)
        expect(self.page.locator("body")).to_contain_text(to)
        if is_new:
            check_access(self.page)

    def fill(self, label, text):
        tab_to(self.page, self.skip_to(self.page.get_by_label(label)))
        self.page.keyboard.type(text)

    def skip_to(self, locator):
        """By the skip link, on a page that has just loaded."""
        control = Found(locator)
        if control.evaluate("it => !!it.closest('main') && document.activeElement === document.body"):
            self.page.keyboard.press("Tab")
            self.page.keyboard.press("Enter")
        return control

    def read(self, element_id):
        return self.page.locator(f"#{element_id}").text_content()


def test_an_admin_runs_an_organization(demo, sign_in, visit, request):
    demo.run("createorg", "Tarnwick Mills", "--owner=mei@tarnwick.example").check_returncode()
    page = sign_in("mei@tarnwick.example", PASSWORD)
    mei = Keyboard(page)

    mei.go("link", "Admin", to="no agents yet")
    mei.go("link", "Make an agent", to="Its first key", is_new=True)
    mei.fill("Name", "accounts-payable")
    mei.go("button", "Make the agent and its key", to="Copy the key for", is_new=True)
    assert Client(demo.port, mei.read("token"), "").ask("/agents")["items"][0]["name"] == "accounts-payable"
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("cannot be shown again")
    expect(page.get_by_role("link", name="Revoke First key")).to_have_count(1)
    check_access(page)

    mei.go("link", "Members", to="Invite someone")
    mei.go("link", "Invite someone", to="works once")
    mei.fill("Email", "omar@tarnwick.example")
    press(page, page.get_by_role("radio").first, "ArrowDown")
    check_access(page)
    mei.go("button", "Make the invitation", to="is invited", is_new=True)
    link = mei.read("link")
    mei.go("link", "Back to Members", to="Works until", is_new=True)

    omar = Keyboard(visit())
    omar.page.goto(link)
    check_access(omar.page)
    omar.fill("Your name", "Omar Haddad")
    omar.fill("Choose a password", PASSWORD)
    omar.go("button", "Make the account and join", to="Omar Haddad")

    mei.go("link", "Spaces", to="Default", is_new=True)
    mei.go("link", "Make a space", to="such as Finance")
    mei.fill("Name", "Finance")
    mei.go("button", "Make the space", to="Finance is made")
    mei.go("link", "Add a steward", to="confirms their payment routes")
    mei.fill("Curator", "omar")
    mei.go("button", "Add the steward", to="The steward is added", is_new=True)
    mei.go("link", "Agents", to="accounts-payable", is_new=True)
    mei.go("link", "accounts-payable", to="Save the settings", is_new=True)
    mei.go("link", "Move it", to="lose it")
    mei.fill("Space", "Finance")
    mei.go("button", "Move the agent", to="in the space Finance")
    mei.go("link", "Revoke First key", to="cannot be undone")
    mei.go("button", "Revoke the key", to="No key is in use")

    request.addfinalizer((receiver := Receiver()).stop)
    mei.go("link", "Webhooks", to="There is no webhook")
    mei.go("link", "Add a webhook", to="A public https address", is_new=True)
    mei.fill("Address", f"http://127.0.0.1:{receiver.server_port}/")
    mei.go("button", "Add the webhook", to="Copy the secret", is_new=True)
    mei.go("link", "Go to the webhook", to="There is none")
    mei.go("button", "Send a test", to="webhook.test", is_new=True)
    mei.go("link", "Webhooks", to="Latest delivery", is_new=True)

    mei.go("link", "Members", to="Omar Haddad")
    mei.go("link", "Omar Haddad", to="Every agent in Finance", is_new=True)
    mei.go("link", "Change the access", to="What each allows", is_new=True)
    press(page, page.get_by_role("group", name="accounts-payable").get_by_label("Erase"), "Space")
    mei.go("button", "Save the access", to="The agent accounts-payable Erase")

    press(page, page.locator(".who summary"))
    mei.go("link", "Your account", to="Owner of Tarnwick Mills", is_new=True)
    mei.go("link", "Set up a second factor", to="Scan this", is_new=True)
    secret = mei.read("secret")
    mei.fill("The app’s code", code_from(secret))
    mei.go("button", "Turn it on", to="Keep your recovery codes", is_new=True)
    mei.go("link", "Admin", to="accounts-payable")
    mei.go("link", "Organization", to="is optional", is_new=True)
    mei.go("link", "Change the rule", to="Each member decides")
    press(page, page.get_by_role("radio").first, "ArrowDown")
    mei.go("button", "Save the rule", to="is now required")
    omar.go("link", "Entities", to="Tarnwick Mills requires one")

    mei.go("link", "Members", to="Omar Haddad")
    mei.go("link", "Omar Haddad", to="Membership")
    mei.go("link", "Remove the member", to="lose access at once")
    mei.go("button", "Remove the member", to="is removed")
    mei.go("link", "Audit trail", to="removed omar@tarnwick.example", is_new=True)
    tab_to(page, page.get_by_label("Kind"))
    page.keyboard.press("m")  # Member added
    expect(page.locator("#results tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        press(page, page.get_by_role("button", name="Export JSON"))
    (event,) = json.loads(Path(download.value.path()).read_text())
    assert event["sentence"] == "The operator added mei@tarnwick.example as owner."

    again = Keyboard(visit())
    again.page.goto("/admin/")
    again.fill("Email", "mei@tarnwick.example")
    again.fill("Password", PASSWORD)
    again.go("button", "Sign in", to="Type your code", is_new=True)
    again.fill("Code", code_from(secret, 1))
    again.go("button", "Go on", to="accounts-payable")
