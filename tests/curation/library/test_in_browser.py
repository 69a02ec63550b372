"""A curator's whole work with documents, in Chromium."""

from playwright.sync_api import expect

from tests.browser import check_access, press, tab_to, type_in

FIRST = """# Wrenfield Couriers

Wrenfield Couriers's collection day is Monday. Ask at the desk.

- Ring twice

| Supplier | Depot |
|---|---|
| Wrenfield Couriers | Geelong |
"""
SECOND = FIRST.replace("Monday", "Friday").partition("| Supplier")[0]
_DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    const bar = document.querySelector("progress");
    new MutationObserver(() => (window.sent = Math.max(window.sent ?? 0, bar.value))).observe(bar, {attributes: true});
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def link(page, name):
    return page.get_by_role("main").get_by_role("link", name=name).first


def test_a_curator_drops_files_then_by_keyboard_reads_amends_compares_and_retires(demo, sign_in):
    page = sign_in()
    page.goto("/documents/?agent=" + demo.agent.agent_path().rpartition("/")[2])
    press(page, link(page, "Upload files"))
    page.wait_for_url("**/upload/")
    page.wait_for_load_state()
    page.evaluate(_DROP, [["wrenfield.md", FIRST], ["wrenfield.pdf", "Not a PDF"]])
    expect(page.locator("#chosen-files li")).to_have_text(["wrenfield.md", "wrenfield.pdf"])
    press(page, page.get_by_label("Someone in our organization"), "Space")
    page.get_by_label("Written on").fill("2999-01-01")
    press(page, page.get_by_role("button", name="Upload", exact=True))
    expect(page.get_by_role("alert").filter(has_text="in the future")).to_be_focused()
    check_access(page)
    page.get_by_label("Written on").fill("")  # the files are still chosen
    press(page, page.get_by_role("button", name="Upload", exact=True))
    expect(page.locator("#progress")).to_contain_text("2 in use", timeout=60_000)
    expect(page.locator("#progress")).to_contain_text("Failed")
    assert (page.evaluate("window.sent"), page.locator("[hx-trigger]").count(), "/progress/" in page.url) == (
        1,
        0,
        True,
    )
    check_access(page)

    press(page, link(page, "Read it"))
    expect(page.locator("mark").last).to_have_text("Geelong")
    check_access(page)
    press(page, link(page, "Upload a new version"))
    tab_to(page, page.get_by_label("File", exact=True))
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files(file("second.md", SECOND))
    press(page, page.get_by_label("Someone in our organization"), "Space")
    press(page, page.get_by_label("It amends it"), "Space")
    press(page, page.get_by_role("button", name="Upload", exact=True))
    press(page, link(page, "See what changed"))
    expect(page.locator("ins strong")).to_have_text("Friday")
    check_access(page)

    press(page, link(page, "See what vanished"))
    press(page, page.get_by_label("Geelong"), "Space")
    check_access(page)
    press(page, page.get_by_role("button", name="Retire"))
    expect(page.get_by_role("status")).to_contain_text("Retired 1 claim")
    page.keyboard.press("u")
    expect(page.get_by_label("Geelong")).to_be_visible()
    for name, words in (("Lineage", "Replaced by"), ("Versions", "Amends"), ("Original", "cannot be undone")):
        press(page, link(page, name))
        expect(page.get_by_role("main")).to_contain_text(words)
        check_access(page)
    with page.expect_download() as download:
        press(page, page.get_by_role("button", name="Download"))
    assert download.value.path().read_text() == SECOND

    page.goto("/documents/")
    type_in(page, page.get_by_label("Name"), "wrenfield pdf")
    expect(page.locator("tbody tr")).to_have_count(1)
    check_access(page)


def test_uploading_works_without_javascript(demo, sign_in):
    page = sign_in(java_script_enabled=False)
    page.goto(f"/documents/{demo.agent.agent_path().rpartition('/')[2]}/upload/")
    page.get_by_label("Files").set_input_files(file("plain.md", "# Plainfield Mills\n\nGate: 4"))
    page.get_by_label("Someone in our organization").check()
    page.get_by_role("button", name="Upload", exact=True).click()
    page.wait_for_url("**/progress/*")
    while link(page, "Refresh").count():
        link(page, "Refresh").click()
        page.wait_for_timeout(200)
    link(page, "Read it").click()
    expect(page.locator("mark")).to_have_text("Gate: 4")
