"""Prometheus metrics. Every label is a word of ours. It is loaded only where a token is set."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import DatabaseError
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from claims.waiting import MOST_DANGEROUS_FIRST, Backlog, count_waiting
from hyperstruck.api.base import refuse
from hyperstruck.errors import Overloaded, Unauthenticated
from hyperstruck.health import has_heartbeat
from hyperstruck.middleware import View
from hyperstruck.models import Job
from hyperstruck.organizations import agents_named
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

MOST_COUNTED = 1000  # of each queue and agent, so that a scrape does not cost more as a queue grows
_RECALLS = {"resolve_goal": "resolve", "search_claims": "search", "bind": "bind", "check": "check"}
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_RECALL = Histogram("hyperstruck_recall_seconds", "Time taken.", ["call", "status"], registry=None, buckets=_SECONDS)
# Each series exists from the start, or Prometheus would miss its first rise.
_SERIES = {(url, kind): _RECALL.labels(call, f"{kind}xx") for url, call in _RECALLS.items() for kind in (2, 4, 5)}


def measuring(get_response: View) -> View:
    """Before the check of the host, since Prometheus asks each machine by its own address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/metrics":
            return _scrape(request)
        began = time.perf_counter()
        response = get_response(request)
        url = request.resolver_match.url_name if request.resolver_match else None
        if series := _SERIES.get((url or "", response.status_code // 100)):
            series.observe(time.perf_counter() - began)
        return response

    return middleware


def _scrape(request: HttpRequest) -> HttpResponse:
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return refuse(request, Unauthenticated("Send HYPERSTRUCK_METRICS_TOKEN as a bearer token."))
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(Waiting())
    try:
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})
    except DatabaseError:
        return refuse(request, Overloaded("The database is unavailable."))


class Waiting(Collector):
    """What waits for a worker or a person, in the whole installation."""

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("hyperstruck_worker_up", "Beat and a worker ran in the last minute.", has_heartbeat())
        yield from _jobs()
        yield from _queues()


def _jobs() -> Iterator[Metric]:
    due = Job.objects.filter(due_at__isnull=False, state__in=Job.WAITING).values_list("kind")
    counts, oldest = dict(due.annotate(Count("id"))), dict(due.annotate(Min("accepted_at")))
    failed = dict(Job.objects.filter(state__fixed=Job.State.FAILED.value).values_list("kind").annotate(Count("id")))
    kinds = settings.JOB_HANDLERS
    yield _gauge("jobs_waiting", "Accepted and not ended.", "kind", {each: counts.get(each, 0) for each in kinds})
    yield _gauge("job_lag_seconds", "Age of the oldest.", "kind", {each: _age(oldest.get(each)) for each in kinds})
    yield _gauge("jobs_failed", "Given up, until retried.", "kind", {each: failed.get(each, 0) for each in kinds})


def _queues() -> Iterator[Metric]:
    depths = dict.fromkeys((queue.name for queue in MOST_DANGEROUS_FIRST), 0.0)
    ages = depths.copy()
    for backlogs in _backlogs():
        for name, backlog in backlogs.items():
            depths[name] += backlog.number
            ages[name] = max(ages[name], _age(backlog.since))
    yield _gauge("queue_depth", f"Waiting for a person, up to {MOST_COUNTED} for each agent.", "queue", depths)
    yield _gauge("queue_oldest_seconds", "Age of the oldest.", "queue", ages)


def _backlogs() -> Iterator[dict[str, Backlog]]:
    """With no scope there are no rows, so it asks each organization in turn."""
    agents = defaultdict[UUID, list[UUID]](list)
    for agent in agents_named(None, None):
        agents[agent.organization_id].append(agent.id)
    for organization_id, own in agents.items():
        with scoped(Scope(organization_id, tuple(own), Purpose.CURATE)):
            counted = count_waiting(own, most=MOST_COUNTED)
        yield from counted.values()


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"hyperstruck_{name}", meaning, labels=[label])
    for word, value in values.items():
        gauge.add_metric([word], value)
    return gauge


def _age(since: datetime | None) -> float:
    return max(0, (timezone.now() - since).total_seconds()) if since else 0
