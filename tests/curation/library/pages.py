"""Ways to the pages of a document, and to what they say."""

from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from tests.steps import ASHGROVE


def profile(*lines):
    return f"# {ASHGROVE}\n\n" + "\n".join(lines)


def url_of(agent, document, tab=""):
    return f"/documents/{agent.id}/{document['id']}/{tab}{'/' * bool(tab)}"


def found(response, path):
    """The words of each element, or the value of each attribute."""
    assert response.status_code < 500, response.status_code
    hits = html.fromstring(response.text).xpath(path)
    return [each if isinstance(each, str) else " ".join(each.text_content().split()) for each in hits]


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def send(member, agent, *files, writer="own", **answers):
    return member.submit(f"/documents/{agent.id}/upload/", "Upload", file=list(files), writer=writer, **answers)


def send_version(member, agent, document, content, **answers):
    answers = {"file": file("next.md", content), "writer": "own", "relation": "amends"} | answers
    return member.submit(url_of(agent, document, "upload"), "Upload", **answers)
