from typing import Any

from django.core.management import BaseCommand

from hyperstruck.launcher import duties
from hyperstruck.launcher.apart import become, prepare_to_serve


class Command(BaseCommand):
    help = "Reads runs and documents, on your own PostgreSQL, Redis and stores. Run any number."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        prepare_to_serve()
        become(duties.worker())
