"""Reads the sentences that a model wrote and labelled for this project.

A line holds sentences about one word, parted by " | ". A mark before a word gives its label:
* for live, + for dead and = for literal. Lines that begin with # are comments.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from classifier.text import WORD, Span

FOLDER = Path(__file__).with_name("sentences")
_LABELS = {"*": "live", "+": "dead", "=": "literal"}
_MARK = re.compile(r"[*+=]")


@dataclass(frozen=True, slots=True)
class Written:
    kind: str
    """The name of its file."""
    text: str
    labels: dict[Span, str]
    group: str
    """The start of its line's first marked word, so that a word's uses are held out together."""


def written_sentences() -> Iterator[Written]:
    for file in sorted(FOLDER.glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                group = _MARK.split(line)[1][:4].lower()
                for marked in line.split(" | "):
                    yield Written(file.stem, _MARK.sub("", marked), dict(_labels(marked)), group)


def _labels(marked: str) -> Iterator[tuple[Span, str]]:
    for earlier, mark in enumerate(_MARK.finditer(marked)):
        word = WORD.match(marked, mark.end())
        if word is None:
            raise ValueError(f"A mark stands before no word in “{marked}”.")
        yield (word.start() - earlier - 1, word.end() - earlier - 1), _LABELS[mark[0]]
