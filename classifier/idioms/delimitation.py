"""The delimitation procedure of the paper's Table 3, for a marker of any length or placement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classifier.idioms.conditions import Condition, Phrase, Step
from classifier.idioms.snippets import Snippet
from classifier.languages.language import Language, Placement
from classifier.languages.tokens import Token
from classifier.wording import Wording

_SETS_OFF = frozenset(",:()[]-–—")


class Stop(NamedTuple):
    """Why a boundary went no further."""

    token: Token | None = None
    """The first token left out, or None at the edge of the snippet."""
    objection: Wording = ()


@dataclass(frozen=True, slots=True)
class Delimited:
    phrase: Phrase
    """From the first word to the last, without the marker."""
    left: Stop
    right: Stop
    filtered: Phrase
    """The words that the additional filter removed."""

    @property
    def idiom(self) -> Phrase:
        """Lines 19–29: a single word is no idiom."""
        words = tuple(token for token in self.phrase if token.is_word)
        return words if len(words) >= 2 else ()


@dataclass(frozen=True)
class Procedure:
    """Γ_L is `left` and `attested` together, and Γ_R is `right` and `attested`."""

    language: Language
    left: tuple[Condition, ...]
    right: tuple[Condition, ...]
    attested: tuple[Condition, ...] = ()
    """The conditions that ask the corpus."""
    filter: bool = False

    def delimit(
        self, snippet: Snippet, placement: Placement, count: Callable[[Phrase], int]
    ) -> Delimited:
        if placement is Placement.AROUND:
            return self._quoted(snippet.marker, count)
        before, after = snippet.left[::-1], snippet.right
        if placement is Placement.INSIDE:
            return self._table_3(before, after, count)
        before, after = _across_comma(before), _across_comma(after)
        # An aside points forward, unless the sentence ends there or goes on to another clause.
        goes_on = after and (after[0].is_word or after[0].is_quote)
        if goes_on and after[0].text.lower() not in self.language.conjunctions:
            forward = self._table_3(before, after, count)
            set_off = len(before) < len(snippet.left)
            if forward.idiom or not set_off:
                return forward
        phrase, stop = _grow(before, (), self.right + self.attested, count)
        return self._strip(phrase, stop, Stop())

    def _table_3(self, before: Phrase, after: Phrase, count: Callable[[Phrase], int]) -> Delimited:
        phrase, right = _grow(after, (), self.right + self.attested, count)  # Lines 3–7
        phrase, left = _grow(before, phrase, self.left + self.attested, count)  # Lines 8–12
        return self._strip(phrase, left, right)  # Lines 13–18

    def _quoted(self, quotation: Phrase, count: Callable[[Phrase], int]) -> Delimited:
        """The writer has set both boundaries, so the corpus can only accept or refuse."""
        quoted = self._strip(quotation, Stop(), Stop())
        _, stop = _grow(quoted.phrase, (), self.attested, count)
        return Delimited((), Stop(), stop, ()) if stop.token else quoted

    def _strip(self, phrase: Phrase, left: Stop, right: Stop) -> Delimited:
        """Lines 13–18, supplemented by the filter of section 4.5."""
        no_start = self.language.conjunctions if self.filter else frozenset()
        no_end = no_start | self.language.prepositions if self.filter else no_start
        start, end = 0, len(phrase)
        while start < end and (not phrase[start].is_word or phrase[start].text.lower() in no_start):
            start += 1
        while end > start and (
            not phrase[end - 1].is_word or phrase[end - 1].text.lower() in no_end
        ):
            end -= 1
        filtered = tuple(token for token in phrase[:start] + phrase[end:] if token.is_word)
        return Delimited(phrase[start:end], left, right, filtered)


def _grow(
    outward: Phrase,
    phrase: Phrase,
    conditions: Sequence[Condition],
    count: Callable[[Phrase], int],
) -> tuple[Phrase, Stop]:
    """Take tokens, from the marker outward, while every condition holds."""
    for distance, token in enumerate(outward):
        step = Step(token, outward[:distance], phrase, count)
        for condition in conditions:
            if objection := condition.objection(step):
                return phrase, Stop(token, objection)
        phrase = step.extended
    return phrase, Stop()


def _across_comma(outward: Phrase) -> Phrase:
    """One side of an aside, without the punctuation that sets the aside off."""
    while outward and outward[0].text in _SETS_OFF:
        outward = outward[1:]
    return outward
