from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from tqdm import tqdm

from claims.importing.files import Fault, values_in
from claims.importing.preview import preview
from claims.importing.records import Defaults, Recorded, runs_in
from claims.importing.storing import NEW, rehearsal, rehearse_run, store_run
from claims.management.options import add_agent_options, moment
from claims.management.reporting import Outcome, in_turn, summed_up
from claims.runs import run_id_of
from documents.formats.errors import Unreadable
from hyperstruck.bells import left_to_the_sweep
from hyperstruck.errors import Refusal
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.models import Agent
from hyperstruck.organizations import choose_agent


class Command(BaseCommand):
    help = "Reads recorded runs: episodes, and OpenAI's or Anthropic's message logs, as JSON or JSON Lines."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE")
        add_agent_options(parser)
        parser.add_argument("--date", type=moment, help="when the runs that do not say took place, such as 2026-10-04")
        parser.add_argument("--dry-run", action="store_true", help="show the claims and the queue, and store nothing")

    @left_to_the_sweep()
    def handle(
        self, *, paths: list[Path], org: str | None, agent: str | None, date: datetime | None, dry_run: bool, **_: Any
    ) -> None:
        if missing := [path for path in paths if not path.is_file()]:
            raise Refusal(f"There is no file {missing[0]}.")
        ensure_models()
        outcomes, new_ids = Counter[str](), []
        with rehearsal() if dry_run else nullcontext():
            chosen = choose_agent(org, agent)
            runs = _runs_in(paths, Defaults(chosen.name, bool(agent), date))
            for (place, run_id), (outcome, cause) in in_turn(
                ((at, _id_of(run)), _begin(chosen, run, dry_run)) for at, run in runs
            ):
                outcomes[outcome] += 1
                if cause:
                    with tqdm.external_write_mode():
                        self.stdout.write(f"{place}: {outcome}. {cause}")
                elif dry_run and outcome == NEW:
                    new_ids.append(run_id_of(chosen.id, run_id))
            for line in [*preview(chosen, new_ids), "This was a dry run: nothing was stored."] if dry_run else ():
                self.stdout.write(line)
        self.stdout.write(summed_up(outcomes) if outcomes else "There are no runs.")


def _begin(agent: Agent, run: Recorded | Fault, is_dry: bool) -> Outcome | Callable[[], Outcome]:
    if isinstance(run, Fault):
        return "failed", run.cause
    return rehearse_run(agent, run) if is_dry else store_run(agent, run)


def _id_of(run: Recorded | Fault) -> str:
    return "" if isinstance(run, Fault) else run.run_id


def _runs_in(paths: Sequence[Path], defaults: Defaults) -> Iterator[tuple[str, Recorded | Fault]]:
    for path in paths:
        try:
            with path.open("rb") as file, _bar(path) as bar:
                for line, run in runs_in(values_in(file, advanced=bar.update), defaults):
                    yield f"{path}:{line}", run
        except OSError as error:
            yield str(path), Fault(f"{error.strerror}.")
        except (Unreadable, UnicodeError):
            yield str(path), Fault("It is binary, damaged or in an unknown encoding. Save it as JSON, in UTF-8.")


def _bar(path: Path) -> "tqdm[Any]":
    return tqdm(desc=path.name[:40], total=path.stat().st_size, unit="B", unit_scale=True, disable=None, leave=False)
