from typing import Any

from django.core.management import BaseCommand, CommandParser

from claims.management.recovering import show_verification, telling_of_stores
from hyperstruck.organizations import find_organization


class Command(BaseCommand):
    help = "Checks keys, hashes, citations, the reverse index, each stored line and the jobs. It changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--org", metavar="NAME", help="by default, every organization")

    def handle(self, *, org: str | None, **_: Any) -> None:
        with telling_of_stores():
            show_verification(self.stdout.write, find_organization(org).id if org else None)
