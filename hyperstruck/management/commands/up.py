from io import StringIO
from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command

from hyperstruck.launcher.up import up
from hyperstruck.models import Organization


class Command(BaseCommand):
    help = "Runs the database, Redis, the web server, a worker and beat, on loopback."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add an organization with invented runs")

    def handle(self, *, port: int, demo: bool, **_: Any) -> None:
        def prepare() -> str:
            call_command("reapply")
            return _add_demo() if demo else _first_step()

        up(port=port, prepare=prepare)


def _add_demo() -> str:
    output = StringIO()
    call_command("demo", stdout=output)
    return output.getvalue()


def _first_step() -> str:
    if Organization.objects.exists():
        return ""
    return "Nobody can sign in yet. Run: hyperstruck createorg NAME --owner EMAIL\n"
