from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck.management.passwords import password_for
from hyperstruck.models import Role
from hyperstruck.organizations import add_member, find_organization


class Command(BaseCommand):
    help = "Adds a person to an organization. The password comes from HYPERSTRUCK_PASSWORD or a prompt."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--org", required=True, metavar="NAME")
        parser.add_argument("--role", required=True, choices=Role.values)

    def handle(self, *, email: str, org: str, role: str, **_: Any) -> None:
        organization = find_organization(org)
        add_member(organization=organization, email=email, password=password_for(email), role=Role(role))
        self.stdout.write(f"Added {email} to {organization.name} as {role}.")
