"""Times every page and decision against the sign-in page, among 100,000 claims: python -m bench.pages"""

import argparse
import http.client
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from http.cookies import SimpleCookie
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from lxml import html

from bench import crowd
from bench.installation import PASSWORD, Installation

_SIGN_IN, _ROUNDS, _GOAL = "/accounts/login/", 21, 10
_SLOW = 1000  # milliseconds. Such a row is timed three times.
_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


class Browser:
    """Does as little as it can, since its own time counts for the sign-in page too."""

    def __init__(self, port: int) -> None:
        self._port, self._cookies = port, SimpleCookie()
        self._connection, self._used_at = http.client.HTTPConnection("127.0.0.1", port, timeout=120), 0.0
        self.milliseconds = 0.0  # of the last request

    def send(self, url: str, form: dict[str, Any] | None = None, *, expect: int = 200) -> str:
        """Returns the page, or where it redirects to."""
        headers = {"Cookie": self._cookie(), "Accept": "text/html", "Content-Type": "application/x-www-form-urlencoded"}
        if perf_counter() - self._used_at > 10:
            self._connection.close()
        began = perf_counter()
        self._connection.request("POST" if form else "GET", url, urlencode(form) if form else None, headers)
        response = self._connection.getresponse()
        content, self._used_at = response.read(), perf_counter()
        self.milliseconds = (self._used_at - began) * 1000
        for cookie in response.headers.get_all("Set-Cookie", []):
            self._cookies.load(cookie)
        if response.status != expect and (form or response.status not in (302, 303)):
            raise RuntimeError(f"{url} answered {response.status}")
        return response.headers.get("Location") or content.decode(errors="replace")

    def links(self, url: str, words: str = "") -> list[str]:
        page = html.fromstring(self.send(url))
        found: Any = page.xpath(
            "//a[starts-with(@href, '/')][starts-with(normalize-space(), $words)]/@href", words=words
        )
        return [str(each).split("#")[0] for each in found]

    def submit(self, url: str, button: str, expect: int = 303, /, **values: object) -> str:
        page: Any = html.fromstring(self.send(url))
        pressed = page.xpath("//form[@method='post']//button[starts-with(normalize-space(), $words)]", words=button)[0]
        form = next(pressed.iterancestors("form"))
        chosen = {pressed.get("name"): pressed.get("value")} if pressed.get("name") else {}
        return self.send(form.get("action") or url, dict(form.form_values()) | chosen | values, expect=expect)

    def sign_in(self) -> None:
        self._cookies.clear()
        self.submit(_SIGN_IN, "Sign in", 302, login="owner@example.com", password=PASSWORD)

    def credentials(self) -> dict[str, str]:
        """With which the API takes a call for the signed-in person's."""
        return {"Cookie": self._cookie(), "X-CSRFToken": self._cookies["csrftoken"].value}

    def _cookie(self) -> str:
        return "; ".join(f"{name}={each.value}" for name, each in self._cookies.items())


def find_pages(browser: Browser) -> dict[str, str]:
    """One of each kind that links lead to, and the largest of some."""
    firm = html.fromstring(browser.send("/entities/")).findtext(".//td/a") or ""
    wide, usual = (browser.links(f"/entities/?{urlencode({'q': name})}", name)[0] for name in (crowd.WIDE, firm))
    pages = {
        "/entities/*/*/, of 1,000 lines": wide,
        "/entities/*/*/?as_of": f"{usual}?as_of={datetime.now(UTC):%Y-%m-%d}",
        "/entities/?q, of one letter": "/entities/?q=m",
        "/recall/?goal": f"/recall/?{urlencode({'goal': f'Pay {firm}'})}",
    }
    waiting = ["/", usual]
    while waiting:
        url = waiting.pop(0)
        if (kind := _ID.sub("*", url.split("?")[0])) not in pages and kind != "/docs":
            reply = browser.send(url)
            if reply.startswith("/"):
                waiting.append(reply)
            elif "<html" in reply:
                pages[kind] = url
                waiting += browser.links(url)
    return dict(sorted(pages.items()))


def decisions(browser: Browser) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each ends with its POST, whose time counts. The page that follows is timed with the others."""

    def in_queue(name: str, button: str) -> Callable[[], str]:
        return lambda: browser.submit(f"/queue/{name}/", button)

    def confirm() -> None:
        url = browser.links("/queue/routes/", "Check Ends")[0]
        ending = re.findall(r"Ends (\d{4})", browser.send(url))[0]
        code, number = crowd.account_of(int(ending))
        call = {"called": "elsewhere", "number_from": "A contract", "answered_by": "Ann Lee"}
        browser.submit(url, "Confirm", bank_code=code, number=number, **call)

    def reject_ten() -> None:
        ticked = re.findall(r'name="claim" value="([^"]+)"', browser.send("/queue/held/"))[:10]
        browser.submit(f"/queue/reject/?{urlencode({'claim': ticked}, doseq=True)}", "Reject")

    firm = html.fromstring(browser.send("/entities/")).findtext(".//td/a") or ""
    dossier = browser.links("/entities/", firm)[0]
    yield "Release", in_queue("held", "Release")
    yield "Reject", in_queue("held", "Reject x")
    yield "Undo", lambda: browser.submit(in_queue("held", "Reject x")(), "Undo u")
    yield "Reject ten together", reject_ten
    yield "Settle a conflict", in_queue("conflicts", "“Leith”")
    yield "Approve a protected change", lambda: browser.submit("/queue/protected/", "Both stand")
    yield "Confirm a route", confirm
    yield "Could not verify", lambda: browser.submit(browser.links("/queue/routes/", "Check Ends")[0], "Could not")
    yield "File a wording", in_queue("unfiled", "File under")
    yield "Split a line", in_queue("splits", "Split by")
    yield "Keep look-alikes apart", in_queue("look-alikes", "Keep apart")
    yield "Merge look-alikes", in_queue("look-alikes", "Merge into")
    yield (
        "Correct",
        lambda: browser.submit(
            browser.links(dossier, "Correct")[0], "Correct", reason="wrong", value=uuid4().hex[:9] + "x"
        ),
    )
    yield "Add an alias", lambda: browser.submit(f"{dossier}names/", "Add the alias", alias=f"Alias x{uuid4().hex[:8]}")
    yield "Export a dossier", lambda: browser.submit(dossier, "Export CSV", 200)


def measure(port: int, only: str) -> dict[str, tuple[float, float]]:
    """Each with the sign-in page's time beside it: the two take turns, since a machine's speed drifts."""
    visitor, owner, times = Browser(port), Browser(port), defaultdict[str, list[tuple[float, float]]](list)
    owner.sign_in()
    pages = [(name, lambda url=url: owner.send(url)) for name, url in find_pages(owner).items()]
    for name, act in (each for each in [*pages, *decisions(owner)] if re.search(only, each[0])):
        if "route" in name or "verify" in name:
            owner.sign_in()
        while len(times[name]) < _ROUNDS and (len(times[name]) < 3 or times[name][-1][0] < _SLOW):
            act()
            visitor.send(_SIGN_IN)
            times[name].append((owner.milliseconds, visitor.milliseconds))
    return {name: (median(a for a, _ in pairs), median(b for _, b in pairs)) for name, pairs in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="keeps the filled installation there, for the next time")
    parser.add_argument("--only", default="", help="a pattern for the rows to time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as folder:
        installation = Installation(options.home or Path(folder))
        with installation.up():
            if installation.run("createorg", "Bench", "--owner=owner@example.com").returncode == 0:
                crowd.fill(installation.client("crowded"), options.claims)
            figures = measure(installation.port, options.only)
    print(f"{'Median':46}{'ms':>8}{'sign-in':>9}{'ratio':>7}")
    for name, (own, sign_in) in figures.items():
        print(f"{name:46}{own:8.1f}{sign_in:9.1f}{own / sign_in:7.1f}{'  over' * (own > _GOAL * sign_in)}")


if __name__ == "__main__":
    main()
