from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import product
from uuid import UUID, uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.rules.admission import admit
from claims.rules.continuity import Timeline
from claims.rules.evidence import Moment, Origin, Sighting
from claims.rules.guards import starting_guard
from claims.rules.settlement import Nature, Place, settle
from claims.rules.states import Guard, Listing, Standing
from documents.citation import Citation
from hyperstruck.purposes import Purpose

START = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass
class Said:
    value_key: str
    standing: str
    is_reachable: bool
    is_quiet: bool = False
    backings: list = field(default_factory=list)
    id: UUID = field(default_factory=uuid4)


def line_of(words, standing=Standing.IN_USE):
    """Each word is (day, source, value), in order of arrival."""
    line, timeline = [], Timeline([])
    for arrival, (day, source, value) in enumerate(words):
        moment = Moment(START + timedelta(days=day), START + timedelta(days=999 + arrival), 1)
        origin = Origin(source, source, "api", "tool", "", "key")
        sighting = Sighting(moment, origin, uuid4(), Citation("d", "", "1", 0, 0), Listing.ALONE, False)
        claim = timeline.continued(value, standing != Standing.IN_USE, sighting)
        if not claim:
            line.append(claim := Said(value, standing, standing != Standing.IN_USE))
            timeline.add(claim)
        timeline.support(claim, sighting, is_new_passage=True)
    return line


def outcome(line, purpose=Purpose.STEER):
    settled, values = settle(line, nature=Nature(), purpose=purpose), {c.id: c.value_key for c in line}
    return settled.state, [values[each] for each, place in settled.places.items() if place != Place.EARLIER]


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


@given(st.lists(st.tuples(st.sampled_from("uvwxyz"), st.sampled_from("ABC")), min_size=1), st.randoms())
def test_among_sources_that_keep_their_word_the_order_of_arrival_changes_nothing(story, random):
    words = [(day, source, dict(story)[source]) for day, (source, _) in enumerate(story)]
    assert outcome(line_of(random.sample(words, len(words)))) == outcome(line_of(words))


@given(
    dated, dated, st.sampled_from([Standing.HELD, Standing.REJECTED]), st.sampled_from([Purpose.STEER, Purpose.READ])
)
def test_held_and_rejected_claims_change_nothing_that_an_agent_sees(words, hidden, standing, purpose):
    line = line_of(words)
    both = line_of(hidden, standing) + line
    assert settle(both, nature=Nature(), purpose=purpose) == settle(line, nature=Nature(), purpose=purpose)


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
