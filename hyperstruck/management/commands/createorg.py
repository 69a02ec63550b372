from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck.management.passwords import password_for
from hyperstruck.organizations import create_organization


class Command(BaseCommand):
    help = "Makes an organization and its owner. The password comes from HYPERSTRUCK_PASSWORD or a prompt."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--owner", required=True, metavar="EMAIL")

    def handle(self, *, name: str, owner: str, **_: Any) -> None:
        password = password_for(owner)
        create_organization(name=name, owner_email=owner, password=password)
        self.stdout.write(f"Made {name}, owned by {owner}{'' if password else ', who keeps their password'}.")
