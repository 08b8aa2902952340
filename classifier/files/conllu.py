"""The sentences and tokens of CoNLL-U, for items and corpora alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from classifier.files import limits
from classifier.files.records import RowError
from classifier.files.values import shown
from classifier.translation import tr, tr_count

MWE = "PARSEME:MWE"
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")


@dataclass
class Sentence:
    line: int
    columns: Sequence[str]
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[str] = field(default_factory=list)


@dataclass
class Token:
    """A word as it was written, with the expression codes of the words that it contracts."""

    form: str
    space: str
    codes: list[str]


def sentences(lines: Iterable[str]) -> Iterator[Sentence]:
    sentence, size = Sentence(1, COLUMNS), 0
    for number, raw in enumerate(chain(lines, [""]), 1):
        line = raw.strip()
        if (size := size + len(line)) > limits.ROW_CHARACTERS:
            raise limits.row_too_long(tr("The sentence on line {line}", line=sentence.line))
        if not line:
            yield sentence
            sentence, size = Sentence(number + 1, sentence.columns), 0
        elif line.startswith("#"):
            key, _, value = map(str.strip, line[1:].partition("="))
            sentence.comments[key] = value
            if key == "global.columns":
                sentence.columns = value.split() or sentence.columns
        else:
            sentence.rows.append(line)


def text_of(sentence: Sentence, tokens: Iterable[Token]) -> str:
    """Its `# text`, or else its forms."""
    return sentence.comments.get("text") or "".join(t.form + t.space for t in tokens).strip()


def tokens_of(sentence: Sentence) -> list[Token]:
    tokens: list[Token] = []
    columns = sentence.columns
    place = columns.index(MWE) if MWE in columns else len(COLUMNS)
    form = columns.index("FORM") if "FORM" in columns else 1
    covered = previous = 0
    for line in sentence.rows:
        cells = line.split("\t")
        if len(cells) < max(2, len(columns)) or not (number := _ID.fullmatch(cells[0])):
            raise RowError(
                tr_count(
                    "{line} is not a token: it needs a number and {count} more column, with tabs"
                    " between them.",
                    "{line} is not a token: it needs a number and {count} more columns, with tabs"
                    " between them.",
                    len(columns) - 1,
                    line=shown(line),
                )
            )
        if number[3]:  # An empty node, which was never written.
            continue
        if int(number[1]) <= previous:
            raise RowError(
                tr("The tokens' numbers start again. Put an empty line after a sentence.")
            )
        if int(number[1]) > covered:
            tokens.append(Token(cells[form], "" if "SpaceAfter=No" in line else " ", []))
            covered = int(number[2] or number[1])
        if not number[2]:
            previous = int(number[1])
            tokens[-1].codes += cells[place].split(";") if place < len(cells) else ["_"]
    return tokens
