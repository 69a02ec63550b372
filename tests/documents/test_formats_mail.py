from email import message_from_bytes, policy

from documents.formats import extract
from tests.documents.files import eml, pdf, read, scanned_pdf

HEADERS = (
    "From: Ann Lee <ann@harlow.example>\nTo: bo@ashgrove.example\nDate: Mon, 02 Mar 2026 09:00:00 +0000\n"
    "Subject: Terms\n\n"
)


def test_headers_are_decoded():
    text = read(eml(sender="Zoë Müller <z@harlow.example>", subject="Gebühr\u00a0€5"), "eml")
    assert text.startswith("From: Zoë Müller <z@harlow.example>\n")
    assert "Subject: Gebühr €5\n" in text


def test_the_html_body_wins_and_its_twin_is_unseen():
    content = eml("Pay me.", html="<p>The fee is 40.</p><p hidden>No.</p>")
    assert read(content, "eml") == HEADERS + "The fee is 40."
    assert "Pay me." in extract(content, "eml").unseen


def test_earlier_replies_are_quoted_lines():
    expected = HEADERS + "Agreed.\n\n> The fee is 40."
    assert read(eml("Agreed.\n\n> The fee is\n> 40."), "eml") == expected
    assert read(eml(html="<p>Agreed.</p><blockquote><p>The fee is 40.</p></blockquote>"), "eml") == expected
    outlook = read(eml("Agreed.\n\nFrom: Bo\nSent: Monday\n\nThe fee is 40."), "eml")
    assert outlook == HEADERS + "Agreed.\n\n> From: Bo\n> Sent: Monday\n\n> The fee is 40."


def test_flowed_text_is_joined():
    content = b"Subject: a\nContent-Type: text/plain; format=flowed\n\nAnn \nLee\nLeeds\n"
    assert read(content, "eml") == "Subject: a\n\nAnn Lee\nLeeds"


def test_attachments_are_parts_and_one_that_fails_is_only_noted():
    content = eml(attachments={"scan.pdf": scanned_pdf(), "fees.pdf": pdf(["The fee is 40."]), "tool.exe": b"MZ"})
    assert read(content, "eml") == HEADERS + "Hello.\n\n\f\n\n# fees.pdf\n\nThe fee is 40."
    first, third = extract(content, "eml").unread
    assert first.startswith("Attachment 1 was not read. The PDF is scanned")
    assert third == "Attachment 3 was not read. It is not of a type that can be read."


def test_inline_images_are_ignored():
    mail = message_from_bytes(eml(), policy=policy.default)
    mail.add_related(b"\x89PNG", maintype="image", subtype="png", cid="<logo>")
    assert extract(mail.as_bytes(), "eml").unread == []


def test_attached_mail_is_read_down_to_a_limit():
    content = eml("Level 7.")
    for level in reversed(range(7)):
        mail = message_from_bytes(eml(f"Level {level}."), policy=policy.default)
        mail.add_attachment(message_from_bytes(content, policy=policy.default))
        content = mail.as_bytes()
    assert "Level 5." in read(content, "eml")
    assert "Level 6." not in read(content, "eml")
    assert "5 levels" in extract(content, "eml").unread[0]
