"""The training sets, each turned into what it can teach about single words."""

import csv
import json
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from classifier.metaphors.learned.training.written import written_sentences
from classifier.text import Span, word_spans

HELD_OUT_ONE_IN = 8
CONTEXT_WORDS = 9
"""Kept on each side of a lone target. The rest of a long sentence costs more than it teaches."""
LIVE_FROM, NOVELTY_SLOPE = 0.31, 8
"""A crowd score becomes a logit, which is 0 where `live` begins."""

_VUA_WEIGHTS = {"VERB": 1.3, "NOUN": 1.0, "ADJ": 1.0, "ADV": 0.6, "PROPN": 0.3}
_FRAMES = ("{}", "{}", "the {}", "They described the {}.", "We heard about the {} last week.")


@dataclass(frozen=True, slots=True)
class Mark:
    span: Span
    metaphor: bool
    weight: float
    salient: float | None
    """Whether a reader would call the sentence figurative for this word's sake."""
    live: bool | None = None
    crowd_novelty: float | None = None
    """As a logit."""
    scored: bool = True
    """Whether held-out figures count it."""


@dataclass(frozen=True, slots=True)
class Lesson:
    source: str
    text: str
    marks: tuple[Mark, ...]
    group: str
    """Lessons that share a text or a word are held out together."""
    per_epoch: float = 1
    rest_is_literal: bool = False

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.group.encode()) % HELD_OUT_ONE_IN == 0


def read_lessons(folder: Path) -> list[Lesson]:
    random = Random(0)
    return [
        *_vua(folder),
        *_lcc(folder),
        *_trofi(folder),
        *_phrases(folder, "tsvetkov-adjective-noun", 1.3, random),
        *_phrases(folder, "gutierrez-adjective-noun", 0.25, random),
        *_a_is_b(folder, random),
        *_written(random),
    ]


def _vua(folder: Path) -> Iterator[Lesson]:
    novelty: defaultdict[str, dict[Span, float]] = defaultdict(dict)
    for row in _json_lines(folder, "vua-novelty"):
        novelty[row["text"]][_target(row)] = row["novelty"]
    for row in _csv_rows(folder, "vua-words"):
        text, tags = row["sentence"], re.findall(r"\w+", row["pos_seq"])
        scores = novelty.pop(text, {})
        words = zip(re.finditer(r"\S+", text), json.loads(row["label_seq"]), tags, strict=True)
        marks = (
            _vua_mark(word.span(), bool(label), tag, scores.get(word.span()), word[0])
            for word, label, tag in words
        )
        # Conversation is a third of the sentences, and has few metaphors.
        share = 0.6 if row["genre"] == "conversation" else 1
        yield Lesson("vua", text, tuple(marks), row["txt_id"], share)
    for text, scores in novelty.items():
        # Only the metaphors of these are known, so they teach novelty and nothing else.
        marks = (
            Mark(span, True, 0, None, crowd_novelty=_novelty_logit(score), scored=False)
            for span, score in scores.items()
        )
        yield Lesson("vua", text, tuple(marks), text)


def _vua_mark(span: Span, metaphor: bool, tag: str, score: float | None, form: str) -> Mark:
    weight = _VUA_WEIGHTS.get(tag, 0.2)
    scored = tag == "VERB" and not _AUXILIARY.fullmatch(form)
    if score is None:
        return Mark(span, metaphor, weight, None if metaphor else 0, scored=scored)
    # The corpus marks "give a talk" and "high price", which few readers would notice.
    salient = 1 / (1 + math.exp(-NOVELTY_SLOPE * score))
    return Mark(span, metaphor, weight, salient, None, _novelty_logit(score), scored)


_AUXILIARY = re.compile(
    r"be|been|being|am|is|are|was|were|ha(ve|s|d|ving)|do|does|did|'\w+|will|wo|would|can?|could"
    r"|may|might|must|shall|should",
    re.IGNORECASE,
)


def _novelty_logit(score: float) -> float:
    return NOVELTY_SLOPE * (score - LIVE_FROM)


def _lcc(folder: Path) -> Iterator[Lesson]:
    for row in _json_lines(folder, "lcc"):
        text, span = _around(row["text"], _target(row))
        if " " not in text[slice(*span)]:
            yield Lesson("lcc", text, (_mark(span, row["label"], 1.5),), row["text"], 0.3)


def _trofi(folder: Path) -> Iterator[Lesson]:
    for row in _csv_rows(folder, "trofi"):
        # It names the verb but not its place, so irregular forms are passed over.
        stem = re.escape(row["verb"].removesuffix("e"))
        verbs = list(re.finditer(rf"\b{stem}(e|e?s|\w?ed|\w?ing)?\b", row["sentence"]))
        if len(verbs) == 1:
            text, span = _around(row["sentence"], verbs[0].span())
            yield Lesson("trofi", text, (_mark(span, row["human_label"], 1),), row["verb"], 0.2)


def _phrases(folder: Path, name: str, per_epoch: float, random: Random) -> Iterator[Lesson]:
    """Some are set in a sentence, so that what they teach holds there too."""
    for row in _json_lines(folder, name):
        frame, (start, end) = random.choice(_FRAMES), _target(row)
        shift = frame.index("{")
        mark = _mark((start + shift, end + shift), row["label"], 1.5)
        adjective = row["text"][start:end]
        yield Lesson(name, frame.format(row["text"]), (mark,), adjective[:4], per_epoch, True)


def _a_is_b(folder: Path, random: Random) -> Iterator[Lesson]:
    for row in _json_lines(folder, "jankowiak-a-is-b"):
        span, text = _target(row), row["text"] + random.choice(("", "."))
        mark = _mark(span, row["label"], 2.5)
        yield Lesson("jankowiak-a-is-b", text, (mark,), text[slice(*span)][:4], 1, True)


def _written(random: Random) -> Iterator[Lesson]:
    for sentence in written_sentences():
        text = sentence.text.removesuffix(".") if random.random() < 0.3 else sentence.text
        marks = tuple(_mark(span, label, 2.5) for span, label in sentence.labels.items())
        yield Lesson(f"written {sentence.kind}", text, marks, sentence.group, 1.2, True)


def _mark(span: Span, label: str, weight: float) -> Mark:
    metaphor = label != "literal"
    return Mark(span, metaphor, weight, metaphor, {"live": True, "dead": False}.get(label))


def _around(text: str, span: Span) -> tuple[str, Span]:
    words = word_spans(text)
    before = [start for start, end in words if end <= span[0]]
    after = [end for start, end in words if start >= span[1]]
    start = before[-CONTEXT_WORDS] if len(before) > CONTEXT_WORDS else 0
    end = after[CONTEXT_WORDS - 1] if len(after) > CONTEXT_WORDS else len(text)
    return text[start:end], (span[0] - start, span[1] - start)


def _target(row: dict[str, Any]) -> Span:
    start, end = row["target"]
    return start, end


def _json_lines(folder: Path, name: str) -> list[dict[str, Any]]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _csv_rows(folder: Path, name: str) -> list[dict[str, str]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
