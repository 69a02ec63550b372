from playwright.sync_api import expect

from tests.browser import check_access, press, type_in
from tests.steps import crm, episode


def test_an_entity_is_erased_with_the_keyboard_alone(demo, sign_in):
    name = "Quillon Ferries"
    run = episode(crm({"city": "Hobart"}, company=name), crm({"parent": name}, company="Quillon Tugs"))
    demo.agent.observe(run)
    demo.agent.wait_for(run["run_id"])
    path = demo.agent.agent_path()
    (entity,) = demo.agent.ask(f"{path}/entities?q=Quillon+Ferries")["items"]

    page = sign_in()
    page.goto(f"/entities/{path.rpartition('/')[2]}/{entity['id']}/")
    page.get_by_role("link", name="Erase entity").click()
    check_access(page)
    type_in(page, page.get_by_label(f"Type “{name}”"), name)
    press(page, page.get_by_role("button", name="Erase the entity"))
    expect(page.get_by_role("heading", name="Deleted, verified")).to_be_visible()
    check_access(page)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation", name="Main")).to_be_hidden()
    page.emulate_media(media="screen")

    for url in ("/erasure/", "/erasure/end-user/", f"/erasure/{path.rpartition('/')[2]}/retention/"):
        page.goto(url)
        check_access(page)
