from typing import Any

from django.core.management import BaseCommand

from claims.management.recovering import telling_of_stores
from claims.recovery.inventory import remove_stray_blobs
from hyperstruck.launcher.admin import administering, require_every_row
from hyperstruck.tidying import tidy


class Command(BaseCommand):
    help = "Does beat's daily tidying now, and also removes the blobs of documents that the database does not have."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        with telling_of_stores(), administering() as admin:
            require_every_row(admin)
            removed = tidy() | {"stray blobs": remove_stray_blobs(admin)}
        for what, count in removed.items():
            self.stdout.write(f"Removed {count:,} {what}.")
