"""Polish morphology from Morfeusz, with a few rules in place of a tagger."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from itertools import chain, combinations, islice, product
from typing import NamedTuple

import morfeusz2
import regex

from classifier.idioms.learned.words import (
    EDGE,
    REMEMBERED_WORDS,
    Part,
    Word,
    data_lines,
    fold,
    parts_by_word,
)
from classifier.languages.language import word_list
from classifier.languages.lemmas import LONGEST_WORD

# Morfeusz lists every reading, however rare: "jak" is also a yak.
_CLOSED = parts_by_word(
    {
        Part.LIKE: "jak niczym niby",
        Part.AND: "i a lub albo czy oraz ani ni",
        Part.CONJUNCTION: "że bo ale aby żeby by gdy kiedy jeśli więc czyli co gdzie niż jako",
        Part.REFLEXIVE: "się sie sobie",
        Part.AUXILIARY: "to",
        Part.ADVERB: "nie już juz też tez tylko tak tam tu jeszcze może nawet aż mówiąc wręcz",
        Part.PRONOUN: "mi mu go je ja ją ci nas nam was im mnie kto ktoś coś czegoś nic",
        Part.DETERMINER: "ich jej jego ta te tę tym tej tego",
    }
)
_DETERMINERS = regex.compile(
    "ten|tamten|ów|taki|jakiś|który|jaki|swój|mój|twój|nasz|wasz|pański|każdy|żaden"
)
_PARTS = parts_by_word(
    {
        Part.PREPOSITION: "prep",
        Part.CONJUNCTION: "conj comp",
        Part.PRONOUN: "ppron12 ppron3 siebie",
        Part.VERB: "fin praet inf imps pcon pant impt",
        Part.NUMBER: "num dig",
        Part.NOUN: "subst depr",
        Part.ADJECTIVE: "adj adjp adjc",
        Part.PARTICIPLE: "ger ppas pact",
        Part.AUXILIARY: "bedzie pred winien",
        Part.ADVERB: "adv part",
    }
)
_PREFERENCE = (Part.DETERMINER, *dict.fromkeys(_PARTS.values()), Part.NAME)
_CASES = frozenset({"nom", "gen", "dat", "acc", "inst", "loc"})
_RARE = regex.compile(r"daw\.|przest\.|gwar\.|arch\.|rzad\.")
_SAME_LEMMA = {"niczym": "jak", "niby": "jak", "jako": "jak"}

# What a writer may have meant by a letter: its diacritic, or a common mistake of spelling.
_MEANT = dict(zip("acelnosuójz", [*"ąćęłńóśóui", "żź"], strict=True))
MOST_CHANGES = 4
MOST_RESPELLINGS = 40

_PREFIX = regex.compile(
    "do|na|nad|o|ob|od|po|pod|prze|przy|roz|s|ś|u|w|wy|wz|z|za|ode|pode|roze|we|ze"
)
_VERB_ENDING = regex.compile("(?:[yio]wa|ia|n?ą|ie|[aiye])?[ćc]$")
_ALTERNATIONS = str.maketrans({"ó": "o", "a": "o", "ż": "z"})


class _Reading(NamedTuple):
    lemma: str
    part: Part
    tag: str
    rare: bool


class _Choices(NamedTuple):
    """One spelling as the parts of speech that it may be."""

    likeliest: Word
    noun: Word | None = None
    adjective: Word | None = None


class Polish:
    proverbial, proverbially = "przyslowiow", "przyslowiowo"
    open_slots = word_list(fold("ktoś kogoś komuś kimś coś czegoś czemuś czymś gdzieś"))
    open_modifiers = word_list(
        fold(
            "czyjś czyjaś czyjeś czyjąś czyjegoś czyjejś czyimś czyichś czyimiś jakiś jakaś jakieś"
        )
    )

    def __init__(self) -> None:
        self.version = f"Morfeusz {version('morfeusz2')}"
        self._morfeusz = morfeusz2.Morfeusz(generate=False)
        groups = [line.split() for line in data_lines("pl", "verb-roots.txt")]
        self._irregular = {verb: group[0] for group in groups for verb in group}
        self._choices = lru_cache(REMEMBERED_WORDS)(self._analyse)

    def word(self, text: str) -> Word:
        choices = self._choices(text, False)
        # In a citation form "piekło" and "lata" are nouns, but "paść" is a verb.
        infinitive = choices.likeliest.lemma == choices.likeliest.form
        return (
            choices.noun
            if choices.noun and choices.likeliest.part is Part.VERB and not infinitive
            else choices.likeliest
        )

    def in_context(self, snippets: Iterable[Sequence[str]]) -> Iterator[list[Word]]:
        for tokens in snippets:
            unaccented = all(map(str.isascii, tokens))
            choices = [*(self._choices(token, unaccented) for token in tokens), _Choices(EDGE)]
            words = [EDGE]
            for place in range(len(tokens)):
                words.append(_choose(choices[place], words[-1], choices[place + 1]))
            yield words[1:]

    def _analyse(self, text: str, unaccented: bool) -> _Choices:
        form = fold(text)
        if not text[0].isalnum():
            return _Choices(Word(form, Part.PUNCTUATION, form))
        if part := _CLOSED.get(text.lower()):
            lemma = _SAME_LEMMA.get(form, form)
            return _Choices(Word(form, part, lemma, frozenset({form, lemma})))
        readings = self._readings(text)
        # Where a writer uses no diacritics at all, even a known word may stand for another.
        if not readings or (unaccented and len(text) > 3):
            readings += self._respelled(text)
        word = Word(
            form,
            Part.NAME if text[0].isupper() else Part.NOUN,
            form,
            frozenset({form, *(fold(reading.lemma) for reading in readings)}),
            frozenset().union(
                *(self._roots(r.lemma) for r in readings if r.part in (Part.VERB, Part.PARTICIPLE))
            ),
        )
        usual = [reading for reading in readings if not reading.rare] or readings
        choices: dict[Part, Word] = {}
        for part in _PREFERENCE:
            if alike := [reading for reading in usual if reading.part is part]:
                inflections = frozenset().union(*(_inflections(r.tag) for r in alike))
                lemma = fold(min((reading.lemma for reading in alike), key=len))
                choices[part] = replace(word, part=part, lemma=lemma, inflections=inflections)
        likeliest = next(iter(choices.values()), word)
        return _Choices(likeliest, choices.get(Part.NOUN), choices.get(Part.ADJECTIVE))

    def _readings(self, text: str) -> list[_Reading]:
        if len(text) > LONGEST_WORD:
            return []
        readings = []
        for start, _, (_, entry, tag, kinds, labels) in self._morfeusz.analyse(text):
            lemma, kind = entry.partition(":")[0], tag.partition(":")[0]
            part = _PARTS.get(kind)
            if start or part is None:
                continue
            if lemma == "być":
                part = Part.AUXILIARY
            elif _DETERMINERS.fullmatch(lemma):
                part = Part.DETERMINER
            elif part is Part.NOUN and lemma[0].isupper():
                part = Part.NAME
            rare = kind == "impt" or (part is Part.NAME and not text[0].isupper())
            rare = rare or any(map(_RARE.search, labels)) or "nazwa_geograficzna" in kinds
            readings.append(_Reading(lemma, part, tag, rare))
        return readings

    def _respelled(self, text: str) -> list[_Reading]:
        """The readings of the nearest words that this may be a misspelling of."""
        if text.islower() and len(text) <= LONGEST_WORD:
            for changes in range(1, MOST_CHANGES + 1):
                spellings = islice(_respellings(text, changes), MOST_RESPELLINGS)
                if readings := [*chain.from_iterable(map(self._readings, spellings))]:
                    return readings
        return []

    def _roots(self, verb: str) -> set[str]:
        stems = {verb}
        for _ in range(2):
            stems |= {
                stem[cut:]
                for stem in stems
                for cut in range(1, min(5, len(stem) - 2))
                if _PREFIX.fullmatch(stem[:cut])
            }
        irregular = {self._irregular[stem] for stem in stems if stem in self._irregular}
        regular = {_VERB_ENDING.sub("", stem).translate(_ALTERNATIONS) for stem in stems}
        return irregular | {root for root in regular if len(root) > 2}


def _respellings(text: str, changes: int) -> Iterator[str]:
    places = [place for place, letter in enumerate(text) if letter in _MEANT]
    for chosen in combinations(places, changes):
        options = [_MEANT[x] if place in chosen else x for place, x in enumerate(text)]
        yield from map("".join, product(*options))


@lru_cache(2000)
def _inflections(tag: str) -> frozenset[str]:
    fields = [field.split(".") for field in tag.split(":")[1:4]]
    if len(fields) < 3 or _CASES.isdisjoint(fields[1]):
        return frozenset()
    return frozenset(f"{case}:{number}:{gender}" for number, case, gender in product(*fields))


def _choose(choices: _Choices, before: Word, after: _Choices) -> Word:
    likeliest, noun, adjective = choices
    if adjective and after.noun and adjective.agrees_with(after.noun):
        return likeliest if likeliest.part is Part.DETERMINER else adjective
    if adjective and before.part is Part.NOUN and adjective.agrees_with(before):
        return adjective if likeliest.part is Part.NOUN else likeliest
    if noun and before.part is Part.ADJECTIVE and noun.agrees_with(before):
        return noun
    if noun and before.part is Part.PREPOSITION and likeliest.part is Part.VERB:
        return noun
    return likeliest
