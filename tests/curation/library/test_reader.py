from urllib.parse import parse_qs, urlsplit

from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.library.reader import UNITS_ON_A_PAGE
from hyperstruck.models import AuditEvent
from tests.curation.library.pages import file, found, profile, send, url_of
from tests.markup import link_in, text_of
from tests.people import ok
from tests.steps import ASHGROVE, crm, web

DAY = f"{ASHGROVE}'s clinic day is Tuesday."
TABS = ("", "versions", "changes", "vanished", "lineage")


def cite(member, agent, attribute):
    claim_id = agent.line(attribute)["current"]["id"]
    return member.client.get(f"/documents/{agent.id}/citation/{claim_id}/", follow=True)


def test_it_sets_headings_paragraphs_lists_and_tables_and_marks_what_is_cited(agent, curator):
    text = f"""# Suppliers\n\n#### Notes\n\nRead this first. {DAY}\n\n- Ring twice\n- Wait\n
| Supplier | Depot |\n|---|---|\n| Harlow Freight | Geelong |\n\nSee https://example.com/terms now."""
    page = curator.get(url_of(agent, agent.upload("notes", text)))
    assert (found(page, "//article//h2"), found(page, "//article//h3")) == (["Suppliers"], ["Notes"])
    assert found(page, "//article//div/p")[0].startswith(f"Read this first. {DAY}")
    assert found(page, "//article/ul/li/p") == ["Ring twice", "Wait"]
    assert (found(page, "//th"), found(page, "//td/@data-label")) == (["Supplier", "Depot"],) * 2
    for words, attribute in ((DAY, "clinic day"), ("Geelong", "depot")):
        evidence = f"/evidence/{agent.id}/{agent.line(attribute)['current']['id']}/"
        assert found(page, f'//a[mark="{words}"]/@href') == [evidence]
    assert all(link.startswith("/evidence/") for link in found(page, "//article//@href"))


def test_an_unchanged_sentence_stays_marked_and_its_citation_opens_the_version_that_said_it(agent, curator, viewer):
    agent.upload("notes", DAY)
    document = agent.upload("notes", f"Welcome aboard, everyone.\n\n{DAY}")
    assert found(curator.get(url_of(agent, document)), "//mark") == [DAY]
    for member in (curator, viewer):
        page = cite(member, agent, "clinic day")
        assert ("Version 1 of 2" in text_of(page), found(page, "//*[@id='cited']//mark")) == (True, [DAY])
        assert page.redirect_chain[0][0].endswith("#cited")


def test_the_same_words_under_two_headings_each_have_their_own_claim(agent, curator):
    document = agent.upload("depots", f"# {ASHGROVE}\n\nGate: 4\n\n# Harlow Freight\n\nGate: 4")
    notes = found(curator.get(url_of(agent, document)), "//*[@class='notes']")
    assert notes == [f"{ASHGROVE} gate: 4", "Harlow Freight gate: 4"]


def test_a_long_table_is_paged_under_its_heading_and_column_names(agent, curator):
    rows = "\n".join(f"| SKU-{n} | {n + 1000} |" for n in range(UNITS_ON_A_PAGE + 10))
    document = agent.upload("stock", f"# Stock\n\n| SKU | Bin |\n|---|---|\n{rows}")
    url = url_of(agent, document)
    first, second = curator.get(url), curator.get(url, page=2)
    assert (found(second, "//article//h2"), found(second, "//th")) == (["Stock"], ["SKU", "Bin"])
    bins = found(first, "//td[2]") + found(second, "//td[2]")
    assert bins == [str(n + 1000) for n in range(UNITS_ON_A_PAGE + 10)]
    citation = found(second, "//td[2]//@href")[-1].replace("evidence", "documents").split("/")
    page = curator.client.get("/".join([*citation[:3], "citation", *citation[3:]]), follow=True)
    assert found(page, "//tr[@id='cited']/td[2]") == bins[-1:]
    assert [curator.get(url, page=n).status_code for n in (3, 0, "x")] == [404, 422, 422]


def test_a_tool_result_opens_for_a_curator_and_a_viewer_gets_only_its_evidence(agent, curator, viewer):
    agent.run(crm({"city": "Perth", "gate": 2}))
    page = cite(curator, agent, "city")
    assert (found(page, "//*[@id='cited']//mark"), "gate: 2" in text_of(page)) == (["city: Perth"], True)
    url = page.redirect_chain[0][0]
    assert cite(viewer, agent, "city").redirect_chain[0][0].startswith("/evidence/")
    assert viewer.client.get(url).status_code == 404
    assert "city: Perth" in text_of(curator.get(f"{urlsplit(url).path}lineage/"))

    other = agent.upload("notes", DAY)
    assert curator.get(url_of(agent, other), unit=parse_qs(urlsplit(url).query)["unit"]).status_code == 404


def test_routes_and_protected_numbers_are_masked_on_every_page(agent, curator):
    table = "| Supplier | BSB | Account |\n|---|---|---|\n| Harlow Freight | 062-000 | 55104410 |"
    agent.upload("pay-70012345.md", profile("Payee account: 70012345", "Our ref: 90218765") + f"\n\n{table}")
    document = agent.upload("pay-70012345.md", profile("Old ref: 90218765", "Also: 70012345") + f"\n\n{table}")
    agent.run(crm({"bsb": "733-100", "account_number": "90218765"}))  # only now is it known to be a route
    url = url_of(agent, document)
    pages = [curator.get(url_of(agent, document, tab)) for tab in (*TABS, "upload")]
    pages += [curator.client.get(link_in(pages[0], "Earlier version")), curator.get("/documents/")]
    pages.append(curator.get(f"/documents/{agent.id}/progress/", document=document["id"]))
    for page in pages:
        assert page.status_code == 200
        assert [number for number in ("55104410", "062-000", "70012345", "90218765") if number in page.text] == []
    assert all(ending in text_of(curator.get(url)) for ending in ("4410", "2345", "8765"))
    assert [len(found(curator.get("/documents/", q=q), "//tbody/tr")) for q in ("pay", "7001")] == [1, 0]


def test_a_viewer_reads_nothing_held_personal_or_an_end_users(agent, curator, viewer):
    agent.upload("terms", profile("Credit limit: $100", "Depot: Geelong"))
    ours = agent.upload("terms", profile("Credit limit: $7,777", "Depot: Geelong", "Date of birth: 4 May 1970"))
    personal = crm({"date_of_birth": "4 May 1970"})
    personal["declared_sensitivity"]["result"] = {"date_of_birth": "user_data"}
    agent.run(personal)
    theirs = agent.upload("mail", profile("Depot: Burnie", "Ring the bell"), channel="email")
    ok(agent.client.put(f"{agent.path}/documents/diary?user_id=ann", profile("Gate: 9"), "text/plain"), 202)
    agent.work()
    diary = agent.document("diary", user_id="ann")

    def seen_by(member):
        urls = [url_of(agent, each, tab) for each in (ours, theirs, diary) for tab in TABS]
        said = " ".join(member.get(url).text for url in (*urls, "/documents/"))
        return [
            words for words in ("Geelong", "7,777", "1970", "Burnie", "Ring the", "diary", "1 held") if words in said
        ]

    assert seen_by(curator) == ["Geelong", "7,777", "1970", "Burnie", "Ring the", "diary", "1 held"]
    assert seen_by(viewer) == ["Geelong"]
    curator.release_all()
    assert seen_by(viewer) == ["Geelong", "7,777", "Burnie"]


def test_markup_stays_text_and_hidden_characters_show(agent, curator):
    markup = "<img src=x>"
    table = f'| Supplier | "{markup} |\n|---|---|\n| {markup} Ltd | {markup} |'
    text = f"# {markup}\n\n{markup}: {markup}\u202e\n\n- {markup}\n\n{table}"
    agent.upload(markup, f"{text}\nGone: {markup} a", type="text")
    document = agent.upload(
        markup, f"{text}\n\nIt is {markup}.", type="text", relation="replaces", complete_scopes=f"{markup}z"
    )
    pages = [curator.get(url_of(agent, document, tab)) for tab in (*TABS, "upload")]
    pages += [curator.get("/documents/"), curator.get("/documents/", q=f"{markup}?")]
    send(curator, agent, file(f"{markup}.md", "One"))
    pages += [send(curator, agent, file(f"{markup}.md", "Two")), send(curator, agent, file(markup, "Two"))]
    for page in pages:
        assert ("<img src=x" in page.text, "&lt;img src=x" in page.text, "\u202e" in page.text) == (False, True, False)
    assert found(pages[0], "//td/@data-label") == ["Supplier", f'"{markup}']


def test_pages_make_no_more_queries_for_40_rows_than_for_4(agent, curator, viewer):
    def queries_with(count):
        names = [f"Field {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(count)]
        agent.upload(f"doc {count}", profile(*(f"{n} {part}: old{count}" for n in names for part in ("gate", "bay"))))
        document = agent.upload(f"doc {count}", profile(*(f"{name} gate: new{count}" for name in names)))
        for name in names[: count // 4]:
            ok(agent.put(f"{name} {count}", "Gate: 1"), 202)
        agent.run(web({"city": f"Leeds {count}"}))
        counts = []
        for member in (curator, viewer):
            for url in ("/documents/", *(url_of(agent, document, tab) for tab in TABS)):
                with CaptureQueriesContext(connection) as queries:
                    assert member.get(url).status_code in (200, 403)
                counts.append(len(queries))
        return counts

    curator.get("/help/")  # content types are looked up once
    few, many = queries_with(4), queries_with(40)
    assert all(more <= fewer for fewer, more in zip(few, many, strict=True)), (few, many)


def test_the_list_is_newest_first_and_each_empty_state_has_its_own_words(agent, curator, viewer):
    assert "no documents yet" in text_of(curator.get("/documents/"))
    assert "A curator can upload" in text_of(viewer.get("/documents/"))
    agent.upload("Depot list", "Gate: 1")
    agent.put("scan.pdf", "Not a PDF")
    agent.work()
    agent.put("price list", "Gate: 3")
    page = curator.get("/documents/")
    assert (found(page, "//td[1]"), found(page, "//td[3]")) == (
        ["price list", "scan.pdf", "Depot list"],
        ["Queued", "Failed", "Read"],
    )
    assert found(curator.get("/documents/", q="LIST depot"), "//td[1]") == ["Depot list"]
    assert "No document is named like “%”" in text_of(curator.get("/documents/", q="%"))


def test_a_withdrawn_document_says_so_to_a_curator_and_is_gone_from_the_list(agent, admin, curator, viewer):
    document = agent.upload("notes", DAY)
    assert admin.get(link_in(admin.get(url_of(agent, document)), "Withdraw")).status_code == 200
    assert "Withdraw" not in text_of(curator.get(url_of(agent, document)))
    ok(agent.client.delete(f"{agent.path}/documents/notes"))
    page = curator.get(url_of(agent, document))
    assert (page.status_code, found(page, "//*[contains(@class, 'badge')]")) == (410, ["Withdrawn"])
    assert all("has been withdrawn" in text_of(curator.get(url_of(agent, document, tab))) for tab in TABS)
    assert viewer.get(url_of(agent, document)).status_code == 404
    assert "no documents yet" in text_of(curator.get("/documents/"))


def test_downloading_an_original_says_so_first_and_is_audited(agent, steward):
    text = profile("BSB: 062-000", "Account number: 55104410")
    url = link_in(steward.get(url_of(agent, agent.upload("bank.md", text))), "Download the original")

    def recorded():
        with agent.scope("curate"):
            return list(AuditEvent.objects.filter(kind="original_downloaded").values_list("actor_id", flat=True))

    assert ("recorded under your name, and cannot be undone" in text_of(steward.get(url)), recorded()) == (True, [])
    reply = steward.submit(url, "Download")
    assert (reply.text, recorded()) == (text, [steward.user.id])
    assert reply["Content-Disposition"] == 'attachment; filename="bank-v1.md"'

    secret = agent.upload("bank.md", f"{text}\nPassword: hunter2-Xk29-correct")
    assert "Download the original" not in text_of(steward.get(url_of(agent, secret)))
    version = found(steward.get(url_of(agent, secret, "versions")), "//td[1]/a/@href")[0].partition("=")[2]
    assert steward.client.post(f"{url_of(agent, secret, 'original')}{version}/").status_code == 404
