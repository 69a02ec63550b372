"""Plays the story into an agent. It goes through the same doors as any other run, upload or decision."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID, uuid4

import orjson

from claims.actions.desk import Actor, Ask
from claims.actions.held import decide_held
from claims.actions.verdicts import give_verdict
from claims.models import Claim, Decision, Term
from claims.recall.resolve import resolve
from claims.rules.states import Standing
from claims.runs import accept_run
from curation.demo import story
from documents.uploads import Upload, accept_upload
from hyperstruck import jobs
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped


def tell_story(owner: Actor, key: tuple[UUID, str], now: datetime) -> None:
    scope = owner.viewing().writing("")
    _report(scope, key, story.EARLIER_RUNS, now, first=1)
    with scoped(scope):  # or the names would be newer than the route's confirmation, and `check` would refuse it
        Term.objects.filter(agent_id=scope.agent_id).update(added_at=now - timedelta(story.EARLIER_RUNS[0][0]))
    _decide(owner)
    for days_ago, doc_id, title, text in story.documents(now):
        at = now - timedelta(days_ago)
        upload = Upload(doc_id=doc_id, document_type="markdown", actor=key, channel="document_store", title=title)
        with scoped(scope):
            job = accept_upload(scope=scope, upload=upload, content=text.encode(), now=at, rings=False).document.job
        if job:
            jobs.see_through(job)
    _report(scope, key, story.LATER_RUNS, now, first=len(story.EARLIER_RUNS) + 1)


def _report(
    scope: Scope, key: tuple[UUID, str], runs: Iterable[tuple[int, story.Json]], now: datetime, first: int
) -> None:
    for number, (days_ago, step) in enumerate(sorted(runs, key=lambda run: -run[0]), first):
        at, run_id = now - timedelta(days_ago, seconds=-number), f"demo-{number}"
        goal = f"Check the account of {step['args']['supplier']}"
        with scoped(replace(scope, purpose=Purpose.STEER)) as steering:
            resolve(scope=steering, run_id=run_id, goal=goal, user_id=None, hides_personal=False, now=at)
        episode = {"run_id": run_id, "goal": goal, "steps": [step], "outcome": {"is_success": True}}
        body = orjson.dumps({"agent_name": story.AGENT, "episode": episode})
        with scoped(scope):
            accept_run(
                scope=scope, run_id=run_id, closing="observed_at", body=body, used_claims_well=None, actor=key, now=at
            )
        jobs.work(scope.agent_id, seconds=60)


def _decide(owner: Actor) -> None:
    """A day after each came: the route is confirmed, the sender of offers rejected, and the rest released."""
    with scoped(owner.viewing()):
        waiting = list(Claim.objects.filter(agent_id=owner.agent_id).exclude(standing="in_use"))
    for claim in waiting:
        ask = Ask(owner, uuid4(), claim.began_at + timedelta(1), note="A part of the demo.")
        if claim.standing == Standing.WAITING:
            give_verdict(ask=ask, claim_id=claim.id, both=False)
        else:
            is_mail = claim.backings[0].last.origin.channel == "email"
            decide_held(ask=ask, claim_id=claim.id, kind=Decision.Kind.REJECT if is_mail else Decision.Kind.RELEASE)
