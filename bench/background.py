"""Times beat's tasks, aging and the opening of a PDF. `bench.scale` runs it with no worker beside it."""

import json
import textwrap
from datetime import timedelta
from importlib import import_module
from time import perf_counter
from unittest.mock import patch

from django.utils import timezone

from bench import workload
from bench.scale import milliseconds
from claims import tasks
from claims.models import Line
from documents import formats
from documents.blocks import text_of
from documents.scan import Scanner
from documents.scan.blocks import scanned
from documents.segmenter import segment
from hyperstruck import jobs
from hyperstruck.launcher.services import serving
from hyperstruck.models import Job
from hyperstruck.organizations import choose_agent, create_organization, ensure_agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped
from hyperstruck.tasks import sweep

_FIRMS_ON_A_PAGE = 7


def report(small: str, large: str) -> None:
    """Given the names of two agents, it prints the figures for a small input and a large one."""
    with serving():
        first = _beat(adding=10) | _pdf(30)
        second = _beat(adding=90) | _pdf(300)
        print(json.dumps([first | _aging(small), second | _aging(large)]))


def _beat(adding: int) -> dict[str, float]:
    for at in range(adding):
        idle = create_organization(name=f"Idle {at} of {adding}", owner_email="owner@example.com", password=None)
        ensure_agent(organization_id=idle.id, name="agent")
    ours = (sweep, tasks.age, tasks.finish_erasures, tasks.notify, tasks.expire)
    return {f"beat's {task.__name__}, with 10 and 100 idle organizations": milliseconds(task) for task in ours}


def _aging(name: str) -> dict[str, float]:
    agent, later, batches = choose_agent("Bench", name), timezone.now() + timedelta(days=3650), []
    with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)):
        due = Line.objects.filter(agent_id=agent.id, settle_at__lte=later).values("line").distinct().count()
    with patch.object(timezone, "now", lambda now=timezone.now: now() + timedelta(days=3650)):
        tasks.age()
        while Job.objects.filter(agent_id=agent.id, due_at__isnull=False).exists():
            began = perf_counter()
            jobs.work(agent.id, seconds=0.001)  # one job
            batches.append((perf_counter() - began) * 1000)
    return {
        "aging, lines due (a count)": due,
        "aging, for 1,000 lines": sum(batches) * 1000 / due,
        "aging, the longest that others wait": max(batches),
    }


def _pdf(pages: int) -> dict[str, float]:
    texts = [workload.prose(firm).removeprefix("## ") for firm in workload.firms(pages * _FIRMS_ON_A_PAGE, seed=3)]
    firms = [[line for part in text.splitlines() for line in textwrap.wrap(part, 90)] + [""] for text in texts]
    content = import_module("tests.documents.files").pdf(
        *([line for firm in firms[at::pages] for line in firm] for at in range(pages))
    )
    extracted = formats.extract(content, "pdf")
    text = text_of(extracted.blocks)
    steps = {
        "extract": lambda: formats.extract(content, "pdf"),
        "scan": lambda: scanned(extracted, Scanner()),
        "segment": lambda: segment(text),
    }
    return {f"{name} a PDF of 30 and 300 pages": milliseconds(step, 1) for name, step in steps.items()}
