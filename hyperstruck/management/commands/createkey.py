from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck.keys import DEFAULT_SCOPES, SCOPES, create_key
from hyperstruck.organizations import find_organization


class Command(BaseCommand):
    help = "Makes an API key and prints it. It cannot be shown again."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--org", required=True, metavar="NAME")
        parser.add_argument("--name", required=True, metavar="LABEL")
        reach = parser.add_mutually_exclusive_group(required=True)
        reach.add_argument("--agent", metavar="NAME", help="made if it is new")
        reach.add_argument("--all-agents", action="store_true")
        parser.add_argument("--scopes", default=",".join(DEFAULT_SCOPES), help=f"of {', '.join(SCOPES)}")

    def handle(self, *, org: str, name: str, agent: str | None, scopes: str, **_: Any) -> None:
        wanted = scopes.replace(",", " ").split()
        self.stdout.write(create_key(organization=find_organization(org), label=name, agent_name=agent, scopes=wanted))
