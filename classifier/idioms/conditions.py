"""The subconditions of section 4.1, from which each method composes its Γ_L and Γ_R."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from classifier.languages.tokens import Token
from classifier.wording import Wording, say

Phrase = tuple[Token, ...]


class Step(NamedTuple):
    """The token t_i, which the procedure may take next."""

    token: Token
    passed: Phrase
    """The tokens between it and the marker."""
    phrase: Phrase
    """All that is taken so far, on both sides, in the order of the text and without the marker."""
    count: Callable[[Phrase], int]
    """Φ, the corpus frequency."""

    @property
    def extended(self) -> Phrase:
        if self.phrase and self.token.start < self.phrase[0].start:
            return self.token, *self.phrase
        return *self.phrase, self.token


class Condition(Protocol):
    def objection(self, step: Step) -> Wording | None:
        """None if the condition holds. Otherwise why the boundary stops at the token."""


@dataclass(frozen=True)
class AtMost:
    """μ(m)."""

    tokens: int

    def objection(self, step: Step) -> Wording | None:
        if len(step.passed) < self.tokens:
            return None
        return say(
            "Stopped at “{token}”: the limit on this side is {count} tokens.",
            token=step.token.text,
            count=self.tokens,
        )


@dataclass(frozen=True)
class NoPunctuation:
    """¬π_L, or ¬π_R if quotation marks may pass."""

    quotes_pass: bool = False

    def objection(self, step: Step) -> Wording | None:
        if step.token.is_word or (self.quotes_pass and step.token.is_quote):
            return None
        return say("Stopped at “{token}”: it is punctuation.", token=step.token.text)


class NoSecondQuote:
    """¬ξ."""

    def objection(self, step: Step) -> Wording | None:
        if step.token.is_quote and any(token.is_quote for token in step.passed):
            return say("Stopped at “{token}”: it closes the quotation.", token=step.token.text)
        return None


@dataclass(frozen=True)
class Frequent:
    """φ(f)."""

    minimum: int

    def objection(self, step: Step) -> Wording | None:
        if step.token.is_quote or (count := step.count(step.extended)) >= self.minimum:
            return None
        return say(
            "Stopped at “{token}”: with it the phrase has a corpus frequency of {frequency},"
            " under {minimum}.",
            token=step.token.text,
            frequency=count,
            minimum=self.minimum,
        )


@dataclass(frozen=True)
class Associated:
    """τ(t). It is undefined for the first word taken, and then counts as true."""

    threshold: float

    def objection(self, step: Step) -> Wording | None:
        if step.token.is_quote or not any(token.is_word for token in step.phrase):
            return None
        together = step.count(step.extended)
        ratio = together / (step.count(step.phrase) * step.count((step.token,))) if together else 0
        if ratio > self.threshold:
            return None
        return say(
            "Stopped at “{token}”: its association with the phrase is {ratio:.2g},"
            " not above {threshold:.2g}.",
            token=step.token.text,
            ratio=ratio,
            threshold=self.threshold,
        )
