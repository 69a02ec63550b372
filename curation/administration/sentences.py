"""Says each audit event as a sentence."""

from collections.abc import Mapping
from uuid import UUID

from hyperstruck.trail import Event

# What follows the actor's name. A kind that is not here is said from its own words.
_DEEDS = {
    "signed_in": "signed in with {detail}",
    "signed_in_again": "confirmed who they are with {detail}",
    "sign_in_failed": "gave a wrong {detail} for {subject}",
    "recovery_code_used": "used a recovery code",
    "recovery_codes_renewed": "made new recovery codes",
    "second_factor_added": "set up a second factor",
    "second_factor_removed": "removed their second factor",
    "second_factor_reset": "reset the second factor of {subject}",
    "second_factor_required": "required a second factor of every member",
    "second_factor_made_optional": "made a second factor optional",
    "password_changed": "changed their password",
    "password_reset": "chose a new password from a mailed link",
    "name_changed": "changed their name",
    "account_reclaimed": "gave {subject} to the address’s proven holder, voiding its password and second factor",
    "invited": "invited {subject} as {detail}",
    "invitation_revoked": "revoked the invitation of {subject}",
    "invitation_accepted": "joined as {detail}",
    "member_added": "added {subject} as {detail}",
    "member_removed": "removed {subject}",
    "role_changed": "changed the role of {subject} to {detail}",
    "rights_granted": "granted {subject} “{detail}” on {place}",
    "rights_withdrawn": "withdrew “{detail}” on {place} from {subject}",
    "space_created": "made {subject}",
    "space_renamed": "renamed {subject}",
    "space_made_default": "made {subject} the default",
    "space_removed": "removed a space",
    "agent_created": "made {subject}",
    "agent_renamed": "renamed {subject}",
    "agent_moved": "moved {subject} to {place}",
    "agent_set_to_hold": "set {subject} to hold claims that anyone could write",
    "agent_set_to_look_up": "let {subject} look up claims that anyone could write",
    "key_created": "made {subject} for {reach}",
    "key_revoked": "revoked {subject} for {reach}",
    "audit_exported": "exported audit events: {detail}",
    "verdict": "gave a verdict on a claim",
    "correction": "corrected a claim",
    "nature": "changed an attribute’s nature",
    "fold": "folded one attribute into another",
    "adopt": "filed a claim",
    "merge": "merged one entity into another",
    "split": "split an entity off",
    "alias": "changed an entity’s aliases",
    "apart": "said that two look-alikes differ",
    "proposal": "answered a split proposal",
    "profile_saved": "saved a tool’s profile on {place}, {detail}",
    "undo": "undid a decision",
    "revealed": "revealed a masked value",
    "check_passed": "checked a guarded value, which matched",
    "check_failed": "checked a guarded value, which did not match",
    "route_confirmed": "confirmed a payment route",
    "route_mismatch": "typed details that did not match a payment route",
    "change_refused": "refused a change to a protected value",
    "original_downloaded": "downloaded a document’s original",
    "retention_set": "set how long {subject} keeps tool results",
    "retention_ended": "let {subject} keep tool results indefinitely",
    "retention_erased": "erased what had passed its retention period",
    "route_refused": "could not verify a payment route",
}
_NOBODY = {"sign_in_failed": "Someone", "account_reclaimed": "Hyperstruck", "retention_erased": "Hyperstruck"}


def kind_in_words(kind: str) -> str:
    return kind.replace("_", " ").capitalize().replace("Sign in", "Sign-in")


def actor_of(event: Event, names: Mapping[UUID, str]) -> str:
    if not event.actor_id:
        return _NOBODY.get(event.kind, "The operator")
    return opening(names.get(event.actor_id, "a person or key that is gone"))


def opening(name: str) -> str:
    """An address keeps its case."""
    return name[0].upper() + name[1:] if " " in name else name


def deed_of(event: Event, names: Mapping[UUID, str]) -> str:
    subject = names.get(event.subject_id)
    if event.kind not in _DEEDS:
        return _from_its_words(event.kind, subject)
    place = event.place_id and names.get(event.place_id, "a space or agent that is gone")
    subject = subject or f"{_with_article(event.kind.partition('_')[0])} that is gone"
    return _DEEDS[event.kind].format(subject=subject, place=place, reach=place or "all agents", detail=event.detail)


def _from_its_words(kind: str, subject: str | None) -> str:
    """Most kinds are a thing and what was done to it, as in entity_exported."""
    thing, _, verb = kind.replace("_", " ").rpartition(" ")
    if not thing or not verb.endswith(("ed", "drawn")):
        return f"did “{kind_in_words(kind).lower()}”{f' to {subject}' if subject else ''}"
    if subject and subject.startswith(f"the {thing} "):
        return f"{verb} {subject}"
    return f"{verb} {_with_article(thing)}{f' of {subject}' if subject else ''}"


def _with_article(thing: str) -> str:
    return f"{'an' if thing[:1] in 'aeio' else 'a'} {thing}"
