"""Finds each finite verb, with its helpers and adverbs: "has not yet agreed to pay"."""

from claims.reading.prose.verbs import KNOWN
from claims.reading.prose.words import AMOUNTS, TYPED, Kind, Word, nth
from documents.wording import vocabulary

_BE = vocabulary("is are was were be been being am 's remain remains remained stay stays fall falls")
_HELPERS = vocabulary("is are was were am has have had do does did will would shall should must may might can could")
# These only colour the verb that follows them.
_BEFORE_TO = vocabulary(
    "be have need require oblige obligate agree undertake commit promise due used use plan expect intend hope aim go"
    " set schedule likely unlikely seem appear continue say believe think rumour rumor report forecast project want"
    " propose cease able unable mean suppose decide anticipate estimate prefer"
)
_BEFORE_ING = vocabulary("stop cease quit start begin consider")
_ADVERBS = vocabulary("not never no longer now also still only currently")
_LINKING_ADVERBS = vocabulary("so then yet once though as")
_BEFORE_NOUNS = ("DT", "IN", "TO", "POS", "PRP$", ":")


def verb_groups(words: list[Word], *, is_forced: bool = False) -> list[tuple[int, int]]:
    """If `is_forced`, the first word that could be a kept verb is taken for one, whatever its tag."""
    groups: list[tuple[int, int]] = []
    at = 1
    while at < len(words) and not (groups and is_forced):
        if not (_mend_tag(words, at) if is_forced else _is_finite(words, at, is_later=bool(groups))):
            at += 1
            continue
        start, floor = at, groups[-1][1] if groups else 1
        while start > floor and _is_adverb(words[start - 1]):
            start -= 1
        at = _end_of_group(words, at)
        groups.append((start, at))
    return groups


def verb_of(group: list[Word]) -> str:
    """A lemma; or "be" and the word as it stands, for a passive or a kept adjective."""
    verb, before = group[-1], [word.lower for word in group[:-1] if not _is_adverb(word)]
    if verb.lower in _BE - {"fall", "falls"} or verb.lemma == "equal":
        return "be"
    is_passive = bool(before) and before[-1] in _BE and verb.tag != "VBG" and verb.lower not in ("gone", "got")
    return f"be {verb.lower}" if is_passive else verb.lemma


def _is_adverb(word: Word) -> bool:
    is_tagged = word.tag == "RB" and not word.kind and f"be {word.lower}" not in KNOWN
    return word.lower in _ADVERBS or (is_tagged and word.lower not in _LINKING_ADVERBS)


def _is_finite(words: list[Word], at: int, *, is_later: bool) -> bool:
    word, last, following = words[at], words[at - 1], nth(words, at + 1)
    if word.kind or last.tag in ("TO", "PRP$") or last.lower in ("a", "an", "the"):
        return False
    if word.tag in ("VBZ", "VBP", "VBD", "MD"):
        is_modifier = word.dep in ("amod", "compound", "case") or (word.dep, word.tag) == ("acl", "VBD")
        return word.lower in _HELPERS or not (is_modifier or last.tag == "POS")
    if word.tag == "VB" and word.dep == "ROOT":
        return last.tag == "NNS" or last.kind == Kind.NAME
    if not is_later:
        return False
    if last.lower in ("and", "but"):
        has_object = following.kind in TYPED or following.lower in ("a", "an", "the")
        return (word.tag, word.dep) == ("VB", "conj") or (has_object and _mend_tag(words, at))
    opens_clause = last.kind == Kind.NAME and nth(words, at - 2).lower in ("that", "but", "yes", "think")
    return opens_clause and _mend_tag(words, at)


def _mend_tag(words: list[Word], at: int) -> bool:
    """The tagger takes "costs", "ships" and "totals" for nouns. Retags the word if it could be a verb."""
    word, last, following = words[at], words[at - 1], nth(words, at + 1)
    if word.kind or word.tag == "VBG" or last.tag in _BEFORE_NOUNS or following.lower in (":", "=", "of"):
        return False
    is_plural = (
        last.tag == "NNS"
        or last.lower in ("we", "they")
        or (last.kind in AMOUNTS and words[0].tag == "NNS")
        or (last.kind == Kind.NAME and "NNS" in (words[0].tag, words[1].tag))
    )
    stems = [word.lower] if is_plural else []
    stems += [stem for stem in (word.lemma, word.lower.removesuffix("s")) if stem != word.lower]
    # After a name, a plural with a preposition is a verb, kept or not: "Tenby Glass partners with".
    is_plain = word.tag == "NNS" and last.tag in ("NN", "NNP") and following.kind in AMOUNTS
    is_plain |= last.kind == Kind.NAME and at <= 2 and word.tag == "NNS" and following.tag in ("IN", "TO", "DT")
    stem = next((stem for stem in stems if stem in KNOWN), word.lemma if is_plain else "")
    if stem and following.text:
        word.lemma, word.tag = stem, "VBD" if word.tag == "VBN" else "VBZ"
    return bool(stem and following.text)


def _end_of_group(words: list[Word], at: int) -> int:
    while True:
        following = at + 1
        while _is_adverb(nth(words, following)):
            following += 1
        then, after = nth(words, following), nth(words, following + 1)
        if then.lower == "to" and words[at].lemma in _BEFORE_TO and after.lower:
            is_verb = after.tag in ("VB", "VBP") or (after.tag, words[at].lemma) == ("VBG", "commit")
            at, goes_on = (following + 1, True) if is_verb else (at, False)
        else:
            goes_on = bool(then.lower) and _leads_to(words[at], then)
            at = following if goes_on else at
        if not goes_on:
            return at + 1


def _leads_to(word: Word, then: Word) -> bool:
    if word.lower in _BE:
        is_participle = then.tag in ("VBN", "VBG", "VBD") and then.dep != "amod"
        is_kept = f"be {then.lower}" in KNOWN and (then.dep not in ("amod", "compound") or then.lower == "open")
        return is_participle or is_kept or then.lower in ("due", "likely", "unlikely", "able", "unable", "gone")
    if word.lemma == "have":
        return then.tag in ("VBN", "VBD") and then.dep != "amod"
    if word.lower in _HELPERS:
        return then.tag.startswith("VB") or then.lower in KNOWN
    return word.lemma in _BEFORE_ING and then.lower.endswith("ing")
