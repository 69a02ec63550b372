from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from hyperstruck.backups.rotation import require_rotatable, rotate_master_key
from hyperstruck.errors import Refusal
from hyperstruck.home import secret_file
from hyperstruck.launcher.services import everything_paused, is_served, running_database


class Command(BaseCommand):
    help = "Wraps every stored key under a new master key. If it is cut short, run it again."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        require_rotatable()
        if settings.MASTER_KEY and is_served():
            raise Refusal("Stop `hyperstruck up` first, since the old master key is in its environment.")
        with running_database(), everything_paused():
            rotated = rotate_master_key()
        self.stdout.write(f"{rotated.count:,} keys are wrapped by the new master key.")
        for name in rotated.damaged:
            self.stdout.write(f"{name} is damaged or is not a key, and was left as it is.")
        if settings.MASTER_KEY:
            self.stdout.write("Set HYPERSTRUCK_MASTER_KEY to the new key, and unset HYPERSTRUCK_NEW_MASTER_KEY.")
        else:
            self.stdout.write(f"The new key is in {secret_file('master_key')}. Keep a copy away from this machine.")
        self.stdout.write("Run `hyperstruck backup` now. Until then, the backups' copy of the keys needs the old key.")
