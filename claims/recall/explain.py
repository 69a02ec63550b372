"""What an agent would be told for a goal, and why each claim is in or out. It notes no offer."""

from dataclasses import dataclass, replace
from enum import StrEnum
from uuid import UUID

from claims.models import Claim, Line
from claims.recall.items import hide_personal, load_items
from claims.recall.naming import Naming, entities_named
from claims.recall.resolve import Recalled, only_repeats_name, recall
from claims.recall.reveal import with_masks
from claims.rules.settlement import Place
from claims.rules.states import Standing
from claims.statements import Json, statements_in
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, end_user_key, scoped

MOST_LEFT_OUT = 40
_LONGEST_NAME = 8  # tokens


class Why(StrEnum):
    NAMED = "named"
    LINKED = "linked"
    OWN = "own"
    NOTICE = "notice"
    NO_ROOM = "no_room"
    ONLY_ITS_NAME = "only_its_name"
    LATER_WORD = "later_word"
    # And any Place that keeps a claim from an agent.


@dataclass(frozen=True)
class Explained:
    recalled: Recalled
    told: list[tuple[Json, Json, str]]  # a line, one of its statements, and why
    left_out: list[tuple[Json, Json, str]]
    strays: list[Claim]  # held, and about something that the agent does not know
    has_more: bool


def explain(*, viewing: Scope, goal: str, user_id: str | None) -> Explained:
    """What is left out is shown only as far as the viewing scope sees it."""
    viewing, is_curating = replace(viewing, end_user=end_user_key(user_id)), viewing.purpose == Purpose.CURATE
    with scoped(replace(viewing, purpose=Purpose.STEER)) as steering:
        recalled = recall(scope=steering, goal=goal, user_id=user_id, hides_personal=not is_curating)
    told = [(item, each, _why_told(item, each, recalled)) for item in recalled.items for each in statements_in(item)]
    with scoped(viewing):
        entities, users = entities_named(viewing, goal) | set(map(UUID, recalled.entity_ids)), {"", viewing.end_user}
        lines = Line.objects.filter(entity__any=entities, end_user__any=users, item__isnull=False)
        ids = [UUID(item["id"]) for item in recalled.items]
        # A line that was told can have a held claim beside it, and then it has a row for this purpose alone.
        wanted = list(lines.filter(line__any=ids).exclude(purposes__contains=["steer"]).values_list("line", flat=True))
        wanted += lines.exclude(line__any=ids).values_list("line", flat=True)[: MOST_LEFT_OUT + 1]
        items = load_items(wanted[:MOST_LEFT_OUT])
        strays = _strays(viewing, goal, users) if is_curating else []
    if not is_curating:
        hide_personal(items)
    left_out = [
        (item, each, _why_not(item, each, recalled))
        for item in items
        for each in statements_in(item)
        if each["id"] not in recalled.claim_ids
    ]
    return Explained(recalled, told, left_out[:MOST_LEFT_OUT], strays, max(len(wanted), len(left_out)) > MOST_LEFT_OUT)


def _why_told(item: Json, statement: Json, recalled: Recalled) -> str:
    if statement["place"] == Place.WAITING:
        return Why.NOTICE
    return (Why.NAMED, Why.OWN, Why.LINKED, Why.OWN)[recalled.entity_ids[item["entity"]["id"]]]


def _why_not(item: Json, statement: Json, recalled: Recalled) -> str:
    if statement.get("is_held") or statement.get("is_reachable") or statement.get("is_reported"):
        return str(statement["place"])
    if only_repeats_name(item):
        return Why.ONLY_ITS_NAME
    return Why.NO_ROOM if recalled.outcome == "bound_partial" else Why.LATER_WORD


def _strays(scope: Scope, goal: str, users: set[str]) -> list[Claim]:
    pieces = [token.piece for token in Naming.of(goal).tokens]
    keys = {"".join(pieces[at : at + n]).lstrip(".") for at in range(len(pieces)) for n in range(1, _LONGEST_NAME + 1)}
    claims = Claim.objects.filter(agent_id=scope.agent_id, entity=None, subject_key__any=keys, end_user__any=users)
    waiting = claims.filter(standing__in=(Standing.HELD.value, Standing.WAITING.value), ended_at=None)
    return list(with_masks(list(waiting[:MOST_LEFT_OUT])))
