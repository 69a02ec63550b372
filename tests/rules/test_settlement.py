from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import product
from uuid import UUID, uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claims.rules.admission import admit
from claims.rules.evidence import ANY_VALUE, BEGINNING, Course, Moment, Origin, Sighting, ending_of, first_moment
from claims.rules.guards import starting_guard
from claims.rules.ranking import Nature
from claims.rules.replay import Word, can_rewind, replay
from claims.rules.settlement import Place, settle
from claims.rules.states import Guard, Listing, Standing
from claims.rules.timeline import Timeline
from claims.rules.volatility import third_reversal, what_tells_apart
from documents.citation import Citation
from hyperstruck.purposes import Purpose

START = datetime(2026, 1, 1, tzinfo=UTC)
NOW = START + timedelta(days=50)


@dataclass
class Said:
    value_key: str
    standing: str
    is_reachable: bool
    is_quiet: bool = False
    backings: list = field(default_factory=list)
    course: Course = field(default_factory=Course)
    replaced_by: UUID | None = None
    value: dict = field(default_factory=lambda: {"type": "text", "text": ""})
    id: UUID = field(default_factory=uuid4)


def twin_of(claim):
    twin = copy(claim)
    twin.id = uuid4()
    return twin


def line_of(words, standing=Standing.IN_USE):
    """Each word is (day, source, value), in order of arrival. "B!" says that it replaces, and "B?" is an echo."""
    line, heard, is_reachable = [], [], standing != Standing.IN_USE
    for day, source, said in words:
        value, moment = said[0], Moment(START + timedelta(days=day), NOW, 1)
        origin, replaces = Origin(source, source, "api", "tool", "", "key"), ANY_VALUE if "!" in said else ""
        seen = Sighting(
            moment, origin, uuid4(), Citation("d", "", "1", 0, 0), Listing.ALONE, "?" in said, replaces=replaces
        )
        timeline = Timeline(line)
        if not (claim := timeline.continued(value, is_reachable, seen)):
            line.append(claim := Said(value, standing, is_reachable))
        is_in_order = timeline.in_order(claim, seen)
        timeline.hear(claim, seen, is_new_passage=True)
        heard.append(Word(uuid4(), claim.id, seen, True))
        if not is_in_order:
            cut = moment if can_rewind(line, [], moment) else BEGINNING
            earlier = sorted((word for word in heard if word.seen.moment < cut), key=lambda word: word.seen.moment)
            before = {(word.claim_id, word.seen.origin.source): word.seen for word in earlier}
            later = [word for word in heard if word.seen.moment >= cut]
            line = replay(line, later, [], cut=cut, before=before, is_many_valued=False, clone=twin_of)
            line = [each for each in line if each.standing != Standing.ABSORBED]
    return line


def outcome(line, purpose=Purpose.STEER, now=NOW):
    settled, values = settle(line, nature=Nature(), purpose=purpose, now=now), {c.id: c.value_key for c in line}
    return settled.state, [values[each] for each, place in settled.places.items() if place != Place.EARLIER]


def history(line):
    stretches = [(first_moment(c.backings), c.value_key, ending_of(c), c.course.established_at) for c in line]
    return sorted(stretches), sorted(
        (b.source, b.first, b.since, b.last.moment, b.passages) for c in line for b in c.backings
    )


def in_order(story):
    return [(day, *word.split(":")) for day, word in enumerate(story.split())]


@pytest.mark.parametrize(
    ("story", "state", "shown"),
    [
        ("crm:A crm:B", "settled", "B"),
        ("crm:A erp:B", "settled", "BA"),
        ("crm:A erp:B crm:A", "settled", "AB"),
        ("crm:A erp:A wms:B wms:B", "settled", "AB"),
        ("crm:A erp:A x:B y:B", "settled", "AB"),
        ("crm:A erp:A x:B y:B z:B", "settled", "BA"),
        ("crm:A erp:A crm:B", "conflicting", "BA"),
        ("crm:A erp:A crm:B x:B", "settled", "BA"),
        ("crm:A erp:A crm:B erp:B", "settled", "B"),
        ("crm:A crm:B erp:A", "settled", "AB"),
        ("crm:A erp:B!", "settled", "B"),
        ("crm:A erp:A x:B!", "conflicting", "BA"),
        ("crm:A erp:A? x:B", "settled", "BA"),
        ("crm:A erp:A x:B y:B z:B?", "settled", "AB"),
    ],
)
def test_which_value_leads(story, state, shown):
    assert outcome(line_of(in_order(story))) == (state, list(shown))


stories = st.lists(st.tuples(st.sampled_from(["crm", "erp", "wms"]), st.sampled_from("ABC")), min_size=1, max_size=8)
dated = stories.map(lambda story: [(day, *word) for day, word in enumerate(story)])


@given(dated, st.randoms())
def test_the_live_values_are_each_sources_last_word_in_any_order_of_arrival(words, random):
    last_words = {source: value for _, source, value in words}
    _, shown = outcome(line_of(random.sample(words, len(words))))
    assert sorted(shown) == sorted(set(last_words.values()))


any_words = st.tuples(st.sampled_from(["crm", "erp", "wms"]), st.sampled_from([*"AAABBBCC", "A!", "B!", "A?", "B?"]))


@settings(max_examples=1500)
@given(st.lists(any_words, min_size=1, max_size=9), st.randoms())
def test_the_order_of_arrival_changes_neither_a_line_nor_its_history(story, random):
    words = [(day, *word) for day, word in enumerate(story)]
    shuffled, in_turn = line_of(random.sample(words, len(words))), line_of(words)
    assert (outcome(shuffled), history(shuffled)) == (outcome(in_turn), history(in_turn))


def test_an_aged_support_counts_half():
    line = line_of([(0, "crm", "A"), (1, "erp", "A"), (40, "x", "B"), (41, "y", "B")])
    assert [outcome(line, now=START + timedelta(days=days))[1][0] for days in (50, 95, 140)] == ["A", "B", "A"]


@pytest.mark.parametrize(("values", "span"), [("ABAB", (0, 3)), ("CAABBAAB", (1, 7)), ("ABA", None), ("ABCA", None)])
def test_the_third_reversal(values, span):
    assert third_reversal(values) == span


@pytest.mark.parametrize(("sites", "found"), [("pqpq", "site"), ("ppqq", ""), ("pqrs", "")])
def test_what_tells_flipping_values_apart(sites, found):
    words = [(value, {"source": "crm", "site": site}) for value, site in zip("ABAB", sites, strict=True)]
    assert what_tells_apart(words) == found


@given(
    dated, dated, st.sampled_from([Standing.HELD, Standing.REJECTED]), st.sampled_from([Purpose.STEER, Purpose.READ])
)
def test_held_and_rejected_claims_change_nothing_that_an_agent_sees(words, hidden, standing, purpose):
    line = line_of(words)
    both = line_of(hidden, standing) + line
    one, other = (settle(each, nature=Nature(), purpose=purpose, now=NOW) for each in (both, line))
    assert one == other


@given(dated, dated)
def test_released_claims_never_steer_and_never_end_or_outrank_an_ordinary_one(words, outside):
    line = line_of(words)
    both = line_of(outside, Standing.RELEASED) + line
    state, shown = outcome(line)
    assert outcome(both) == (state, shown)
    read_state, read = outcome(both, Purpose.READ)
    assert (read_state, read[: len(shown)]) == (state, shown)


@pytest.mark.parametrize(("is_reachable", "changes", "sources"), list(product([False, True], [False, True], [1, 2])))
def test_admission_takes_the_first_rule_that_fits(is_reachable, changes, sources):
    causes = {g: admit(guard=g, is_reachable=is_reachable, changes_value=changes, sources=sources)[1] for g in Guard}
    unguarded = "untrusted" if is_reachable else ""
    assert causes == {
        Guard.ROUTE: "payment_route",
        Guard.PROTECTED: "protected_change" if changes else unguarded,
        Guard.CONSEQUENTIAL: unguarded or ("high_stakes" if changes and sources == 1 else ""),
        Guard.NONE: unguarded,
    }


@pytest.mark.parametrize(
    ("wording", "guard"),
    [
        ("payee name", "protected"),
        ("shipping address zip", "protected"),
        ("billing address", "none"),
        ("credit limit", "consequential"),
        ("payment terms bills day", "consequential"),
        ("export limit", "none"),
    ],
)
def test_attributes_start_with_the_guard_that_their_wording_calls_for(wording, guard):
    assert starting_guard(wording) == guard
