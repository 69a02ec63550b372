"""Keeps a payment route out of every part of a candidate, wherever else its source repeated it."""

from dataclasses import replace

from claims.reading.candidates import Candidate
from claims.reading.frames import Frame
from claims.rules.names import Mention
from claims.rules.values import Value, written
from documents.masking import Masker
from hyperstruck.ids import digest


def masked(candidate: Candidate, masker: Masker) -> Candidate:
    duty, value, text = candidate.duty, candidate.value, written(candidate.value.shown)
    is_route = (shown := masker.mask(text)) != text
    return replace(
        candidate,
        subject=_mention(candidate.subject, masker),
        attribute=masker.mask(candidate.attribute),
        wording=masker.mask(candidate.wording),
        value=Value({"type": "text", "text": shown}, value.key) if is_route else value,
        qualifiers={name: masker.mask(each) for name, each in candidate.qualifiers.items()},
        duty=duty and replace(duty, owed_to=duty.owed_to and _mention(duty.owed_to, masker)),
        related=None if is_route or not candidate.related else _mention(candidate.related, masker),
    )


def masked_frame(frame: Frame, masker: Masker) -> Frame:
    return replace(frame, subject=frame.subject and _mention(frame.subject, masker), title=masker.mask(frame.title))


def _mention(mention: Mention, masker: Masker) -> Mention:
    name, shown_id = masker.mask(mention.name), masker.mask(mention.id)
    aliases = tuple(map(masker.mask, mention.aliases))
    if shown_id != mention.id:
        # Two accounts can end alike, so a digest goes on telling them apart.
        return replace(mention, id=digest(mention.id)[:16], name=name or shown_id, aliases=aliases)
    return (
        mention if (name, aliases) == (mention.name, mention.aliases) else replace(mention, name=name, aliases=aliases)
    )
