"""spaCy's tags and parse, on sentences whose names and values are swapped for ones that it knows well."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claims.reading.prose.words import Kind, Word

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
_ENDINGS = (
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
)
_NEWER_WORDS = "onboarding offboarding login signup uptime webhook webinar timesheet helpdesk chargeback wifi app"
_BATCH = 128


class Parser:
    def __init__(self, language: "Language") -> None:
        self._language = language
        lookups = language.get_pipe("lemmatizer").lookups  # type: ignore[attr-defined]
        tables = [*lookups.get_table("lemma_index").values(), *lookups.get_table("lemma_exc").values()]
        self._dictionary = frozenset(language.Defaults.stop_words).union(_NEWER_WORDS.split(), *tables)

    def is_common(self, word: str) -> bool:
        """Whether a lower-case word is in the lemmatizer's dictionary."""
        return all(
            any(
                part.endswith(ending) and part.removesuffix(ending) + stem in self._dictionary
                for ending, stem in _ENDINGS
            )
            for part in word.split("-")
        )

    def tag(self, sentences: Sequence[list[Word]]) -> Iterator[list[Word]]:
        parsed = self._language.pipe(map(self._doc_of, sentences), batch_size=_BATCH)
        for words, doc in zip(sentences, parsed, strict=True):
            owners = [word for word in words for _ in _tokens_of(word)]
            for word, token in zip(owners, doc, strict=True):
                word.tag, word.dep, word.lemma = token.tag_, token.dep_, "" if word.kind else token.lemma_.lower()
                if word.dep in ("nsubj", "nsubjpass", "expl"):
                    owners[token.left_edge.i].begins_subject = True
            yield words

    def _doc_of(self, words: list[Word]) -> "Doc":
        from spacy.tokens import Doc

        tokens = [token for word in words for token in _tokens_of(word)]
        return Doc(self._language.vocab, tokens, sent_starts=[at == 0 for at in range(len(tokens))])


def _tokens_of(word: Word) -> list[str]:
    if word.kind:
        return _STAND_INS[word.kind].split()
    return [word.text if word.text.lower() == word.lower else word.lower]


@cache
def load_parser(folder: Path) -> Parser:
    import spacy

    return Parser(spacy.load(folder, exclude=["ner", "senter"]))
