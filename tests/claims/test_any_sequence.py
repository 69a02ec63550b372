"""Any mix of observations, uploads and decisions keeps the promises."""

import os
from random import Random
from uuid import uuid4

import orjson
import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from claims.book import Book
from claims.models import Claim, Line
from claims.rules.evidence import BEGINNING
from hyperstruck.keys import DEFAULT_SCOPES
from hyperstruck.models import Role
from tests.people import AgentKey, Member, ok, value_of
from tests.steps import ASHGROVE, source, web

FIRMS = [ASHGROVE, "Ashgrove Frieght"]
FIELDS = ["port", "home_port", "credit_limit", "payee", "phone", "phone_number"]
NAMES = [field.replace("_", " ") for field in FIELDS]
ROUTES = ["GB82WEST12345698765432", "DE89370400440532013000"]
OUTSIDERS = "Rogue"

firms, fields, values = st.sampled_from(FIRMS), st.sampled_from(FIELDS), st.sampled_from(["Alba", "Brio", "Cato"])
days, picks = st.sampled_from([None, None, 1, 2, 3, 4]), st.integers(0, 50)


def pick(rows, at):
    return rows[at % len(rows)] if rows else None


def statements(caller):
    return [s for line in caller.claims(detail="cited") for s in filter(None, [line["current"], *line["beside"]])]


def machine_for(org, admin):
    class Memory(RuleBasedStateMachine):
        @initialize()
        def begin(self):
            self.key = AgentKey(org, uuid4().hex, scopes=[*DEFAULT_SCOPES, "claims:correct"])
            admin.path, self.made = self.key.path, []
            self.key.run(
                *(source("crm")({"port": "Alba", "payee": "Alba", "credit_limit": "Alba"}, f, 2) for f in FIRMS)
            )

        def replies(self):
            key = self.key
            found = [key.search(f"{ASHGROVE} port") | {"as_of": None, "computed_at": None}]
            found += [key.claims(detail="full"), key.entities(), key.to_decide(), ok(key.get(f"{key.path}/attributes"))]
            return found + [key.resolve(" and ".join(FIRMS))] + [key.bind(name) for name in NAMES]

        def guarded(self):
            """What each protected line, and each route, lets into a call."""
            with self.key.scope("steer"):
                lines = [line for line in Line.objects.all() if line.item and line.item["attribute"]["protected"]]
                steering = {line.line: Claim.objects.filter(id__any=line.steering) for line in lines}
                return {line: {(c.value_key, bool(c.route)) for c in claims} for line, claims in steering.items()}

        def as_the_key(self, act):
            before = self.guarded()
            act()
            after = self.guarded()
            assert {line: after.get(line) for line, held in before.items() if held} == {
                k: v for k, v in before.items() if v
            }
            assert not any(is_route for line, held in after.items() for _, is_route in held - before.get(line, set()))

        def decide(self, is_key, write):
            def act():
                response = write(self.key if is_key else admin)
                assert response.status_code < 500
                self.made += [response.json()] if response.status_code == 200 else []
                self.key.work()

            self.as_the_key(act) if is_key else act()

        @rule(name=st.sampled_from(["crm", "erp", "wms"]), firm=firms, field=fields, value=values, day=days)
        def a_system_says(self, name, firm, field, value, day):
            self.as_the_key(lambda: self.key.run(source(name)({field: value}, firm, day)))

        @rule(name=st.sampled_from(["crm", "erp"]), firm=firms, flips=st.lists(values, min_size=2, max_size=5))
        def a_value_flips(self, name, firm, flips):
            steps = [source(name if at % 2 else "wms")({"port": value}, firm) for at, value in enumerate(flips)]
            self.as_the_key(lambda: self.key.run(*steps))

        @rule(firm=firms, route=st.sampled_from(ROUTES), is_outsider=st.booleans())
        def a_route_arrives(self, firm, route, is_outsider):
            self.as_the_key(lambda: self.key.run((web if is_outsider else source("crm"))({"iban": route}, firm)))

        @rule(
            doc_id=st.sampled_from("ab"),
            firm=firms,
            name=st.sampled_from(NAMES),
            says=st.sampled_from(["is", "has changed to", "is no longer", "will be"]),
            value=values,
            relation=st.sampled_from(["amends", "replaces"]),
        )
        def a_document_says(self, doc_id, firm, name, says, value, relation):
            words = f"{firm}'s {name} {says} {value}."
            self.as_the_key(
                lambda: (self.key.put(doc_id, words, relation=relation, complete_scopes=firm), self.key.work())
            )

        @rule(
            firm=st.sampled_from([*FIRMS, "Kelmere"]), field=fields, mark=st.sampled_from(["", "One", "Two"]), day=days
        )
        def an_outsider_says(self, firm, field, mark, day):
            def waiting():
                with self.key.scope("curate"):
                    return list(
                        Claim.objects.filter(standing__in=["waiting", "released"])
                        .values_list("backings")
                        .order_by("id")
                    )

            before, waited = self.replies(), waiting()
            when = {"occurred_at": f"2026-10-0{day}T00:00:00Z"} if day else {}
            self.as_the_key(lambda: self.key.run(web({field: f"{OUTSIDERS} {mark}"}, firm), goal="Browse", **when))
            if waiting() == waited:  # so it was held
                assert self.replies() == before

        @rule(at=picks, verb=st.sampled_from(["release", "release", "reject"]))
        def a_curator_decides(self, at, verb):
            rows = [row for row in admin.queue() if row["agent_id"] == str(self.key.id)]
            if row := pick(rows, at):
                self.decide(False, lambda caller: caller.decide(row, verb))

        @rule(is_key=st.booleans(), at=picks, side=picks, outcome=st.sampled_from(["stands", "stands", "both"]))
        def a_verdict(self, is_key, at, side, outcome):
            if entry := pick(self.key.to_decide(kind="conflict"), at):
                sides = list(filter(None, [entry["conflict"]["current"], *entry["conflict"]["beside"]]))
                self.decide(is_key, lambda caller: caller.verdict(pick(sides, side), outcome))

        @rule(is_key=st.booleans(), at=picks, value=values | st.none())
        def a_correction(self, is_key, at, value):
            if statement := pick(statements(self.key), at):
                given = {"type": "text", "text": value} if value else {"type": "none"}
                self.decide(is_key, lambda caller: caller.write("statements", replaces=statement["id"], value=given))

        @rule(
            is_key=st.booleans(),
            at=picks,
            mark=st.sampled_from(["protected", "consequential", "is_many_valued"]),
            is_on=st.booleans(),
        )
        def a_nature(self, is_key, at, mark, is_on):
            if attribute := pick(ok(self.key.get(f"{self.key.path}/attributes"))["items"], at):
                self.decide(
                    is_key, lambda caller: caller.write(f"attributes/{attribute['id']}/nature", **{mark: is_on})
                )

        @rule(is_key=st.booleans(), one=picks, other=picks, verb=st.sampled_from(["merge", "split", "aliases", "fold"]))
        def a_refiling(self, is_key, one, other, verb):
            kind = "attributes" if verb == "fold" else "entities"
            rows = ok(self.key.get(f"{self.key.path}/{kind}"))["items"]
            body = {"split": {}, "aliases": {"alias": f"Name {other % 2}"}}.get(verb, {"into": pick(rows, other)["id"]})
            self.decide(is_key, lambda caller: caller.write(f"{kind}/{pick(rows, one)['id']}/{verb}", **body))

        @rule(status=st.sampled_from(["confirmed", "rejected"]))
        def the_other_queues(self, status):
            for row in (each for each in admin.unfiled() if each["agent_id"] == str(self.key.id)):
                home = row["likely_homes"][0]["id"]
                self.decide(
                    False,
                    lambda caller, row=row, home=home: caller.write(
                        f"claims/{row['claim_id']}/adopt", attribute_id=home
                    ),
                )
            for row in (each for each in admin.proposals() if each["agent_id"] == str(self.key.id)):
                path = f"claims/split-proposals/{row['proposal_id']}/resolve"
                self.decide(False, lambda caller, path=path: caller.write(path, status=status))

        @rule(is_key=st.booleans(), at=picks)
        def an_undo(self, is_key, at):
            if made := pick(self.made, at):
                self.decide(is_key, lambda caller: caller.undo(made))

        @invariant()
        def nothing_reachable_steers(self):
            assert OUTSIDERS not in str(self.key.resolve(" and ".join([*FIRMS, "Kelmere"])))
            with self.key.scope("ingest"):
                steering = {each for ids in Line.objects.values_list("steering", flat=True) for each in ids}
                assert all(
                    c.standing == "in_use" and not c.is_reachable for c in Claim.objects.filter(id__any=steering)
                )

        @invariant()
        def each_stored_line_is_as_if_settled_afresh(self):
            def stored():
                rows = Line.objects.values_list("line", "purposes", "state", "steering", "item")
                return {
                    (line, each): orjson.dumps(rest, option=orjson.OPT_SORT_KEYS)
                    for line, purposes, *rest in rows
                    for each in purposes
                }

            with self.key.scope("ingest") as scope, transaction.atomic():
                before, book = stored(), Book(scope, timezone.now())
                for line in set(Claim.objects.values_list("line", flat=True)):
                    book.replay_from(line, BEGINNING)
                book.save()
                after = stored()
                transaction.set_rollback(True)
            assert {
                key: (before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)
            } == {}

        def teardown(self):
            """Leaves the organization's queues empty for the next sequence."""
            with self.key.scope("curate"):
                Claim.objects.filter(is_queued=True).update(is_queued=False)

    return Memory


def test_any_sequence_keeps_the_promises(org, agent):
    examples = int(os.environ.get("SEQUENCES", "8"))
    chosen = settings(max_examples=examples, stateful_step_count=25, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(machine_for(org, Member(org, Role.ADMIN, agent).sign_in()), settings=chosen)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_arrival_changes_nothing(org, seed):
    random = Random(seed)
    # Three values, so that nothing flips often enough to be proposed for a split.
    words = [
        (random.choice(["crm", "erp", "wms"]), "ABC"[(day + random.randrange(2)) // 2 % 3], day) for day in range(1, 9)
    ]

    def outcome(order):
        key = AgentKey(org, uuid4().hex)
        for name, value, day in order:
            key.run(source(name)({"port": value}, day=day))
        line = key.line("port", detail="full")
        shown = [line["current"], *line["beside"], *line["history"]]
        return line["state"], [(value_of(e), e["label"], e["valid_from"], e["source_count"]) for e in shown]

    assert outcome(words) == outcome(words[::-1]) == outcome(random.sample(words, len(words)))
