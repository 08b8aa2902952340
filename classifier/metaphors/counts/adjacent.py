"""Section 3.2's approximation: two words side by side stand for a relation between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from classifier.metaphors.counts.tally import Pair
from classifier.metaphors.function_words import FUNCTION_WORDS, PERSONAL_PRONOUNS
from classifier.metaphors.relations import Role, modifier_lemma
from classifier.metaphors.wordnet.lexicon import PARTS_OF_SPEECH, Lexicon

MIN_NOUN_SHARE = 0.25
"""Below this, a word that can be a noun is taken not to be: "planted small", "made good"."""
INFLECTED_SHARE = 0.25
"""Roughly how many of a lemma's uses fall to one inflected form."""
_TAGS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "PRON": ""}
_SUBJECT_PRONOUNS = frozenset({"i", "he", "she", "we", "they", "you", "who"})
_OBJECT_PRONOUNS = frozenset({"me", "him", "us", "them", "someone", "somebody"})


@dataclass(frozen=True, slots=True)
class _Reading:
    """What a word may be."""

    noun: int = 0
    as_subject: bool = False
    as_object: bool = False
    as_modified: bool = False
    verb: str = ""
    as_verb: float = 0
    """The share of its uses that are a verb's, so that "plant" counts for less than "planted"."""
    modifier: str = ""
    singular: bool = False
    bare_verb: bool = False


class AdjacentWords:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._read = lru_cache(200_000)(self._reading)

    def pairs(
        self, first: str, second: str, count: float, tags: tuple[str, str] = ("", "")
    ) -> Iterator[tuple[Pair, float]]:
        left, right = self._read(first, tags[0]), self._read(second, tags[1])
        guessed = not tags[0]
        if share := left.as_verb * right.as_object:
            yield Pair(left.verb, Role.OBJECT, right.noun, guessed), count * share
        # A singular noun and a bare verb do not agree, so "power plant" is a compound.
        agree = not (left.singular and right.bare_verb)
        if share := left.as_subject * right.as_verb * agree:
            yield Pair(right.verb, Role.SUBJECT, left.noun, guessed), count * share
        if left.modifier and right.as_modified:
            yield Pair(left.modifier, Role.MODIFIED, right.noun, guessed), count

    def objects(self, verb: str, noun: str, count: float) -> Iterator[tuple[Pair, float]]:
        """For words with a determiner between them, which can only be a verb and its object."""
        return (found for found in self.pairs(verb, noun, count) if found[0].role is Role.OBJECT)

    def _reading(self, word: str, tag: str) -> _Reading:
        form, lexicon = word.lower(), self._lexicon
        if form in PERSONAL_PRONOUNS:
            person = lexicon.noun_id("person") or 0
            return _Reading(person, form in _SUBJECT_PRONOUNS, form in _OBJECT_PRONOUNS)
        shares = self._shares(form, tag)
        is_noun = shares.get("n", 0) >= MIN_NOUN_SHARE
        is_participle = "v" in shares and form.endswith(("ed", "ing", "en"))
        modifies = "a" in shares or is_participle or ("n" in shares and "n" in lexicon.uses(form))
        verb = lexicon.lemmas(form, "v")[0] if "v" in shares else ""
        noun_lemma = lexicon.lemmas(form, "n")[0] if is_noun else ""
        return _Reading(
            noun=lexicon.noun_id(noun_lemma) or 0,
            as_subject=is_noun,
            as_object=is_noun,
            as_modified=is_noun,
            verb=verb,
            as_verb=shares.get("v", 0),
            modifier=modifier_lemma(form, lexicon) if modifies else "",
            singular=noun_lemma == form != "people",
            bare_verb=not tag and verb == form,
        )

    def _shares(self, form: str, tag: str) -> dict[str, float]:
        """How its uses divide among parts of speech, going by its tag or else by SemCor."""
        if len(form) < 2 or not form.isalpha() or (not tag and form in FUNCTION_WORDS):
            return {}
        uses = {
            pos: (self._lexicon.uses(lemma)[pos] + 1) * (1 if lemma == form else INFLECTED_SHARE)
            for pos in PARTS_OF_SPEECH
            if not tag or _TAGS.get(tag) == pos
            for lemma in self._lexicon.lemmas(form, pos)[:1]
        }
        return {pos: count / sum(uses.values()) for pos, count in uses.items()}
