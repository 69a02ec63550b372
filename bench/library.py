"""Times the pages for documents, on small and large inputs, beside the sign-in page: python -m bench.library"""

import argparse
from statistics import median

from bench import workload
from bench.installation import ALL_SCOPES, Installation, fresh_installation
from bench.pages import Browser

# Reading them would take minutes, and the list reads only these rows.
_COPY = """
from uuid import uuid4
from documents.models import Document
from hyperstruck import jobs, rows
from hyperstruck.models import Job
from hyperstruck.scope import scoped
job = Job.objects.filter(agent_id="{agent}", kind="upload").first()
with scoped(jobs.scope_of(job)) as scope:
    made = [Job(id=uuid4(), kind="upload", state="finished", due_at=None, **scope.owner) for _ in range({count})]
    rows.insert(made)
    names = [f"Supplier letter {{each.id.hex[:8]}}.pdf" for each in made]
    rows.insert([
        Document(doc_id=name, file_name=name, kind="pdf", job_id=each.id, created_at=each.accepted_at, **scope.owner)
        for name, each in zip(names, made)
    ])
"""


def pages_of(installation: Installation, firms: list[workload.Firm]) -> dict[str, str]:
    """One document of ten sentences for each firm, whose next version drops ten; and as many documents as sentences."""
    client = installation.client(f"of {len(firms)}", ALL_SCOPES)
    path, paragraphs = client.agent_path(), list(map(workload.prose, firms))
    client.upload(f"{path}/documents/suppliers", "\n\n".join(paragraphs).encode())
    paragraphs[len(firms) // 2] = "Kelmere Haulage's export limit is 100."
    prose = client.upload(f"{path}/documents/suppliers", "\n\n".join(paragraphs).encode())
    table = client.upload(f"{path}/documents/suppliers.csv", workload.table(firms).encode())
    claim = client.ask(f"{path}/documents/cited-by", {"doc_id": "suppliers"})["items"][0]["statement_id"]
    agent = path.rpartition("/")[2]
    installation.run("shell", "-c", _COPY.format(agent=agent, count=10 * len(firms))).check_returncode()
    document = f"/documents/{agent}/{prose['id']}"
    return {
        "List": f"/documents/?agent={agent}",
        "Search that finds nothing": f"/documents/?agent={agent}&q=zebra",
        "Upload form": f"/documents/{agent}/upload/",
        "Progress": f"/documents/{agent}/progress/?document={prose['id']}",
        "Citation": f"/documents/{agent}/citation/{claim}/",
        "Text, a middle page": f"{document}/?page={len(firms) // 8 + 1}",
        "Text of a table": f"/documents/{agent}/{table['id']}/",
        "Versions": f"{document}/versions/",
        "Changes": f"{document}/changes/",
        "Vanished": f"{document}/vanished/",
        "Lineage": f"{document}/lineage/",
    }


def milliseconds(browser: Browser, url: str) -> list[float]:
    return [browser.milliseconds for _ in range(31) if browser.send(url)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firms", type=int, default=1000, help="ten sentences and ten documents each")
    firms = workload.firms(parser.parse_args().firms, 1)
    with fresh_installation() as installation:
        sizes = [pages_of(installation, each) for each in (firms[:10], firms)]
        browser = Browser(installation.port)
        sign_in = median(milliseconds(browser, "/accounts/login/"))
        browser.sign_in()
        small, large = ({name: milliseconds(browser, url) for name, url in each.items()} for each in sizes)
    print(f"{'Sentences and documents, ms':30}{100:8,}{10 * len(firms):8,}{'first':>8}  times sign-in ({sign_in:.1f})")
    for name, times in large.items():
        print(f"{name:30}{median(small[name]):8.1f}{median(times):8.1f}{times[0]:8.1f}{median(times) / sign_in:8.1f}")


if __name__ == "__main__":
    main()
