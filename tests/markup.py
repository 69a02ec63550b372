"""Reads pages as a person would."""

from lxml import html


def text_of(response):
    """What the page says, with its spacing evened out."""
    return " ".join(" ".join(html.fromstring(response.text).itertext()).split())


def form_in(response, button=None):
    """The action and the values of the first form in the page that has a button which begins with those words."""
    assert response.status_code in (200, 409, 422, 429), (response.status_code, response.text[-600:])
    for each in html.fromstring(response.text).xpath("//form[@method='post'][not(ancestor::header)]//button"):
        if " ".join(each.text_content().split()).startswith(button or ""):
            form = next(each.iterancestors("form"))
            values = {name: [v for n, v in form.form_values() if n == name] for name, _ in form.form_values()}
            pressed = {each.get("name"): each.get("value")} if each.get("name") else {}
            return each.get("formaction") or form.get("action"), values | pressed
    raise AssertionError(f"No button says {button}: {text_of(response)}")


def link_in(response, words):
    links = html.fromstring(response.text).xpath("//a[not(ancestor::header)]")
    found = [each.get("href") for each in links if " ".join(each.text_content().split()).startswith(words)]
    assert found, f"No link says {words}: {text_of(response)}"
    return found[0]
