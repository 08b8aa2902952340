"""Figures on held-out lessons, through the same 8-bit model and verdicts that users get."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from classifier.items import Item
from classifier.metaphors.learned.method import LearnedMethod
from classifier.metaphors.learned.reader import Reader
from classifier.metaphors.learned.training.data import Lesson
from classifier.methods import Setup
from classifier.scoring import LIVE_DEAD, METAPHOR_LITERAL, Outcome


def report(lessons: Sequence[Lesson], reader: Reader) -> Iterator[str]:
    method = LearnedMethod(Setup("en"), reader)
    questions: defaultdict[str, list[tuple[Item, str]]] = defaultdict(list)
    for lesson in lessons:
        for mark in lesson.marks:
            if mark.scored:
                age = "metaphor" if mark.live is None else "live" if mark.live else "dead"
                gold = age if mark.metaphor else "literal"
                questions[lesson.source].append((Item(lesson.text, mark.span), gold))
                if lesson.rest_is_literal and len(lesson.marks) == 1:
                    questions[f"{lesson.source}, no target"].append((Item(lesson.text), gold))
    yield f"{'held out':38}{'items':>6}{'accuracy':>10}{'F1':>7}{'live F1':>9}"
    for name, asked in questions.items():
        said = method.predict([item for item, _ in asked])
        outcomes = Counter(
            Outcome(gold, prediction.label or "")
            for (_, gold), prediction in zip(asked, said, strict=True)
        )
        score, ages = METAPHOR_LITERAL.score(outcomes), LIVE_DEAD.score(outcomes)
        live = f"{ages.f or 0:9.3f}" if ages.items else ""
        yield f"{name:38}{score.items:6}{score.accuracy:10.3f}{score.f or 0:7.3f}{live}"
    rated = [
        (Item(lesson.text, mark.span), mark.crowd_novelty)
        for lesson in lessons
        for mark in lesson.marks
        if mark.crowd_novelty is not None
    ]
    novelties = [said.novelty or 0 for said in method.predict([item for item, _ in rated])]
    correlation = spearman(novelties, [crowd for _, crowd in rated])
    yield f"Spearman against crowd novelty, on {len(rated)} words: {correlation:.3f}"


def spearman(first: Sequence[float], second: Sequence[float]) -> float:
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share their mean rank."""
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return list((counts.cumsum() - counts / 2)[place])
