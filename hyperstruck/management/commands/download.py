from typing import Any

from django.core.management import BaseCommand

from hyperstruck.home import cache
from hyperstruck.launcher.downloads import programs, require_models


class Command(BaseCommand):
    help = "Fetches the models and the servers' programs now, for an image or a machine that will be offline."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        require_models()
        programs()
        self.stdout.write(f"Everything is in {cache()}.")
