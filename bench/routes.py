"""Times the API's lists and decisions on a crowded agent. `bench.scale` runs it."""

import re
from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import Any
from uuid import uuid4

from bench import crowd, workload
from bench.installation import ALL_SCOPES, Client, Installation
from bench.pages import Browser

# A route as `/openapi.json` has it, with what sets this call apart. Then each request's path and body.
Case = tuple[str, list[tuple[str, Any]]]

_REPEATS = 5
_ELSEWHERE = re.compile(r"POST /resolve|.*/claims/search|.*/documents/.*|.*/lineage")


def agent_of(claims: int) -> str:
    return f"crowd of {claims}"


def measure(installation: Installation, claims: int) -> dict[str, float]:
    key = installation.client(agent_of(claims), ALL_SCOPES)
    crowd.fill(key, claims)
    browser, owner, agent = Browser(installation.port), Client(installation.port, "", ""), key.agent_path()
    browser.sign_in()
    owner.credentials = browser.credentials()
    figures = {}
    for client, cases in ((key, _reads), (key, _run_loop), (owner, _decisions), (owner, _erasures)):
        for name, requests in cases(key):
            if name.startswith("POST {A}/erasure"):  # within five minutes of signing in
                browser.sign_in()
                owner.credentials = browser.credentials()
            figures[name] = median(_milliseconds(client, path.replace("{A}", agent), body) for path, body in requests)
    _require_every_route(key, figures)
    return figures


def _milliseconds(client: Client, path: str, body: object) -> float:
    began = perf_counter()
    client.send(path, body)
    return (perf_counter() - began) * 1000


def _require_every_route(key: Client, figures: dict[str, float]) -> None:
    timed = {re.split("[?,]", name)[0] for name in figures}
    for path, methods in key.ask("/openapi.json")["paths"].items():
        short = re.sub(r"\{(?!A})[^}]*}", "*", path.removeprefix("/v1").replace("/agents/{agent_id}", "{A}"))
        for route in (f"{method.upper()} {short}" for method in methods):
            if route not in timed and not _ELSEWHERE.fullmatch(route):
                raise RuntimeError(f"No bench times {route}.")


def _same(name: str, *ids: str, body: object = None) -> Case:
    return name, [(_path(name, *ids), body)] * _REPEATS


def _each(name: str, ids: list[str], **body: Any) -> Case:
    """A list in the body has one value for each request."""
    bodies = ({k: v[at] if isinstance(v, list) else v for k, v in body.items()} for at in range(len(ids)))
    return name, [(_path(name, own), {"request_id": str(uuid4()), **b}) for own, b in zip(ids, bodies, strict=True)]


def _path(name: str, *ids: str) -> str:
    return name.split()[1].rstrip(",").replace("*", ids[0] if ids else "")


def _wide(key: Client) -> str:
    return str(key.ask(f"{key.agent_path()}/entities?q={crowd.WIDE.split()[0]}")["items"][0]["id"])


def _attributes(key: Client) -> dict[str, str]:
    return {each["name"]: each["id"] for each in key.everything(f"{key.agent_path()}/attributes")}


def _reads(key: Client) -> Iterator[Case]:
    for query in ("", "?order=raised", "?order=due", "?state=conflicting", "?kind=obligation", "?detail=full"):
        yield _same(f"GET {{A}}/claims{query}")
    yield _same("GET {A}/claims?as_of=*", "2100-01-01T00:00:00Z")
    yield _same("GET {A}/claims?attribute=*", _attributes(key)["clinic town"])
    yield _same("GET {A}/claims?entity=*", _wide(key))
    yield _same("GET {A}/entities/*/dossier", _wide(key))
    for path in ("entities", "entities?q=m", "attributes", "to-decide", "documents", "retention"):
        yield _same(f"GET {{A}}/{path}")
    for path in ("/agents", "/org/claims/quarantine", "/org/claims/abstained", "/org/claims/split-proposals"):
        yield _same(f"GET {path}")
    wanted = {"entity": crowd.WIDE, "attribute": "item 7 price"}
    yield _same("POST {A}/bind", body=wanted)
    yield _same("POST {A}/check", body=wanted | {"value": 7})


def _run_loop(key: Client) -> Iterator[Case]:
    """Only the acceptance. The reading is waited for, so that it slows nothing that follows."""
    firms, named = workload.firms(_REPEATS, seed=9), {"agent_name": key.agent}
    episodes = [named | {"episode": workload.episode(firm[0], [firm])} for firm in firms]
    for path in ("/observe", "/reinforce"):
        yield f"POST {path}", [(path, body) for body in episodes]
    yield "POST /decline", [("/decline", named | {"run_id": uuid4().hex, "reason": "Nothing"}) for _ in firms]
    items = [{"id": "1", "content": workload.prose(firm)} for firm in firms]
    bodies = [named | {"run_id": f"distill:{at}", "evidence": [item]} for at, item in enumerate(items)]
    yield "POST /distill", [("/distill", body) for body in bodies]
    key.wait_for(f"distill:{_REPEATS - 1}")
    yield _same("GET /learning-runs/*/status", "run-0")


def _decisions(key: Client) -> Iterator[Case]:
    def first(path: str, field: str = "items") -> list[Any]:
        return list(key.ask(path.replace("{A}", key.agent_path()))[field][:_REPEATS])

    for verb in ("release", "reject"):
        held = _each(f"POST {{A}}/claims/*/{verb}", [row["claim_id"] for row in first("/org/claims/quarantine")])
        yield held
    yield _each("POST {A}/decisions/*/undo", [body["request_id"] for _, body in held[1]])
    rows = first("/org/claims/abstained")
    homes = [row["likely_homes"][0]["id"] for row in rows]
    yield _each("POST {A}/claims/*/adopt", [row["claim_id"] for row in rows], attribute_id=homes)
    proposals = [row["proposal_id"] for row in first("/org/claims/split-proposals")]
    yield _each("POST {A}/claims/split-proposals/*/resolve", proposals, status="confirmed")
    yield _each(
        "POST {A}/duplicates/*/dismiss",
        [e["duplicate"]["id"] for e in first("{A}/to-decide?kind=duplicate", "entries")],
    )
    attributes, wide = _attributes(key), _wide(key)
    towns = first(f"{{A}}/claims?state=conflicting&attribute={attributes['clinic town']}")
    sides = [line["beside"][0]["id"] for line in towns]
    yield _each("POST {A}/verdicts", sides, statement_id=sides, outcome="stands")
    prices = [line["current"]["id"] for line in first(f"{{A}}/claims?entity={wide}")]
    yield _each("POST {A}/statements", prices, replaces=prices, value={"type": "number", "number": -1})
    yield _each("POST {A}/entities/*/aliases", [wide] * _REPEATS, alias=[f"Alias {c}" for c in "VWXYZ"])
    yield _each("POST {A}/settings", [""] * _REPEATS, reachable_claims="hold")
    yield _each("POST {A}/attributes/*/nature, of every firm", [attributes["home port"]], ages_after_days=400)
    yield _each("POST {A}/attributes/*/fold, of every firm", [attributes["buyer"]], into=attributes["home port"])
    firms = [line["entity"]["id"] for line in towns]
    yield _each("POST {A}/entities/*/merge, a firm into the wide one", firms, into=wide)
    yield _each("POST {A}/entities/*/split, a firm from the wide one", firms)
    yield _each("POST {A}/entities/*/merge, the wide firm", [wide], into=firms[0])
    yield _each("POST {A}/entities/*/split, the wide firm", [wide])
    yield _same("GET {A}/decisions")


def _erasures(key: Client) -> Iterator[Case]:
    """`bench.erasure` carries out the large ones."""
    firm = key.ask(f"{key.agent_path()}/entities?q=m")["items"][0]["id"]
    yield _same("POST {A}/entities/*/erasure?dry_run=true", firm, body={})
    name = "POST {A}/sources/withdrawal?dry_run=true, of most claims"
    yield name, [(_path(name), {"source": "declared:crm"})]
    yield _same("POST {A}/retention?dry_run=true", body={"days": 1})
    yield _same("POST {A}/erasure?dry_run=true", body={})
    yield _same("POST /org/end-users/erasure, unknown", body={"user_id": "nobody"})
    name = "POST {A}/entities/*/erasure"
    yield name, [(_path(name, firm), {})]
    yield _same("GET /org/erasures")
    yield _same("GET /org/erasures/*", key.ask("/org/erasures")["items"][0]["id"])
