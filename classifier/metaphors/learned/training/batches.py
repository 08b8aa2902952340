"""Lessons as tensors. Several sentences share a row, so that little of it is padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch

from classifier.metaphors.learned.clues import Analysis
from classifier.metaphors.learned.mpnet import Floats
from classifier.metaphors.learned.pieces import WINDOW
from classifier.metaphors.learned.training.data import Lesson, Mark

ROWS = 5
_OPEN_ROWS = 20


@dataclass(frozen=True, slots=True)
class Prepared:
    lesson: Lesson
    ids: list[int]
    places: list[range]
    """Of each taught word's pieces in `ids`."""
    clues: Floats
    marks: list[Mark]


@dataclass(frozen=True, slots=True)
class Batch:
    ids: torch.Tensor
    positions: torch.Tensor
    sentences: torch.Tensor
    """Which sentence each piece belongs to: it attends to that one alone."""
    pooling: torch.Tensor
    """For each taught word, weights that average its pieces."""
    clues: torch.Tensor
    marks: list[Mark]


def prepare(lesson: Lesson, analysis: Analysis) -> Prepared | None:
    """None if it has no marked word, or is one of the few that need more than one window."""
    marks: dict[int, Mark] = {}
    for place, word in enumerate(analysis.words):
        start, end = word.span
        if own := [mark for mark in lesson.marks if mark.span[0] < end and start < mark.span[1]]:
            marks[place] = own[0]
    windows = analysis.pieces.windows()
    if not marks or len(windows) != 1:
        return None
    if lesson.rest_is_literal:
        # The word before a metaphor is often a part of it, as in "a leaking canoe".
        unsure = {place - 1 for place, mark in marks.items() if mark.metaphor}
        for place, word in enumerate(analysis.words):
            if word.pos and place not in unsure:
                marks.setdefault(place, Mark(word.span, False, 0.2, 0, scored=False))
    ranges = list(analysis.pieces.words.values())
    places = [range(ranges[place].start + 1, ranges[place].stop + 1) for place in marks]
    return Prepared(lesson, windows[0], places, analysis.clues[list(marks)], list(marks.values()))


def schedule(lessons: Sequence[Prepared], epochs: float, random: Random) -> list[list[Prepared]]:
    """Rows in the order of training. A lesson's turns are spread evenly over the whole run."""
    turns = []
    for lesson in lessons:
        phase, rate = random.random(), lesson.lesson.per_epoch * epochs
        turns += [(time, lesson) for time in np.arange(phase / rate, 1, 1 / rate)]
    turns.sort(key=lambda turn: turn[0])
    rows: list[list[Prepared]] = []
    for _, lesson in turns:
        for row in rows[-_OPEN_ROWS:]:
            if sum(len(other.ids) for other in row) + len(lesson.ids) <= WINDOW:
                row.append(lesson)
                break
        else:
            rows.append([lesson])
    return rows


def batches(rows: Sequence[list[Prepared]]) -> Iterator[Batch]:
    return (_batch(rows[start : start + ROWS]) for start in range(0, len(rows), ROWS))


def _batch(rows: Sequence[list[Prepared]]) -> Batch:
    ids, positions, sentences = np.zeros((3, len(rows), WINDOW), np.int64)
    lessons = [lesson for row in rows for lesson in row]
    marks = [mark for lesson in lessons for mark in lesson.marks]
    pooling = np.zeros((len(marks), len(rows), WINDOW), np.float32)
    word = 0
    for line, row in enumerate(rows):
        start = 0
        for number, lesson in enumerate(row, 1):
            own = line, slice(start, start + len(lesson.ids))
            ids[own], positions[own], sentences[own] = lesson.ids, range(len(lesson.ids)), number
            for places in lesson.places:
                pooling[word, line, start + places.start : start + places.stop] = 1 / len(places)
                word += 1
            start += len(lesson.ids)
    clues = np.concatenate([lesson.clues for lesson in lessons])
    return Batch(
        torch.from_numpy(ids),
        torch.from_numpy(positions),
        torch.from_numpy(sentences),
        torch.from_numpy(pooling).flatten(1),
        torch.from_numpy(clues),
        marks,
    )
