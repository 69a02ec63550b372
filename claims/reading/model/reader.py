"""Asks about a document batch by batch, and tells a sentence that cannot be read from an endpoint that cannot read."""

import logging
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from threading import Lock

from claims.reading.candidates import Candidate, Reading
from claims.reading.frames import Frame
from claims.reading.model.batches import Batch, batches_of
from claims.reading.model.endpoint import Endpoint
from claims.reading.model.facts import INSTRUCTIONS, SCHEMA, Fact, facts_in
from claims.reading.model.protocols import Chat, chat_with
from claims.reading.model.verification import verified
from claims.reading.model.wire import Unusable
from claims.rules.guards import qualifier_keys
from documents.outline import PROSE, Form, Outline, Segment
from hyperstruck.errors import Outage
from hyperstruck.ids import digest

AT_ONCE = 4
MOST_IN_A_SENTENCE = 40
# Past this many unread sentences a failed batch is no longer split, which would cost two requests a sentence.
MOST_UNREAD = 8
# A model that finds no fact in this is not reading.
TEST_SENTENCE = "The export limit of Harlow Freight is 500 rows."

_TEST_UNITS = [Segment(0, 0, TEST_SENTENCE, Form.SENTENCE, (), 0, 0)]
_TEST = Batch(Outline(TEST_SENTENCE, _TEST_UNITS), Frame(), _TEST_UNITS)

logger = logging.getLogger(__name__)


def read_with_model(
    endpoint: Endpoint, outline: Outline, frames: Sequence[Frame], wanted: Collection[int], replies: dict[str, str]
) -> Reading:
    """`replies` gains each finished reply as it comes, so that none is paid for again after an Outage."""
    units = [unit for index in sorted(set(wanted)) if (unit := outline.units[index]).form in PROSE]
    reading = Reading()
    if not units:
        return reading
    with chat_with(endpoint) as chat:
        interview = _Interview(endpoint, chat, replies)
        found = interview.read_all(list(batches_of(outline, frames, units)))
    if interview.unread:
        logger.warning("The language model could not read %d of %d sentences.", len(interview.unread), len(units))
        reading.is_cut = True
    for _, of_unit in groupby(sorted(found, key=lambda each: each.unit), key=lambda each: each.unit):
        distinct = list({_identity(candidate): candidate for candidate in of_unit}.values())
        reading.candidates += distinct[:MOST_IN_A_SENTENCE]
        reading.is_cut |= len(distinct) > MOST_IN_A_SENTENCE
    return reading


def _identity(candidate: Candidate) -> tuple[object, ...]:
    return candidate.subject, candidate.attribute, candidate.value.key, qualifier_keys(candidate.qualifiers)


class _Interview:
    def __init__(self, endpoint: Endpoint, chat: Chat, replies: dict[str, str]) -> None:
        self._chat, self._replies = chat, replies
        self._setting = digest(endpoint.protocol, endpoint.base_url, endpoint.model, INSTRUCTIONS, SCHEMA)
        self.unread: list[Segment] = []
        self._fruitless: list[str] = []  # digests of the replies that gave no candidate
        self._outage: Outage | None = None
        self._is_tested = self._is_unfit = False
        self._testing = Lock()

    def read_all(self, batches: list[Batch]) -> list[Candidate]:
        with ThreadPoolExecutor(AT_ONCE) as pool:
            found = [candidate for each in pool.map(self._read_unless_out, batches) for candidate in each]
        # Either may be the endpoint's doing: a 400 can also mean that credit has run out, and that can be midway.
        if (self.unread or not found) and not self._outage:
            self._test()
        if self._is_unfit:  # kept, these would pass for sentences without facts once it is mended
            for request in self._fruitless:
                self._replies.pop(request, None)
        if self._outage:
            raise self._outage
        return found

    def _read_unless_out(self, batch: Batch) -> list[Candidate]:
        try:
            return self._read(batch)
        except Outage as outage:
            self._outage = outage
            return []

    def _read(self, batch: Batch) -> list[Candidate]:
        if self._outage:  # met by any thread
            return []
        request = digest(self._setting, batch.question)
        if (facts := facts_in(self._replies.get(request, ""))) is None:
            try:
                self._replies[request], facts = self._ask(batch)
            except Unusable:
                return self._read_in_halves(batch)
        if not (found := [candidate for fact in facts for candidate in verified(fact, batch)]):
            self._fruitless.append(request)
        return found

    def _read_in_halves(self, batch: Batch) -> list[Candidate]:
        with self._testing:
            if not self._is_tested:
                self._is_tested = True
                self._test()
        if len(batch.units) == 1 or len(self.unread) >= MOST_UNREAD:
            self.unread.extend(batch.units)
            return []
        return [candidate for half in batch.halves() for candidate in self._read(half)]

    def _ask(self, batch: Batch) -> tuple[str, list[Fact]]:
        reply = self._chat.ask(batch.question)
        if (facts := facts_in(reply)) is None:
            raise Unusable("did not keep to the JSON schema")
        return reply, facts

    def _test(self) -> None:
        try:
            if not any(verified(fact, _TEST) for fact in self._ask(_TEST)[1]):
                raise Unusable("found no fact")
        except Unusable as unusable:
            self._is_unfit = True
            self._outage = Outage(
                f"Given a test sentence, the language model {unusable}. Check that it supports structured output"
                " and has a context of at least 4,096 tokens, and that the account has credit."
            )
