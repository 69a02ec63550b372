"""Inputs of any size, usual and odd, and the reading of them that needs no database."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from importlib import import_module
from typing import Any
from uuid import UUID

from bench import workload
from claims.episodes import Report
from claims.ingest.scanned import scan_upload
from claims.observations import MOST_CLAIMS_IN_A_RUN, Arrival, masker_for, observe, read_run
from claims.reading import layout, prose
from claims.reading.masks import masked
from claims.scanned import scan_episode
from documents.uploads import Upload
from hyperstruck import jsontext
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope

_files = import_module("tests.documents.files")
_NOBODY = UUID(int=0)


def read(kind: str, content: bytes, parser: Any = None) -> None:
    """`kind` is a type of file, or "run". Sentences are read only with a parser."""
    if kind == "run":
        run = scan_episode(
            Report.model_validate(jsontext.from_bytes(content)).episode, arrived_at=datetime.now(UTC), profiles={}
        )
        observe(
            read_run(run),
            scope=Scope(_NOBODY, (_NOBODY,), Purpose.INGEST),
            arrival=Arrival(_NOBODY, _NOBODY),
            known_routes=(),
        )
        return
    outline = scan_upload(Upload(doc_id="a", document_type=kind, actor=(_NOBODY, "")), content).outline
    frames, wanted = layout.frames_of(outline, subject=None, title="Notes"), range(len(outline.units))
    survey = layout.Survey(outline)
    routes, texts = layout.read_routes(survey, frames, lambda _: None), [unit.text for unit in outline.units]
    masker = masker_for(texts, routes.route_numbers, lambda _: [])
    list(map(masker.spans, texts))
    layout.contexts_of(survey)
    found = layout.read_layout(survey, frames, wanted, most_claims=MOST_CLAIMS_IN_A_RUN).candidates
    for each in found + (prose.read_prose(parser, outline, frames, wanted) if parser else []):
        masked(each, masker)


def run_of(*results: object, **args: object) -> bytes:
    args = {"supplier": "Norwell Cartage"} | args
    steps = [{"id": "s", "name": "get_supplier", "args": args, "result": result} for result in results]
    episode = {"run_id": "r", "goal": "Work", "steps": steps, "outcome": {"is_success": True}}
    return json.dumps({"agent_name": "bench", "episode": episode}).encode()


def _rows(count: int) -> list[list[str]]:
    return [line.split(";") for line in workload.table(workload.firms(count, 1)).splitlines()]


def _records(count: int) -> list[dict[str, Any]]:
    return [{"name": name, **facts} for name, facts in workload.firms(count, 1)]


def _paragraphs(count: int) -> list[str]:
    return "\n\n".join(map(workload.prose, workload.firms(count, 1))).split("\n\n")


def _each(count: int, form: str) -> str:
    """{n} is a number, and {w} a word, that differs each time."""
    letters = str.maketrans("0123456789", "abdeiklmno")
    return "".join(form.format(n=10_000_000 + n, w=f"T{n:05}".translate(letters)) for n in range(count))


def _pdf(count: int) -> Any:
    return _files.pdf(
        *(workload.prose(firm)[3:].replace(". ", ".\n").splitlines() for firm in workload.firms(count, 1))
    )


# Each name begins with its kind. The argument counts firms of ten facts, or as much of something else.
USUAL: dict[str, Callable[[int], Any]] = {
    "run of many steps": lambda n: json.dumps(
        {"agent_name": "bench", "episode": workload.episode("r", workload.firms(n, 1))}
    ),
    "run with one long list": lambda n: run_of(_records(n)),
    "markdown": lambda n: "\n\n".join(_paragraphs(n)),
    "text": lambda n: "\n\n".join(_paragraphs(n)).replace("## ", ""),
    "html": lambda n: "".join(f"<h2>{p[3:]}</h2>" if p[0] == "#" else f"<p>{p}</p>" for p in _paragraphs(n)),
    "pdf": _pdf,
    "docx": lambda n: _files.docx(*_paragraphs(n)),
    "eml": lambda n: _files.eml("\n\n".join(_paragraphs(n))),
    "csv": lambda n: workload.table(workload.firms(n, 1)),
    "xlsx": lambda n: _files.xlsx(_rows(n)),
    "json": lambda n: json.dumps(_records(n)),
}
ODD: dict[str, Callable[[int], Any]] = {
    "run with many fields": lambda n: run_of(dict.fromkeys(_each(10 * n, "{w} ").split(), 1)),
    "run with many ids": lambda n: run_of({f"{w}_id": w for w in _each(10 * n, "{w} ").split()}),
    "run with many values of a field": lambda n: run_of({"ports": _each(10 * n, "{w} ").split()}),
    "run with many arguments": lambda n: run_of(_records(n), **{w: w for w in _each(5 * n, "{w} ").split()}),
    "run that keeps changing a value": lambda n: run_of(*({"gate": at} for at in range(n))),
    "run with many secrets": lambda n: run_of(
        [{"name": w, "password": f"{w}x9!"} for w in _each(10 * n, "{w} ").split()]
    ),
    "run with many routes": lambda n: run_of(
        [{"name": f"Firm {at}", "bsb": "062-000", "account_number": f"{55104410 + at}"} for at in range(5 * n)]
    ),
    "run with many routes in a record": lambda n: run_of(
        {f"{w}_bank_account_number": str(55104410 + at) for at, w in enumerate(_each(5 * n, "{w} ").split())}
    ),
    "run with a table of many columns": lambda n: run_of(
        "\n".join([_each(10 * n, "{w},"), *[_each(10 * n, "{n},")] * 2])
    ),
    # One long thing, and many others that stand under it.
    "run with a long argument": lambda n: run_of(_records(n), region=_each(100 * n, "{w} ")),
    "run with a long subject": lambda n: run_of(_records(n), supplier=_each(100 * n, "{w}")),
    "run with a long field name": lambda n: run_of({_each(100 * n, "{w}_"): _each(5 * n, "{w} ").split()}),
    "run with a long id": lambda n: run_of({"id": _each(100 * n, "{n}"), "ports": _each(5 * n, "{w} ").split()}),
    "run with a long column": lambda n: run_of(
        {"columns": ["name", _each(100 * n, "{w}")], "rows": [["Ayr", 1]] * 5 * n}
    ),
    "json with a long key": lambda n: json.dumps({_each(100 * n, "{w}_"): _each(5 * n, "{w} ").split()}),
    "csv with a long header": lambda n: f"Supplier,{_each(100 * n, '{w}')}\n" + _each(5 * n, "{w} Ltd,{n}\n"),
    "markdown with a long heading": lambda n: f"# {_each(100 * n, '{w} ')}\n\n" + _each(5 * n, "{w}: {n}\n\n"),
    "markdown with a long link": lambda n: f"[a]: /{_each(100 * n, '{w}')}\n\n" + _each(5 * n, "[a] {w}\n\n"),
    "text of pairs": lambda n: "Company: Norwell\n" + _each(10 * n, "{w}: {n}\n"),
    "text of routes": lambda n: _each(5 * n, "Pay {w} Ltd\nBSB: 062-000\nAccount number: {n}\n\n"),
    "text of routes on one line": lambda n: _each(5 * n, "BSB 062-000 account {n} "),
    "text of passwords": lambda n: _each(10 * n, "password: {w}{n}\n"),
    "text of an invoice": lambda n: "Tax invoice\nInvoice number: 1\n" + _each(5 * n, "{w} Pty Ltd\nTotal: ${n}\n"),
    "text of forwarded mails": lambda n: _each(
        3 * n, "From: {w} <{w}@a.example>\nTo: b@a.example\nSubject: {w}\n\nHi\n\n"
    ),
    "markdown of headings": lambda n: _each(10 * n, "## {w} Ltd\n\n"),
    "markdown list": lambda n: "Depots:\n\n" + _each(10 * n, "- {w}\n"),
    # The first 200 fill one unit. Each cell after them is a unit of its own, and costs far more.
    "csv of many columns": lambda n: "\n".join([_each(200 + 10 * n, "{w},"), *[_each(200 + 10 * n, "{n},")] * 2]),
    "csv of one name": lambda n: "Supplier,Gate\n" + _each(10 * n, "Norwell Cartage,{n}\n"),
    "html with many rules": lambda n: (
        f"<style>{_each(10 * n, '.{w}{{color:red}}')}</style>" + _each(10 * n, '<p class="{w}">{w}')
    ),
    "html of many tables": lambda n: _each(3 * n, "<table><tr><td>{w}<td>{n}<tr><td>a<td>b</table>"),
    "pdf of one crowded page": lambda n: _files.drawn_pdf(
        "".join(_files.drawn(f"w{at}", 20 + at * 37 % 560, 20 + at * 53 % 750, 6) for at in range(10 * n))
    ),
    "eml with many headers": lambda n: "From: a@a.example\n" + _each(10 * n, "To: {w} <{w}@a.example>\n") + "\nHi",
}


def made(name: str, count: int) -> tuple[str, bytes]:
    content = (USUAL | ODD)[name](count)
    return name.split()[0], content.encode() if isinstance(content, str) else content


# Repeated without a break, these are what makes a careless pattern or loop go back over its input.
_RUNS = [
    *" \t\na1A-.,:;_/\\*#>|=@&%$([{<\"'`語\u0301",
    "a ",
    "1 ",
    "A ",
    "a.",
    "1.",
    "1,",
    "1-",
    "a@",
    "a:",
    "a: ",
    "a=",
    ". ",
]
_RUNS += ["A. ", "a\n", "> ", "- ", "[a](", "![", "<a ", "**a", "&a", "=?a?", "http://", "eyJ", "-----BEGIN ", "GB29 "]
_RUNS += ["password ", "token=", "account ", "Ltd ", "and ", "Mr. ", "June 1 ", "\\u00", "a,b\n", "| a "]
_PLACES: dict[str, Callable[[str], tuple[str, bytes]]] = {
    "a result": lambda text: ("run", run_of(text)),
    "a run's fields": lambda text: ("run", run_of({text: 1, "city": text, "name": text, "iban": text}, id=text)),
    "text": lambda text: ("text", f"The depot that lies furthest north is run by Norwell Cartage\n{text}".encode()),
    "markdown": lambda text: ("markdown", f"# {text}\n\nCity: {text}".encode()),
    "html": lambda text: ("html", f'<style>{text}</style><p style="color:{text}">{text}'.encode()),
    "csv": lambda text: ("csv", f"Supplier,{text}\nNorwell,{text}".encode()),
    "eml": lambda text: ("eml", f"From: {text}\nSubject: {text}\nContent-Type: text/plain; {text}\n\n{text}".encode()),
}
REPEATS = [(place, piece) for place in _PLACES for piece in _RUNS]


def repeated(place: str, piece: str, length: int) -> tuple[str, bytes]:
    return _PLACES[place](f"a{piece * (length // len(piece))}\x7f,")
