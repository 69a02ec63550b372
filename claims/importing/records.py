"""Each record of a file as the body that `/observe` would have been sent."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from django.conf import settings
from pydantic import ValidationError

from claims.episodes import Report
from claims.importing.files import Fault, ListEdge, too_large
from claims.importing.messages import Json, episode_of, is_message, messages_in
from hyperstruck import jsontext
from hyperstruck.errors import Refusal

_TIMES = ("occurred_at", "created_at", "created", "timestamp")
_USERS = ("user_id", "safety_identifier", "user")


@dataclass(frozen=True)
class Recorded:
    run_id: str
    user_id: str | None
    body: bytes
    has_steps: bool


@dataclass(frozen=True)
class Defaults:
    agent_name: str
    is_agent_named: bool  # by the operator, whose word then outranks a record's
    occurred_at: datetime | None


def runs_in(values: Iterable[tuple[int, Any]], defaults: Defaults) -> Iterator[tuple[int, Recorded | Fault]]:
    for line, record in _gathered(values):
        try:
            yield line, record if isinstance(record, Fault) else _recorded(record, defaults)
        except Refusal as refusal:
            yield line, Fault(str(refusal))
        except ValidationError as error:
            problem = error.errors()[0]
            yield line, Fault(f"{'.'.join(map(str, problem['loc'])).removeprefix('episode.')}: {problem['msg']}.")


def _gathered(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Messages in a row are one conversation.

    With a broken message it is left out whole: that may be the mail from which a later value came.
    """
    messages: list[Json] = []
    first, is_broken = 0, False
    end: tuple[int, Any] = 0, ListEdge()
    for line, value in chain(values, [end]):
        if is_message(value):
            first = first if messages else line
            messages.append(value)
            continue
        if isinstance(value, Fault):
            is_broken = True
            yield line, value
            continue
        if messages:
            yield first, Fault("This conversation has a broken message.") if is_broken else messages
        messages, is_broken = [], False
        if not isinstance(value, ListEdge):
            yield line, value


def _recorded(record: Any, defaults: Defaults) -> Recorded:
    record = {"messages": record} if isinstance(record, list) else record
    if not isinstance(record, dict):
        raise Refusal("It is not an object or a list of messages.")
    if not defaults.is_agent_named and record.get("agent_name") not in (None, defaults.agent_name):
        raise Refusal("Its `agent_name` is another agent's. Name the agent that is to have it with --agent.")
    episode, user_id = _episode(record), _first(record, _USERS) or _first(record.get("metadata"), ["user_id"])
    if not episode.get("run_id"):  # by its content, so that it is the same run in any file, under any name
        content = json.dumps([episode, user_id], sort_keys=True).encode()
        episode["run_id"] = f"import:{hashlib.sha256(content).hexdigest()[:32]}"
    if not episode.get("occurred_at") and defaults.occurred_at:
        episode["occurred_at"] = defaults.occurred_at.isoformat()
    whole = {"agent_name": defaults.agent_name, "user_id": user_id, "episode": episode}
    report, body = Report.model_validate(whole), json.dumps(whole, ensure_ascii=False).encode()
    if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise Refusal(too_large())
    if jsontext.most_values_in(body) > jsontext.MOST_VALUES:
        raise Refusal(f"It is over the limit of {jsontext.MOST_VALUES:,} {jsontext.VALUES}.")
    return Recorded(report.episode.run_id, report.user_id, body, bool(report.episode.steps))


def _episode(record: Json) -> Json:
    if isinstance(record.get("episode"), dict):
        return dict(record["episode"])
    if "steps" in record or {"goal", "outcome"} <= record.keys():
        return dict(record)
    if (messages := messages_in(record)) is None:
        raise Refusal("It is no run: it has no `steps`, `episode`, `messages`, `input` or `output`.")
    return episode_of(messages) | {"run_id": record.get("run_id"), "occurred_at": _first(record, _TIMES)}


def _first(record: Any, names: Iterable[str]) -> Any:
    return next((record[name] for name in names if record.get(name)), None) if isinstance(record, dict) else None
