"""English lemmas, and parts of speech from spaCy's tagger."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from spacy.tokens import Doc

from classifier.idioms.learned.words import REMEMBERED_WORDS, Part, Word, fold, parts_by_word
from classifier.languages.english import ENGLISH
from classifier.languages.language import word_list
from classifier.metaphors.parsing import load_parser, parser_version

_CLOSED = dict.fromkeys(ENGLISH.prepositions, Part.PREPOSITION) | parts_by_word(
    {
        Part.ARTICLE: "a an the",
        Part.LIKE: "like as",
        Part.AND: "and or",
        Part.PREPOSITION: "down off out over up",
        Part.DETERMINER: "my your his her its our their",
    }
)
_PARTS = parts_by_word(
    {
        Part.NOUN: "NOUN",
        Part.NAME: "PROPN",
        Part.ADJECTIVE: "ADJ",
        Part.NUMBER: "NUM",
        Part.VERB: "VERB",
        Part.AUXILIARY: "AUX",
        Part.CONJUNCTION: "CCONJ SCONJ",
        Part.PRONOUN: "PRON",
        Part.DETERMINER: "DET",
        Part.ADVERB: "ADV PART INTJ",
    }
)
_SAME_LEMMA = {"into": "in", "onto": "on", "upon": "on"}


class English:
    proverbial, proverbially = "proverbial", "proverbially"
    open_slots = word_list("someone somebody something oneself sb sth")
    open_modifiers = word_list("one's someone's somebody's sb's my your his her our their")

    def __init__(self) -> None:
        self._lemmatiser = ENGLISH.lemmatiser()
        self.version = f"{parser_version()}, {self._lemmatiser.version}"
        self._words = lru_cache(REMEMBERED_WORDS)(self._analyse)

    def word(self, text: str) -> Word:
        return self._words(text)

    def in_context(self, snippets: Iterable[Sequence[str]]) -> Iterator[list[Word]]:
        tagger = load_parser()
        docs = (Doc(tagger.vocab, [_printable(token) for token in tokens]) for tokens in snippets)
        for doc in tagger.pipe(docs, disable=["parser"]):
            yield [self._tagged(token.text, token.pos_, token.lemma_) for token in doc]

    def _analyse(self, text: str) -> Word:
        form = fold(text)
        if not text[0].isalnum():
            return Word(form, Part.PUNCTUATION, form)
        lemma = _SAME_LEMMA.get(form) or self._lemmatiser.lemma(form.removesuffix("'s"))
        return Word(form, _CLOSED.get(form, Part.NOUN), lemma, frozenset({form, lemma}))

    def _tagged(self, text: str, tag: str, lemma: str) -> Word:
        word = self.word(text)
        if word.part is not Part.NOUN:
            return word
        return replace(word, part=_PARTS.get(tag, Part.NOUN), keys=word.keys | {fold(lemma)})


def _printable(token: str) -> str:
    """spaCy stores tokens as UTF-8, which has no lone surrogates."""
    return token.encode(errors="replace").decode()
