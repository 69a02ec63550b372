"""The first page: what waits for this person, agent by agent, or how to begin."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from claims.activity import KINDS, activity_since
from claims.models import Line
from claims.rules.times import spoken_date
from claims.waiting import MOST_DANGEROUS_FIRST, Backlog, count_waiting
from curation.pages import Context, is_htmx, leave_for, page, see_other, show
from curation.paging import page_of
from hyperstruck.access import Person, Right
from hyperstruck.models import Agent, ApiKey
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

DAYS, _HEIGHT = 30, 40
# A badge, and what one and several are called.
_WORDS = {
    "routes": ("not_confirmed", "payee’s route to confirm", "payees’ routes to confirm"),
    "protected": ("conflicting", "protected change to approve", "protected changes to approve"),
    "conflicts": ("conflicting", "conflict to settle", "conflicts to settle"),
    "held": ("held", "claim to release or reject", "claims to release or reject"),
    "unfiled": ("unfiled", "wording to file", "wordings to file"),
    "splits": ("open", "line that may be two", "lines that may be two"),
    "look-alikes": ("open", "pair of like names", "pairs of like names"),
}


@dataclass(frozen=True)
class Task:
    rank: int
    since: datetime | None
    queue: str
    number: int
    badge: str
    words: str
    is_mine: bool


@dataclass(frozen=True)
class Chart:
    kind: str
    total: int
    bars: str  # an SVG path
    busiest: str

    @classmethod
    def of(cls, kind: str, counts: list[int], first: date) -> "Chart":
        most = max(counts)
        bars = (f"M{day}.5 {_HEIGHT}v-{max(n * _HEIGHT / most, 2):.1f}" for day, n in enumerate(counts) if n)
        busiest = f"most on {spoken_date(first + timedelta(counts.index(most)))}: {most:,}" if most else ""
        return cls(kind, sum(counts), "".join(bars), busiest)


@require_safe
@page
def home(request: HttpRequest, person: Person) -> HttpResponse:
    curated, first = person.agents_with(Right.CURATE), timezone.now().date() - timedelta(DAYS - 1)
    with scoped(person.scope(Purpose.CURATE, curated)) as scope:
        if person.is_admin and not Line.objects.filter(agent__any=curated).exists():
            return show(request, person, "home/welcome.html", _first_steps(person))
        backlogs, activity = count_waiting(curated), activity_since(scope, first, DAYS)
    tasks = {each: _tasks(person, person.agents[each], backlogs[each]) for each in curated}
    shown = page_of(request, sorted(person.agents.values(), key=lambda agent: _urgency(tasks.get(agent.id, []))), 10)
    cards = [
        (agent, tasks.get(agent.id), [Chart.of(kind, activity[agent.id][kind], first) for kind in KINDS])
        for agent in shown.rows
    ]
    total = sum(task.number for own in tasks.values() for task in own if task.is_mine)
    context = {"cards": cards, "page": shown, "total": total, "curates": bool(curated), "days": DAYS}
    return show(request, person, "home/home.html", context)


@require_safe
@page
def first_claim(request: HttpRequest, person: Person) -> HttpResponse:
    """Polled by the first steps, until there is a claim to show."""
    with scoped(person.scope(Purpose.CURATE, person.agents_with(Right.CURATE))) as scope:
        lines = Line.objects.filter(agent__any=scope.agent_ids).values_list("agent_id", "entity_id")
        if not (found := list(lines[:1])):
            return HttpResponse(status=204) if is_htmx(request) else see_other(reverse("home"))
    messages.success(request, "The first claim has come.")
    return leave_for(request, reverse("dossier", args=found[0]) if found[0][1] else reverse("home"))


@require_safe
@page
def help_page(request: HttpRequest, person: Person) -> HttpResponse:
    return show(request, person, "help.html", {})


@require_POST
@page
def switch_organization(request: HttpRequest, person: Person) -> HttpResponse:
    # Only a preference: it is matched against the person's memberships on every request.
    request.session["organization"] = request.POST.get("organization", "")[:36]
    return see_other(reverse("home"))


def _tasks(person: Person, agent: Agent, backlogs: dict[str, Backlog]) -> list[Task]:
    return [
        Task(rank, since, queue.name, number, badge, words[number > 1], person.may(queue.right, agent.id))
        for rank, queue in enumerate(MOST_DANGEROUS_FIRST)
        for (number, since), (badge, *words) in [(backlogs[queue.name], _WORDS[queue.name])]
        if number
    ]


def _urgency(tasks: list[Task]) -> tuple[int, float]:
    mine = [(task.rank, task.since.timestamp()) for task in tasks if task.is_mine and task.since]
    return min(mine, default=(len(_WORDS), 0))


def _first_steps(person: Person) -> Context:
    keys = ApiKey.objects.filter(organization_id=person.membership.organization_id, revoked_at=None)
    key = keys.order_by("-created_at").first()
    agent = person.agents.get(key.agent_id) if key and key.agent_id else None
    return {"agent": agent or next(iter(person.agents.values()), None), "has_key": bool(key)}
