"""From each word's logits to one verdict on a target or a sentence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.metaphors.learned.reader import METAPHOR, NOVELTY, SALIENCE, Reading
from classifier.text import Span

Numbers = NDArray[np.float64]

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, slots=True)
class Verdict:
    place: int
    """Of the word that it rests on, even if that is literal."""
    strongest: int
    """The place of the word most likely to be figurative, which gives the score."""
    score: float
    novelty: float
    threshold: float

    @property
    def label(self) -> str:
        return (
            "literal" if self.score < self.threshold else "live" if self.novelty >= 0.5 else "dead"
        )


def probability(logits: NDArray[np.floating]) -> Numbers:
    chances: Numbers = (1 + np.tanh(logits.astype(np.float64) / 2)) / 2
    return chances


def candidates(reading: Reading, focus: Span | None) -> list[int]:
    """The places of the content words in question, or of the other words if there are none."""
    places = [
        place
        for place, word in enumerate(reading.words)
        if focus is None or (word.span[0] < focus[1] and focus[0] < word.span[1])
    ]
    return [place for place in places if reading.words[place].pos] or places


def deciding_output(focus: Span | None) -> int:
    """Most long sentences hold some faint metaphor, so a sentence needs a salient one."""
    return METAPHOR if focus else SALIENCE


def judge(
    logits: NDArray[np.floating],
    places: list[int],
    output: int,
    threshold: float = DEFAULT_THRESHOLD,
) -> Verdict:
    """Of several figurative words, the one most likely to be a live metaphor is marked."""
    chances = probability(logits[places])
    metaphor, novelty = chances[:, output], chances[:, NOVELTY]
    strongest = int(metaphor.argmax())
    is_figurative = metaphor >= threshold
    is_live = is_figurative & (novelty >= 0.5)
    marked = int((is_live * metaphor * novelty).argmax()) if is_live.any() else strongest
    return Verdict(
        places[marked],
        places[strongest],
        round(float(metaphor[strongest]), 6),
        round(float(novelty[marked]), 6),
        threshold,
    )
