"""The shape of a reported run. Clients drop a write that is refused, so whatever can be let pass is."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from claims.rules.reach import CHANNELS

_HOST = re.compile(r"(?i)https?://(?:[^/?#]*@)?([\w.-]{1,200}|\[[\da-f:.]{2,50}\])(?:[:/?#]|$)")
_PROVENANCE_FIELDS = ("source_id", "channel", "source_time", "author", "genre")


def in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("The time is out of range") from None


def _not_for_distill(run_id: str) -> str:
    if run_id.startswith("distill:"):
        raise ValueError("Only /distill may use the prefix distill:")
    return run_id


def _known_channel(name: str) -> str:
    if name not in CHANNELS:
        raise ValueError(f"The channel must be one of {', '.join(sorted(CHANNELS))}")
    return name


def site_in(link: str) -> str:
    """Only the site is kept of a link, so no password or token in it is."""
    host = _HOST.match(link)
    return host[1].lower().removeprefix("www.") if host else ""


def _site(link: str) -> str:
    if not (site := site_in(link)):
        raise ValueError("The link must begin with http:// or https:// and a host")
    return site


Channel = Annotated[str, AfterValidator(_known_channel)]
Site = Annotated[str, AfterValidator(_site)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Label = Annotated[str, Field(max_length=200)]
LongText = Annotated[str, Field(max_length=8000)]
RunId = Annotated[Name, AfterValidator(_not_for_distill)]
Time = Annotated[AwareDatetime, AfterValidator(in_utc)]


class Lenient(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)


class Provenance(Lenient):
    source_id: str | None = None
    channel: str | None = None
    source_time: Time | None = None
    author: str | None = None
    attacker_reachable: bool | None = None


class Sensitivity(Lenient):
    subject: str | None = None
    args: dict[str, Any] | None = None
    result: dict[str, Any] | None = None
    provenance: Provenance | None = None

    @model_validator(mode="before")
    @classmethod
    def _provenance_is_in_its_place(cls, data: Any) -> Any:
        # Ignored here, a web page's channel would pass for an ordinary one.
        if isinstance(data, dict) and (misplaced := [name for name in _PROVENANCE_FIELDS if name in data]):
            raise ValueError(f"{misplaced[0]} belongs under declared_sensitivity.provenance")
        return data


class Step(Lenient):
    id: Name
    name: Name
    args: dict[str, Any] | None = None
    result: Any = None
    status: Literal["completed", "failed", "skipped"] | None = None
    error: LongText | None = None
    declared_sensitivity: Sensitivity | None = None

    @property
    def went_well(self) -> bool:
        return self.status == "completed" or (self.status is None and not self.error)


class Outcome(Lenient):
    is_success: bool
    final_output: Any = None


class Episode(Lenient):
    run_id: RunId
    goal: LongText
    outcome: Outcome
    steps: list[Step] | None = None
    occurred_at: Time | None = None
    thread_id: Label | None = None
    principal_utterance: LongText | None = None


class RunLoopRequest(Lenient):
    agent_name: Name
    user_id: Label | None = None


class Report(RunLoopRequest):
    episode: Episode
    is_delivered: bool | None = None


class SentEpisode(Episode):
    """A run in a request. One that is imported from a file may have more steps."""

    steps: Annotated[list[Step], Field(max_length=500)] | None = None


class SentReport(Report):
    episode: SentEpisode
