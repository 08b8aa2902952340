"""A table from bigram files, as in the paper.

Web 1T                    planted trees ⇥ count
Google Books 2009         planted trees ⇥ year ⇥ count ⇥ pages ⇥ books
Google Books 2012         planted_VERB trees_NOUN ⇥ year ⇥ count ⇥ books
Google Books 2020         planted_VERB trees_NOUN ⇥ year,count,books ⇥ year,count,books …
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from classifier.metaphors.counts.adjacent import AdjacentWords
from classifier.metaphors.counts.lines import numbered_lines
from classifier.metaphors.counts.tally import Counted, TableReport, UnreadableFileError, write_table
from classifier.metaphors.wordnet.lexicon import load_lexicon
from classifier.progress import Progress, silent
from classifier.translation import tr

STRAY_LINES = 10
"""Headings, totals and the like that a file may have before its first bigram."""


def table_from_bigrams(
    files: Sequence[Path], destination: Path, progress: Progress = silent
) -> TableReport:
    adjacent = AdjacentWords(load_lexicon())

    def read(file: Path) -> Counted:
        # The older Google Books files have a line for each year of a bigram.
        for bigram, lines in groupby(_bigrams(file), itemgetter(0)):
            (first, _, first_tag), (second, _, second_tag) = (
                word.partition("_") for word in bigram
            )
            if bool(first_tag) == bool(second_tag):  # Half-tagged lines repeat the others.
                count = sum(count for _, count in lines)
                yield from adjacent.pairs(first, second, count, (first_tag, second_tag))

    return write_table(files, read, destination, progress)


def _bigrams(file: Path) -> Iterator[tuple[list[str], int]]:
    """Raises at a count that is not a whole number, rather than guess at it or drop it."""
    found = False
    for number, line in numbered_lines(file):
        bigram, _, figures = line.partition("\t")
        words = bigram.split()
        count = _count(figures.split("\t"))
        if len(words) == 2 and count is not None:
            found = True
            yield words, count
        elif not line or (found and len(words) < 2 and count is not None):
            continue  # A token that is white space leaves fewer than two words.
        elif found or (len(words) == 2 and figures[:1].isdecimal()):
            raise _not_a_bigram(
                tr(
                    "Line {number} (“{line}”) is not a bigram with its count.",
                    number=number,
                    line=line[:60],
                )
            )
        elif number > STRAY_LINES:
            break
    if not found:
        raise _not_a_bigram(tr("It does not begin with bigrams."))


def _count(fields: list[str]) -> int | None:
    if len(fields) in (3, 4) and fields[0].isdecimal():
        counts = [fields[1]]
    elif len(fields) == 1 and fields[0].isdecimal():
        counts = fields
    else:
        years = [field.split(",") for field in fields]
        # A year has four digits, unlike the start of "1,234,567".
        counts = [year[1] if len(year) == 3 and len(year[0]) == 4 else "" for year in years]
    if all(count.isdecimal() and len(count) < 20 for count in counts):
        return sum(map(int, counts))
    return None


def _not_a_bigram(what: str) -> UnreadableFileError:
    return UnreadableFileError(
        tr(
            "{what} Each line needs two words, a tab and a whole number, or the columns of a Google"
            " Books 2-gram file.",
            what=what,
        )
    )
