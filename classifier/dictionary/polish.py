"""Polish citation forms. Only the head changes, with what agrees with it; the rest is frozen.

Grammar may allow several forms: is "białe kruki" cited in the plural, like "siódme poty"? Then
the one that the starter list spells is taken, or else the likeliest.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from classifier.dictionary.inflection import MODIFIERS, NOUNS, Reading, Shape, shared_inflector
from classifier.idioms.learned.lexicon import starter_lexicon
from classifier.idioms.learned.words import data_lines, get_analyser
from classifier.languages.language import word_list
from classifier.languages.polish import POLISH
from classifier.text import WORD

_FINITE = word_list("fin praet cond")
_VERBS = _FINITE | word_list("inf imps pcon pant impt")
_DEVERBAL = word_list("ger pact ppas")
_LIKE = word_list("jak niczym niby jakby")
_CLAUSE_OPENERS = _LIKE | word_list("gdzie co że aż gdy kiedy który która które kto choć ani")
_FREEZING = _CLAUSE_OPENERS | POLISH.prepositions
_REFLEXIVES = word_list("się sobie")
# Their object is in the genitive even without a negation or a gerund.
_TAKE_GENITIVE = word_list(
    "szukać poszukać dolać dolewać dodać dodawać nabrać nabierać dotrzymać dotrzymywać pilnować "
    "bronić uczyć używać użyć udzielić udzielać zadzierać zasięgnąć zasięgać dokładać dopiąć "
    "dobić dobijać nawarzyć napędzić uchylić uchylać przytrzeć utrzeć żałować szczędzić"
)
# With the marker gone, "z przysłowiową świecą" is "ze świecą".
_NEEDS_VOWEL = re.compile(r"\bz(?= (?:sz|[sśzźż])[^\Waąeęioóuyz])|\bw(?= [wf][^\Waąeęioóuy])")
_CASES = ("nom", "acc", "gen", "inst", "loc", "dat")


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    readings: tuple[Reading, ...]
    preceding: str

    def of(self, kinds: frozenset[str]) -> list[Reading]:
        return [reading for reading in self.readings if reading.kind in kinds]

    def shapes(self, kinds: frozenset[str]) -> set[Shape]:
        return {shape for reading in self.of(kinds) for shape in reading.shapes}


@dataclass(frozen=True, slots=True)
class _NounPhrase:
    shape: Shape
    members: dict[int, Reading]
    """The noun and the words that agree with it, by place."""


class PolishCiter:
    def __init__(self, *, use_starter_list: bool = True) -> None:
        self._inflector = shared_inflector()
        # Morfeusz has no frequencies. A verb's uses in the starter list stand in for them.
        self._uses = Counter(WORD.findall(" ".join(data_lines("pl", "idioms.txt"))))
        self._use_starter_list = use_starter_list

    def __call__(self, words: Sequence[str], preceding: Sequence[str]) -> str:
        phrase = [self._word(*pair) for pair in zip(words, preceding, strict=True)]
        forms = list(self._forms(phrase)) or [[word.text for word in phrase]]
        listed = filter(self._is_listed, forms if self._use_starter_list and forms[1:] else ())
        return _NEEDS_VOWEL.sub(r"\g<0>e", " ".join(next(listed, forms[0])))

    def _word(self, text: str, preceding: str) -> _Word:
        """A capital stays on a name, but not on a word that began its sentence."""
        small = self._inflector.readings(text.lower())
        is_common = any(not reading.is_rare for reading in small)
        if text.istitle() and (preceding or not is_common):
            readings = self._inflector.readings(text)
            names = tuple(reading for reading in readings if reading.lemma[0].isupper())
            if names or not is_common:
                return _Word(text, names or readings, preceding)
        return _Word(text.lower(), small, preceding)

    def _forms(self, phrase: list[_Word]) -> Iterator[list[str]]:
        """The likeliest first."""
        if found := self._verb(phrase):
            yield from self._verbal_forms(phrase, *found)
            if found[1].kind not in _DEVERBAL:
                return
        yield from self._declined(phrase, "nom")

    def _verb(self, phrase: list[_Word]) -> tuple[int, Reading] | None:
        in_clause = False
        for place, word in enumerate(phrase):
            in_clause = in_clause or word.text in _CLAUSE_OPENERS
            is_first = all(before.text in (*_REFLEXIVES, "nie") for before in phrase[:place])
            verbs = sorted(word.of(_VERBS), key=lambda r: (r.kind == "impt", -self._uses[r.lemma]))
            if word.text in _FREEZING or (place and phrase[place - 1].text in POLISH.prepositions):
                continue
            if in_clause:
                # "Jak grzyby po deszczu wyrastają", but "jak z bicza strzelił" is frozen.
                is_frozen = word.text.endswith("ł") or word.of(NOUNS) or phrase[0].text not in _LIKE
                if verbs and not is_frozen and place == len(phrase) - 1:
                    return place, verbs[0]
            elif verbs and not self._is_nominal(phrase, place, verbs[0], is_first):
                return place, verbs[0]
            elif is_first and (deverbal := word.of(_DEVERBAL)):
                # "Zakazany owoc" and "pobożne życzenie" are noun phrases.
                rest = phrase[place + 1 : place + 2]
                agrees = rest and word.shapes(MODIFIERS) & rest[0].shapes(NOUNS)
                if word.of(NOUNS):
                    return place, min(deverbal, key=lambda reading: reading.kind != "ger")
                if not agrees:
                    return place, deverbal[0]
        return None

    def _is_nominal(self, phrase: list[_Word], place: int, verb: Reading, is_first: bool) -> bool:
        """Whether a word such as "piekło", "soli" or "lata" is a noun here."""
        word = phrase[place]
        if not (shapes := word.shapes(NOUNS | MODIFIERS)):
            return False
        # "Warta grzechu" has a common adjective, not the rare verb "wartać".
        if verb.kind == "fin" and word.of(MODIFIERS) and not self._uses[verb.lemma]:
            return True
        if not is_first or shapes & self._shapes_before(word):
            return True
        is_marked_next = len(phrase) > place + 1 and phrase[place + 1].preceding != word.text
        return verb.kind == "impt" and not is_marked_next

    def _shapes_before(self, word: _Word) -> set[Shape]:
        """Those of a marker or other adjective that stands before the word."""
        readings = self._inflector.readings(word.preceding)
        return {shape for reading in readings if reading.kind == "adj" for shape in reading.shapes}

    def _verbal_forms(self, phrase: list[_Word], at: int, verb: Reading) -> Iterator[list[str]]:
        is_negated = phrase[at].preceding == "nie"
        negation = ["nie"] * (at > 0 and phrase[at - 1].text == "nie")
        others = phrase[: at - len(negation)] + phrase[at + 1 :]
        reflexives = [word.text for word in others if word.text == "się"][:1]
        rest = [word for word in others if word.text != "się"]
        if self._has_subject(rest, verb, is_before=at > len(negation) + len(reflexives)):
            yield [word.text for word in phrase]
            return
        start = [*negation, verb.lemma, *reflexives]
        as_written = [word.text for word in rest]
        # A gerund or a negation puts an object in the genitive, and the dictionary does not.
        is_shifted = (verb.kind == "ger" or is_negated) and not (negation or reflexives)
        objects = list(self._declined(rest, "acc", only_from="gen")) if is_shifted else []
        if verb.lemma in _TAKE_GENITIVE:
            yield start + as_written
        yield from (start + form for form in (*objects, as_written))

    def _has_subject(self, rest: list[_Word], verb: Reading, *, is_before: bool) -> bool:
        """An idiom that is a whole clause, such as "klamka zapadła", keeps its finite verb."""
        phrases = self._noun_phrases(rest)
        if verb.kind not in _FINITE or not verb.has("ter"):
            return False
        may_be_object = any(found.shape.case in ("acc", "gen") for found in phrases)
        may_be_object = may_be_object and self._inflector.is_transitive(verb)
        return any(
            found.shape.case == "nom"
            and verb.has(found.shape.number)
            and (verb.kind == "fin" or verb.has(found.shape.gender))
            and (is_before or not may_be_object)
            for found in phrases
        )

    def _declined(self, words: list[_Word], case: str, only_from: str = "") -> Iterator[list[str]]:
        """The words, with the noun phrase that begins them put in this case."""
        phrases = [p for p in self._noun_phrases(words) if only_from in ("", p.shape.case)]
        targets = [(found, found.shape.number) for found in phrases]
        for found, number in [*targets, *((found, "sg") for found in phrases)]:
            form = [word.text for word in words]
            for place, reading in found.members.items():
                shape = found.shape._replace(number=number, case=case)
                is_unchanged = shape in reading.shapes and found.shape == shape
                made = form[place] if is_unchanged else self._inflector.inflected(reading, shape)
                if made is None:
                    break
                form[place] = made
            else:
                end = max(found.members) + 1
                if form[end : end + 1] == ["i"] and found.shape.case != case:
                    joined = self._declined(words[end + 1 :], case, found.shape.case)
                    form[end + 1 :] = next(joined, form[end + 1 :])
                yield form

    def _noun_phrases(self, words: list[_Word]) -> list[_NounPhrase]:
        """The ways to read the first words as a noun with its modifiers: the longest only."""
        free = list(takewhile(lambda word: word.text not in _FREEZING, words))
        found = []
        for head, word in enumerate(free):
            for noun in word.of(NOUNS):
                for shape in noun.shapes:
                    agreeing = [
                        next((r for r in each.of(MODIFIERS) if shape in r.shapes), None)
                        for each in free
                    ]
                    if all(agreeing[:head]):
                        run = [*agreeing[:head], noun, *takewhile(bool, agreeing[head + 1 :])]
                        found.append(_NounPhrase(shape, dict(enumerate(filter(None, run)))))
        longest = max((len(each.members) for each in found), default=0)
        found = [each for each in found if len(each.members) == longest]
        before = self._shapes_before(words[0]) if found else set()
        return sorted(
            [each for each in found if each.shape in before] or found,
            key=lambda each: (
                _CASES.index(each.shape.case),
                each.shape.number != "sg",
                any(reading.kind == "ger" for reading in each.members.values()),
                each.shape.gender == "m1",
                each.shape,
            ),
        )

    def _is_listed(self, form: list[str]) -> bool:
        lexicon, analyser = starter_lexicon("pl"), get_analyser("pl")
        words = [analyser.word(text) for text in form]
        # A list has one aspect of a verb, so only the other words must be spelled alike.
        spelled = {text.lower() for text in form if not text.endswith("ć") or self._is_noun(text)}
        return any(
            spelled <= {text.lower() for slot in variant.slots for text in slot.spellings}
            for word in words
            for variant, _ in lexicon.containing(word)
        )

    def _is_noun(self, text: str) -> bool:
        return all(reading.kind != "inf" for reading in self._inflector.readings(text))
