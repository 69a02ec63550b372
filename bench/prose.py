"""Scores the local prose reader: python -m bench.prose [FILES...] [--docred FILE] [--misses]

Each file has rows of {style, title, heading, before, text, facts: [{subject, attribute: [wordings], value, kind}]}.
A row becomes a small document, is segmented as any other is, and only its `text` is read.

A claim is right if all four of these agree with a fact that no other claim has taken:

- subject: the same `name_key`, without a leading "the";
- value: equal once typed, or the words of one are a run within the other's and at least a third of them. A denial is
  compared by what it denies ("has no lift" by its attribute), and an obligation's deed may be any length;
- attribute: a content word, of it or its qualifiers, shares a stem with an accepted wording. An obligation's labels
  are mostly "must" or "required to", so its attribute may share the stem with the labelled value instead;
- class: answer (a value or a change), negation, obligation, or non-answering (any other kind).

Every other claim is wrong, even if it is true and the labels leave it out.

--docred takes rows of {text, title, triples}. A claim is right if its subject and value are a triple's two ends, in
either order. Those labels are noisy and leave out much, so both figures are low bounds.
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from claims.reading.candidates import Candidate
from claims.reading.frames import Frame
from claims.reading.prose import Parser, load_parser, read_prose
from claims.rules.names import name_key
from claims.rules.values import typed, written
from claims.rules.words import search_words
from documents.segmenter import segment
from hyperstruck.parser_model import ensure_parser_model

SENTENCES = Path(__file__).parent / "sentences"
_CLASSES = {"value": "answer", "change": "answer", "negation": "negation", "obligation": "obligation"}


def read_rows(parser: Parser, rows: list[Any]) -> tuple[list[list[Candidate]], float]:
    """Each row is a part of one document, so that they are parsed in batches. Also gives sentences a second."""
    parts = [
        (f"# {row['heading']}\n\n" if row.get("heading") else "") + f"{row.get('before') or ''} {row['text']}".strip()
        for row in rows
    ]
    outline = segment("\n\n\f\n\n".join(parts))
    wanted = {unit.index for unit in outline.units if unit.text in rows[unit.part]["text"]}
    started = time.process_time()
    candidates = read_prose(parser, outline, [Frame(title=row.get("title") or "") for row in rows], wanted)
    speed = len(rows) / (time.process_time() - started)
    claims: list[list[Candidate]] = [[] for _ in rows]
    for candidate in candidates:
        claims[outline.units[candidate.unit].part].append(candidate)
    return claims, speed


def class_of(claim: Candidate) -> str:
    if claim.duty:
        return "obligation"
    if claim.value.type == "none":
        return "negation"
    return "non-answering" if claim.bearing else "answer"


def stems(text: str) -> set[str]:
    return {re.sub(r"(?:ing|ed|er|ment|ion|e|y|ie)$", "", word)[:5] or word for word in search_words(text)}


def same_name(one: str, other: str) -> bool:
    return name_key(re.sub(r"(?i)^the ", "", one)) == name_key(re.sub(r"(?i)^the ", "", other))


def same_value(said: str, labelled: str, *, least_share: float = 1 / 3) -> bool:
    short, long = sorted((search_words(said), search_words(labelled)), key=len)
    is_within = bool(short) and f" {' '.join(short)} " in f" {' '.join(long)} "
    return typed(said).key == typed(labelled).key or (is_within and len(short) >= least_share * len(long))


def agrees(claim: Candidate, fact: Any) -> bool:
    is_none = claim.value.key == "none:"
    said = [claim.attribute, "none"] if is_none else [str(claim.leaves[0]), written(claim.value.shown)]
    wordings = " ".join([*fact["attribute"], fact["value"] if claim.duty or is_none else ""])
    return (
        same_name(claim.subject.label, fact["subject"])
        and class_of(claim) == _CLASSES.get(fact["kind"], "non-answering")
        and any(same_value(each, fact["value"], least_share=0 if claim.duty else 1 / 3) for each in said)
        and bool(
            stems(" ".join([claim.attribute, *claim.qualifiers.values()])) & stems(wordings)
            or claim.attribute in fact["attribute"]
        )
    )


def joins(claim: Candidate, triple: list[str]) -> bool:
    ends = (triple[0], triple[2])
    return any(same_name(claim.subject.label, a) and same_value(str(claim.leaves[0]), b) for a, b in (ends, ends[::-1]))


def score(parser: Parser, path: Path, *, is_docred: bool, shows_misses: bool) -> None:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    claims, speed = read_rows(parser, rows)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row, found in zip(rows, claims, strict=True):
        facts = row["triples" if is_docred else "facts"]
        missed, wrong = list(facts), []
        for claim in found:
            if fact := next((fact for fact in missed if (joins if is_docred else agrees)(claim, fact)), None):
                missed.remove(fact)
            else:
                wrong.append(claim)
        counts[row.get("style", "all")].update(
            rows=1, claims=len(found), facts=len(facts), right=len(found) - len(wrong)
        )
        if shows_misses and (wrong or (missed and not is_docred)):
            show(row["text"], wrong, [] if is_docred else missed)
    print(f"{path.name}: {len(rows)} sentences, {speed:.0f} a second")
    for style, count in sorted(counts.items()):
        right, claimed, labelled = count["right"], count["claims"], count["facts"]
        if labelled:
            precision = f"precision {right / max(claimed, 1):.2f} ({right}/{claimed})"
            print(f"  {style:9} {precision}  recall {right / labelled:.2f} ({right}/{labelled})")
        else:
            print(f"  {style:9} {claimed / count['rows']:.3f} claims a sentence ({claimed}/{count['rows']})")


def show(text: str, wrong: list[Candidate], missed: list[Any]) -> None:
    print(text)
    for claim in wrong:
        value, kind = written(claim.value.shown), claim.bearing or class_of(claim)
        print(f"    wrong:  {claim.subject.label} / {claim.attribute} / {value} / {kind}")
    for fact in missed:
        print(f"    missed: {fact['subject']} / {', '.join(fact['attribute'])} / {fact['value']} / {fact['kind']}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("files", nargs="*", type=Path)
    options.add_argument("--docred", type=Path)
    options.add_argument("--misses", action="store_true", help="print each wrong claim and missed fact")
    args = options.parse_args()
    parser = load_parser(ensure_parser_model())
    for path in args.files or ([] if args.docred else sorted(SENTENCES.glob("*.jsonl"))):
        score(parser, path, is_docred=False, shows_misses=args.misses)
    if args.docred:
        score(parser, args.docred, is_docred=True, shows_misses=args.misses)


if __name__ == "__main__":
    main()
