import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone
from tqdm import tqdm

from claims.management.options import add_agent_options, moment
from claims.management.reporting import Outcome, in_turn, outcome_of, summed_up
from claims.rules.reach import CHANNELS
from documents import formats
from documents.formats.limits import FILE_BYTES
from documents.models import Version
from documents.uploads import Accepted, Upload, accept_upload, scopes_in
from hyperstruck import jobs
from hyperstruck.bells import left_to_the_sweep
from hyperstruck.errors import Refusal
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.launcher.processes import say
from hyperstruck.organizations import choose_agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

_ACTOR = UUID(int=0), "the ingest command"


class Command(BaseCommand):
    help = "Stores files, and the files in folders, as documents, and reads them."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        add_agent_options(parser)
        parser.add_argument("--prefix", type=_label, default="", help="put before each document's id")
        parser.add_argument("--type", choices=formats.TYPES, help="for files whose names do not say")
        parser.add_argument("--channel", choices=sorted(CHANNELS), metavar="CHANNEL", help="how the files reached you")
        parser.add_argument("--source-id", type=_label, default="", metavar="NAME", help="who wrote them")
        parser.add_argument(
            "--subject", type=_label, default="", metavar="NAME", help="the entity to file all claims under"
        )
        parser.add_argument("--date", type=moment, help="when they were written, such as 2026-10-04")
        parser.add_argument("--relation", choices=Version.Relation.values, default="amends")
        parser.add_argument(
            "--complete-scopes", type=_label, default="", metavar="A,B", help="what `replaces` covers in full"
        )

    @left_to_the_sweep()
    def handle(self, *, paths: list[Path], org: str | None, agent: str | None, **options: Any) -> None:
        files, outcomes = _by_doc_id(paths), Counter[str]()
        chosen = choose_agent(org, agent)
        ensure_models()
        scope = Scope(chosen.organization_id, (chosen.id,), Purpose.INGEST)
        sizes = {doc_id: path.stat().st_size for doc_id, path in files.items()}
        with tqdm(total=sum(sizes.values()), unit="B", unit_scale=True, disable=None, leave=False) as bar:
            begun = (
                (each, _ingest(scope, options["prefix"] + each, path, path in paths, options))
                for each, path in files.items()
            )
            for doc_id, (outcome, detail) in in_turn(begun):
                outcomes[outcome] += 1
                with tqdm.external_write_mode():
                    self.stdout.write(f"{doc_id}: {outcome}{detail}")
                bar.update(sizes[doc_id])
        self.stdout.write(summed_up(outcomes))


def _by_doc_id(paths: Sequence[Path]) -> dict[str, Path]:
    """A file's id is its path from here. Elsewhere, it is its path from what was named."""
    files: dict[str, Path] = {}
    for root in paths:
        if not root.exists():
            raise Refusal(f"There is no file or folder {root}.")
        for path in _files_in(root) if root.is_dir() else [root]:
            whole, named = Path(os.path.abspath(path)), Path(os.path.abspath(root))  # noqa: PTH100  (keeps links)
            relative = whole.relative_to(Path.cwd() if whole.is_relative_to(Path.cwd()) else named.parent)
            doc_id = re.sub(r"\.{2,}", ".", os.fsencode(relative).decode(errors="replace"))
            if not files.setdefault(doc_id, path).samefile(path):
                raise Refusal(f"{files[doc_id]} and {path} would be one document. Name the folder that holds both.")
    return files


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, and the lock files that office programs leave."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts):
            yield path


def _ingest(
    scope: Scope, doc_id: str, path: Path, is_named: bool, options: dict[str, Any]
) -> Outcome | Callable[[], Outcome]:
    if not (document_type := formats.type_of(path.name) or options["type"]):
        return "failed" if is_named else "skipped", ". Its name does not say which type it is. Give --type."
    upload = Upload(
        doc_id=doc_id,
        document_type=document_type,
        actor=_ACTOR,
        channel=options["channel"],
        relation=options["relation"],
        complete_scopes=scopes_in(options["complete_scopes"]),
        file_name=doc_id.rpartition("/")[2],
        subject=options["subject"],
        source_id=options["source_id"],
        occurred_at=options["date"],
    )
    try:
        FILE_BYTES.check(path.stat().st_size)
        content = path.read_bytes()
        with scoped(scope):
            accepted = accept_upload(scope=scope, upload=upload, content=content, now=timezone.now(), rings=False)
    except OSError as error:
        return "failed", f". {error.strerror or 'The file store is unavailable'}."
    except Refusal as refusal:
        return "failed", f". {refusal}"
    return partial(_see_through, accepted)


def _see_through(accepted: Accepted) -> Outcome:
    assert accepted.document.job
    try:
        job = jobs.see_through(accepted.document.job)
    except KeyboardInterrupt:
        say(f"{accepted.document.doc_id} is stored, with a few after it. `hyperstruck up` will read them.")
        raise
    if not accepted.is_enqueued and job.state == job.State.FINISHED:
        return "unchanged", ""
    return outcome_of(job, "new version" if accepted.outcome == "new_version" else "stored")


def _label(text: str) -> str:
    return os.fsencode(text).decode(errors="replace")
