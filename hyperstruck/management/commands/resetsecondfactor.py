from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck.second_factor import reset_for_operator


class Command(BaseCommand):
    help = "Removes a person's second factor, when no admin can: for the only owner, or a member of two organizations."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **_: Any) -> None:
        reset_for_operator(email)
        self.stdout.write(f"{email} now signs in without a code, and can set up another second factor.")
