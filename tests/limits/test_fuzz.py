"""Whatever is sent to the API or to a page, the answer is no 500, and what was accepted can be read and shown."""

import json
import re
import traceback
from collections import Counter, defaultdict
from functools import cache
from random import Random
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit
from uuid import uuid4

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.test import RequestFactory
from django.urls import Resolver404, resolve
from lxml import html

from hyperstruck.api.description import description_of
from hyperstruck.bodies import with_whole_bodies
from hyperstruck.keys import SCOPES
from hyperstruck.models import Job
from hyperstruck.urls import api
from tests.base.test_isolation import fill
from tests.curation import scenes
from tests.curation.table.library import two_versions
from tests.limits.fuzzing import EFFORT, SEEDS, TEXTS, Maker
from tests.limits.walking import Ids
from tests.people import AgentKey

# Each would shut the fuzzer out of all that follows.
_WAYS_OUT = re.compile("logout|second-factor|/members/.*/(remove|role)|/password/")


class Tally:
    def __init__(self):
        self.statuses, self.faults = Counter(), {}

    def send(self, client, method, url, body="", kind="application/json", headers=None):
        try:
            reply = client.generic(method, url, body, kind, headers=headers)
        except Exception as error:
            ours = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename]
            self.faults.setdefault(f"{error!r:.150} at {ours[-1]}", f"{method} {url:.300} {body:.500} {headers}")
            return None
        self.statuses[reply.status_code] += 1
        return reply

    def check(self, agent, caplog):
        Job.objects.filter(agent_id=agent.id, state="queued").update(attempts=3)  # a failure is final
        agent.work()
        print(dict(self.statuses), *(f"{fault}\n    {sent}" for fault, sent in self.faults.items()), sep="\n")
        assert not self.faults
        assert not [
            each.getMessage()
            for each in caplog.records
            if each.exc_info and each.levelname == "ERROR" and not each.name.startswith("django.security")
        ]
        assert max(self.statuses) < 500
        assert self.statuses[200] > self.statuses.total() / 5  # it gets past the door


@pytest.fixture
def world(agent, curator, monkeypatch):
    monkeypatch.setattr("claims.notices.addresses.look_up", lambda host: ["10.0.0.5"])  # so no webhook is added
    for scene in (scenes.unfiled, scenes.conflict, scenes.route, scenes.obligation, two_versions):
        agent.run(scenes.crm({"city": "Perth"}))
        scene(agent, curator)
    fill(agent, curator)
    yield
    connections["admin"].close()


def escaped(pairs):
    return urlencode(pairs, doseq=True, errors="surrogatepass")


def fuzz_the_api(random, tally, agent, person):
    description, ids = description_of(api), Ids(agent)
    maker = Maker(random, description["components"]["schemas"], cache(ids.all_for))
    key = AgentKey(agent.org, agent.name, SCOPES)
    routes = [(path, *each) for path, methods in description["paths"].items() for each in methods.items()]
    for path, method, route in random.sample(routes * 3 * EFFORT, len(routes) * 3 * EFFORT):
        sent = defaultdict(dict)
        for each in route["parameters"]:
            if each.get("required") or random.random() < 0.25:
                sent[each["in"]][each["name"]] = maker.value(each["schema"], each["name"])
        if "request_id" in sent["path"]:
            sent["path"]["request_id"] = random.choice(ids.all_for("request_id"))
        if method == "delete" or re.search("erasure|withdrawal", path):
            sent["query"]["dry_run"] = path.endswith("{agent_id}/erasure") or random.random() < 0.9
        url = path.format(**{k: quote(str(v), "", errors="surrogatepass") for k, v in sent["path"].items()})
        schemas = route.get("requestBody", {}).get("content", {})
        body, kind = json.dumps(maker.value(schemas.get("application/json", {}).get("schema", {}))), "application/json"
        if "multipart/form-data" in schemas and random.random() < 0.5:
            parts = maker.value(schemas["multipart/form-data"]["schema"]["properties"]["metadata"]), body
            part = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'.format
            body, kind = (
                f"{part('metadata', json.dumps(parts[0]))}{part('content', body)}--b--",
                "multipart/form-data; boundary=b",
            )
        headers = {k: str(v).encode(errors="replace").decode("latin-1") for k, v in sent["header"].items()}
        client = person.client if route["x-person-only"] or random.random() < 0.3 else key.client
        tally.send(client, method.upper(), f"{url}?{escaped(sent['query'])}", body * bool(schemas), kind, headers)


def crawl(tally, client):
    """Each query string and each form that can be reached by following links from the home page."""
    found, waiting, seen = {}, ["/", "/accounts/"], Counter()
    for url in waiting:
        reply = tally.send(client, "GET", url)
        if not reply or reply.status_code != 200 or "html" not in reply["Content-Type"]:
            continue
        page = html.fromstring(reply.text)
        links = [("GET", urljoin(url, each), {}) for each in page.xpath("//a/@href | //@hx-get")]
        forms = [(form.method, urljoin(url, form.action or url), fields_of(form)) for form in page.forms]
        for method, target, fields in links + forms:
            parts = urlsplit(target)
            try:
                route = resolve(parts.path).route
            except Resolver404:
                continue
            if not parts.netloc and not _WAYS_OUT.search(parts.path):
                query = {name: [value] for name, value in parse_qsl(parts.query)}
                found.setdefault((method, route, *sorted(query | fields)), (method, parts.path, query, fields))
                seen[method, route] += 1
                waiting += [target] * (method == "GET" and seen[method, route] == 1)
    return list(found.values())


def fields_of(form):
    """The values that each field offers."""
    fields = defaultdict(list)
    for each in form.xpath(".//*[@name][not(@name='csrfmiddlewaretoken')][not(@type='file')]"):
        offered = each.xpath(".//option/@value") or [each.get("value") or ""]
        usual = {"date": "2026-10-01", "number": "1", "email": f"{uuid4().hex}@example.com"}.get(
            each.get("type"), "Perth"
        )
        fields[each.get("name")] += [value or usual * ("required" in each.attrib) for value in offered]
    return dict(fields)


def fuzz_the_pages(random, tally, client):
    for method, path, query, fields in crawl(tally, client) * EFFORT:
        offered = [{"page": ["1"], "q": [""]} | query, fields]
        query, fields = ({name: random.choice(values) for name, values in each.items()} for each in offered)
        spoiled = fields if fields and random.random() < 0.9 else query
        spoiled[random.choice(list(spoiled))] = random.choice(TEXTS)
        query, body = (query, escaped(fields)) if method == "POST" else (query | fields, "")
        headers = {"HX-Request": "true"} if random.random() < 0.3 else {}
        tally.send(client, method, f"{path}?{escaped(query)}", body, "application/x-www-form-urlencoded", headers)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_request_is_a_500(agent, admin, world, seed, caplog):
    random, tally = Random(seed), Tally()
    fuzz_the_api(random, tally, agent, admin)
    agent.work()
    fuzz_the_pages(random, tally, admin.client)  # which show what the API took in
    tally.check(agent, caplog)


_PART = '--b\r\nContent-Disposition: form-data; name="file"; {}\r\n\r\na\r\n--b--'.format
_KINDS = [f"text/plain; charset={name}" for name in ("hex", "rot13", "idna", "utf-16", "undefined", "unicode_escape")]
_KINDS += [
    "a/b; c*=none''%41",
    "a/b; c*=idna''%ff",
    "a/b; c*='",
    "multipart/form-data",
    "multipart/form-data; boundary=é",
]
_PARTS = ["filename*=none''%41", "filename*=idna''%ff", 'filename="\0"', "a" * 2000]
_PARTS += ["\r\nContent-Type: text/plain; charset=hex", 'filename="a"\r\nContent-Transfer-Encoding: base64']
_HEADERS = [
    "REFERER",
    "ORIGIN",
    "COOKIE",
    "ACCEPT",
    "HOST",
    "HX_CURRENT_URL",
    "IF_MATCH",
    "AUTHORIZATION",
    "X_CSRFTOKEN",
]


def test_no_header_or_sign_in_is_a_500(agent, curator):
    """Through the whole application, since the test client would itself choke on some of these."""
    application, faults = with_whole_bodies(WSGIHandler()), []
    cookies = f"sessionid={curator.client.session.session_key}; csrftoken={'a' * 32}"
    known = {"HTTP_COOKIE": cookies, "HTTP_X_CSRFTOKEN": "a" * 32, "QUERY_STRING": "q=%ff&a=é"}
    odd = [({"CONTENT_TYPE": kind}, "a=b") for kind in _KINDS]
    odd += [({"CONTENT_TYPE": "multipart/form-data; boundary=b"}, _PART(each)) for each in _PARTS]
    odd += [({f"HTTP_{name}": text}, "{}") for name in _HEADERS for text in ("http://[", "\xff;=", "Bearer hsk_\xff")]
    targets = [("GET", "/entities/"), ("POST", f"/documents/{agent.id}/upload/"), ("PUT", f"{agent.path}/documents/a")]
    requests = [(*target, known | headers, body) for target in targets for headers, body in odd]
    anyone = {"HTTP_COOKIE": f"csrftoken={'a' * 32}", "CONTENT_TYPE": "application/x-www-form-urlencoded"}
    for at, text in enumerate(TEXTS[:: 1 if EFFORT > 1 else 2]):
        form = escaped({"login": f"{text}@example.com", "password": text or "a", "next": text})
        requests.append(("POST", "/accounts/login/", known | anyone | {"REMOTE_ADDR": f"127.9.9.{at}"}, form))
    for method, path, headers, body in requests:
        statuses, environ = [], RequestFactory().generic(method, path, body).environ | headers
        try:
            application(environ, lambda status, _, into=statuses: into.append(status))
        except Exception as error:
            statuses = [f"500 {error!r}"]
        faults += [(path, headers.items() - known.items(), body[:99], each) for each in statuses if each[0] == "5"]
    assert not faults, "\n".join(map(str, faults))
