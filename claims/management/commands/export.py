from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from claims.recall.export import export_agent
from hyperstruck.errors import Refusal
from hyperstruck.organizations import agents_named


class Command(BaseCommand):
    help = "Prints an agent's claims as JSON Lines. Masked values stay masked."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--org", metavar="NAME", help="needed only to tell agents apart")
        parser.add_argument("--agent", metavar="NAME", help="needed if there is more than one")

    def handle(self, *, org: str | None, agent: str | None, **_: Any) -> None:
        if len(found := agents_named(org, agent)) != 1:
            raise Refusal("Name one agent with --org and --agent." if found else "There is no agent to export.")
        for part in export_agent(found[0], actor=None, now=timezone.now()):
            self.stdout.write(part.decode(), ending="")
