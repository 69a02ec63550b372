from typing import Any

from django.core.management import BaseCommand, CommandParser

from hyperstruck import jobs
from hyperstruck.models import Job


class Command(BaseCommand):
    help = "Lists the jobs that ran out of attempts, each with its reason."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--retry", action="store_true", help="also queue them again")

    def handle(self, *, retry: bool, **_: Any) -> None:
        failed = Job.objects.filter(state=Job.State.FAILED).order_by("accepted_at")
        for job in failed:
            self.stdout.write(f"{job.id}  {job.accepted_at:%Y-%m-%d %H:%M} UTC  {job.reason}")
            if retry:
                jobs.retry(job)
        self.stdout.write(f"{len(failed)} {'queued again' if retry else 'failed'}.")
