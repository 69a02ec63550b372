from ipaddress import ip_address
from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck.errors import CannotStart
from hyperstruck.launcher import duties
from hyperstruck.launcher.apart import become, prepare_to_serve


class Command(BaseCommand):
    help = "Serves the API and the pages, on your own PostgreSQL, Redis and stores. Run any number."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", type=ip_address, default=duties.LOOPBACK, help="the IP address to listen on")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=duties.WEB_PROCESSES, help="processes, of four threads each")

    def handle(self, *, host: object, port: int, workers: int, **_: Any) -> None:
        if workers < 1:
            raise CannotStart("--workers must be 1 or more.")
        duties.require_free(port, str(host))
        prepare_to_serve()
        become(duties.web(host=str(host), port=port, workers=workers))
