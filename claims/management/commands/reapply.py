from typing import Any

from django.core.management import BaseCommand

from claims.erasure.record import reapply_erasures
from claims.management.recovering import telling_of_stores
from claims.recovery.erasures import missed_erasures


class Command(BaseCommand):
    help = "Applies the recorded erasures to a database that was restored by other means. `up` does it at each start."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        with telling_of_stores():
            if missed_erasures():
                self.stdout.write(f"The database was older than {reapply_erasures():,} erasures, now applied again.")
