"""spaCy's tags and parse, on sentences whose names and values are swapped for ones that it knows well."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING

from cachetools import LRUCache

from claims.reading.prose.words import Kind, Word
from documents.wording import vocabulary
from hyperstruck.ids import digest

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Left as it is, "Harlow Freight ships" is often three nouns. A stand-in's last token speaks for it.
_STAND_INS = {
    Kind.NAME: "Microsoft",
    Kind.MASK: "something",
    Kind.EMAIL: "Microsoft",
    Kind.URL: "Microsoft",
    Kind.ADDRESS: "London",
    Kind.TERMS: "cash",
    Kind.DATE: "Monday",
    Kind.DAY: "Monday",
    Kind.HOURS: "noon",
    Kind.CLOCK: "noon",
    Kind.FREQUENCY: "annually",
    Kind.MONEY: "$ 50",
    Kind.PERCENT: "5 %",
    Kind.DURATION: "30 days",
    Kind.QUANTITY: "30 tons",
    Kind.NUMBER: "30",
    Kind.PHONE: "30",
    Kind.CODE: "B",
}
_ENDINGS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"))
_VERB_ENDINGS = (("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
_ABSTRACT = tuple(vocabulary("ion ment ing ity ness ance ence age ure ware ship ics cy ery al"))
_NEWER_WORDS = vocabulary(
    "onboarding offboarding login signup uptime downtime webhook webinar timesheet helpdesk chargeback wifi app"
    " headcount cutoff overtime throughput bandwidth checkout timeout data payroll postcode payout workflow webpage"
    " username dashboard analytics firmware rollout runbook roadmap standup dataset endpoint"
)
_BATCH = 128
_LEMMATIZING = ("attribute_ruler", "lemmatizer")


class Parser:
    def __init__(self, language: "Language") -> None:
        self._language = language
        lookups = language.get_pipe("lemmatizer").lookups  # type: ignore[attr-defined]
        index, irregular = lookups.get_table("lemma_index"), lookups.get_table("lemma_exc")
        seen = language.vocab.strings
        # The index has "canada" among its nouns. A common noun is abstract, or was seen in the plural.
        nouns = (noun for noun in index["noun"] if noun.endswith(_ABSTRACT) or _plural(noun) in seen)
        others = (index["verb"], index["adj"], index["adv"], *irregular.values(), language.Defaults.stop_words)
        plurals = map(_plural, index["noun"])
        self._verbs = frozenset(index["verb"])
        self._dictionary = _NEWER_WORDS.union(nouns, plurals, *others)
        # Matching spaCy's rules for lemmas against every sentence took a sixth of the reading time.
        self._lemma_of = lru_cache(maxsize=20_000)(self._lemmatize)
        # With stand-ins, the sentences of forms and notices repeat. This keeps their digests and tags, and no word.
        self._parses = LRUCache[str, list[tuple[str, str, int]]](maxsize=2000)

    def is_common(self, word: str) -> bool:
        """Whether a lower-case word is an ordinary one, by the lemmatizer's dictionary."""
        return all(
            _has_stem(part, _ENDINGS, self._dictionary) or _has_stem(part, _VERB_ENDINGS, self._verbs)
            for part in word.split("-")
        )

    def tag(self, sentences: Sequence[list[Word]]) -> None:
        tokens = [[token for word in words for token in _tokens_of(word)] for words in sentences]
        keys = list(map(digest, tokens))
        parses = {key: self._parses[key] for key in keys if key in self._parses}
        new = {key: own for key, own in zip(keys, tokens, strict=True) if key not in parses}
        docs = self._language.pipe(map(self._doc_of, new.values()), batch_size=_BATCH, disable=_LEMMATIZING)
        for key, doc in zip(new, docs if new else (), strict=True):
            parses[key] = self._parses[key] = [(intern(t.tag_), intern(t.dep_), t.left_edge.i) for t in doc]
        for words, own, key in zip(sentences, tokens, keys, strict=True):
            owners = [word for word in words for _ in _tokens_of(word)]
            for word, text, (tag, dep, left_edge) in zip(owners, own, parses[key], strict=True):
                word.tag, word.dep = tag, dep
                word.lemma = "" if word.kind else self._lemma_of(text, word.tag)
                if word.dep in ("nsubj", "nsubjpass", "expl"):
                    owners[left_edge].begins_subject = True

    def _lemmatize(self, text: str, tag: str) -> str:
        from spacy.tokens import Doc

        ruler, lemmatizer = map(self._language.get_pipe, _LEMMATIZING)
        return lemmatizer(ruler(Doc(self._language.vocab, [text], tags=[tag])))[0].lemma_.lower()

    def _doc_of(self, tokens: list[str]) -> "Doc":
        from spacy.tokens import Doc

        return Doc(self._language.vocab, tokens, sent_starts=[at == 0 for at in range(len(tokens))])


def _plural(noun: str) -> str:
    ending = "es" if noun.endswith(("s", "h", "x")) else "s"
    return f"{noun[:-1]}ies" if re.search("[^aeiou]y$", noun) else noun + ending


def _has_stem(word: str, endings: Sequence[tuple[str, str]], stems: frozenset[str]) -> bool:
    return any(word.endswith(ending) and word.removesuffix(ending) + stem in stems for ending, stem in endings)


def _tokens_of(word: Word) -> list[str]:
    if word.kind:
        return _STAND_INS[word.kind].split()
    is_kept = word.text.lower() == word.lower and (word.start == 0 or word.text.isupper())
    return [word.text if is_kept else word.lower]


@cache
def load_parser(folder: Path) -> Parser:
    import spacy

    return Parser(spacy.load(folder, exclude=["ner", "senter"]))
