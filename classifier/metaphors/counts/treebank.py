"""Parses read from CoNLL-U, with Universal Dependencies' labels or spaCy's."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from classifier.metaphors.counts.lines import numbered_lines
from classifier.metaphors.counts.tally import UnreadableFileError
from classifier.translation import tr

LONGEST_SENTENCE = 2_000
_USED_POS = frozenset({"ADJ", "AUX", "DET", "NOUN", "PRON", "PROPN", "VERB"})
_SPACY_LABELS = {
    "acl:relcl": "relcl",
    "aux:pass": "auxpass",
    "nsubj:pass": "nsubjpass",
    "obj": "dobj",
    "obl": "prep",
    "obl:agent": "agent",
}


class _Word(NamedTuple):
    line: int
    number: int
    form: str
    pos: str
    tag: str
    head: int
    label: str


def parses_in(file: Path) -> Iterator[Doc]:
    vocab = spacy.blank("en").vocab
    for has_text, lines in groupby(numbered_lines(file), lambda line: bool(line[1])):
        if has_text and (words := _sentence(lines)):
            yield Doc(
                vocab,
                words=[word.form for word in words],
                pos=[word.pos if word.pos in _USED_POS else "X" for word in words],
                tags=[word.tag for word in words],
                heads=[(word.head or word.number) - 1 for word in words],
                deps=[
                    _SPACY_LABELS.get(word.label, word.label) if word.head else "ROOT"
                    for word in words
                ],
            )


def _sentence(lines: Iterator[tuple[int, str]]) -> list[_Word]:
    words: list[_Word] = []
    for number, line in lines:
        columns = line.split("\t")
        # Ranges such as 3-4 and empty nodes such as 3.1 are not part of the tree.
        if line.startswith("#") or (len(columns) > 1 and not {"-", "."}.isdisjoint(columns[0])):
            continue
        if len(columns) < 8 or not all(columns[:8]) or not _is_place(columns[6]):
            raise UnreadableFileError(
                tr(
                    "Line {number} is not parsed CoNLL-U. It needs tabs between its columns, and a"
                    " HEAD in the seventh. Give unparsed text as a .txt file.",
                    number=number,
                )
            )
        place, form, _, pos, tag, _, head, label = columns[:8]
        if place != str(len(words) + 1) or not _is_place(place):
            raise UnreadableFileError(
                tr(
                    "Line {number} should be word {place} of at most {limit:,}. Put an empty line"
                    " after each sentence.",
                    number=number,
                    place=len(words) + 1,
                    limit=LONGEST_SENTENCE,
                )
            )
        words.append(_Word(number, int(place), form, pos, tag, int(head), label))
    _check_tree(words)
    return words


def _is_place(column: str) -> bool:
    return column.isdecimal() and len(column) < 5 and int(column) <= LONGEST_SENTENCE


def _check_tree(words: list[_Word]) -> None:
    rooted = {0}
    for word in words:
        path, at = set(), word.number
        while at not in rooted:
            if at in path or at > len(words):
                raise UnreadableFileError(
                    tr(
                        "The heads from line {line} do not lead to a root. Correct the sentence.",
                        line=word.line,
                    )
                )
            path.add(at)
            at = words[at - 1].head
        rooted |= path
