from typing import Any

from django.core.management import BaseCommand

from hyperstruck.launcher import duties
from hyperstruck.launcher.apart import become, prepare_apart


class Command(BaseCommand):
    help = "Tells the workers when periodic work is due. Run one."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        prepare_apart()
        become(duties.beat())
