"""Writes down what the reader finds: a unit of text for each field, and the candidate that cites it."""

from dataclasses import replace
from typing import Any

from claims.reading.candidates import Candidate, Reading, Route
from claims.reading.fields import (
    is_reading,
)
from claims.reading.places import Place, is_free
from claims.reading.profiles import NO_PROFILE, Profile
from claims.reading.routes import route_key
from claims.rules.free_text import addresses_a_model, is_free_text
from claims.rules.guards import ROUTE_ATTRIBUTE
from claims.rules.names import LONGEST_KEY, Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, Value, as_text, typed, written
from documents.masking import ends, find_routes
from documents.wording import Words


class TooManyClaims(Exception):
    pass


class Transcript:
    def __init__(self, most_claims: int, profile: Profile = NO_PROFILE) -> None:
        self.reading, self._most_claims, self.profile = Reading(), most_claims, profile

    def is_free(self, raw: Scalar, place: Place, words: Words) -> bool:
        """Nobody's trust covers text that speaks to a model."""
        if not is_free(raw, words):
            return False
        if not self.profile.trusts(place.keys) or addresses_a_model(str(raw)):
            return True
        self.reading.trusted_texts.add(str(raw))
        return False

    def add_route(self, route: Route, place: Place) -> None:
        """Cites the latest unit."""
        self.reading.route_numbers |= {route.number, route.bank_code}
        holder = Mention("payee", name=route.account_name) if route.account_name else None
        if (payee := place.payee or place.subject or holder) and not self._ignores(place):
            value = Value({"type": "text", "text": ends(route.number)}, route_key(route))
            place = replace(
                place, subject=payee, words=tuple(ROUTE_ATTRIBUTE.split()), path=ROUTE_ATTRIBUTE, qualifiers={}
            )
            self._append(place, value, (route.number,), Listing.PART, route=route)

    def add_link(self, place: Place, target: Mention, listing: Listing) -> None:
        said = target.name or target.id
        if target == place.subject:
            return None
        if find_routes(said):
            return self.add_scalar(said, place, listing)
        value = Value(as_text(said, kind="entity").shown, as_text(target.id or target.name).key)
        return self.add(place, value, (target.id or target.name,), listing, related=target)

    def add_scalar(self, raw: Scalar, place: Place, listing: Listing) -> None:
        if self.is_free(raw, place, place.words):
            place = replace(place, is_free_text=True)
        value = typed(raw, last_word=place.words[-1])
        text = raw if isinstance(raw, str) and value.type == "text" else None
        moves = is_reading(" ".join(place.words), raw) or self.profile.is_reading(place.keys, place.words)
        self.add(place, value, (raw,), listing, text=text, is_reading=moves)

    def add(
        self,
        place: Place,
        value: Value,
        leaves: tuple[Scalar, ...],
        listing: Listing = Listing.ALONE,
        *,
        text: str | None = None,
        **marks: Any,
    ) -> None:
        """`text` is the whole of a value that may have been cut, and in which a route may stand."""
        routes = find_routes(text) if text else []
        self.reading.route_numbers |= {route.number for route in routes}
        if not place.subject or self._ignores(place):
            return
        self.reading.units.append(f"{place.path}: {text or written(value.shown)}")
        for route in routes:
            self.add_route(Route(route.number, route.bank_code), place)
        # What is left of a short value that holds a route would only say where to pay.
        if not routes or place.is_free_text:
            self._append(place, value, leaves, listing, **marks)

    def _ignores(self, place: Place) -> bool:
        """An ignored field is still read, so that a route in it is masked wherever else it stands."""
        return self.profile.is_ignored or self.profile.ignores(place.keys, place.words)

    def _append(self, place: Place, value: Value, leaves: tuple[Scalar, ...], listing: Listing, **marks: Any) -> None:
        assert place.subject
        if len(self.reading.candidates) >= self._most_claims:
            raise TooManyClaims
        is_free = place.is_free_text or any(map(is_free_text, (place.subject.name, *place.qualifiers.values())))
        self.reading.candidates.append(
            Candidate(
                subject=place.subject,
                attribute=" ".join(place.words)[:LONGEST_KEY],
                value=value,
                unit=len(self.reading.units) - 1,
                wording=place.path[: 2 * LONGEST_KEY],
                leaves=leaves,
                qualifiers={name: text[:LONGEST_KEY] for name, text in place.qualifiers.items()},
                listing=listing,
                at=place.at,
                is_free_text=is_free,
                is_personal=place.is_personal,
                **marks,
            )
        )
