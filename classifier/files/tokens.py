"""Tokens for the formats that need them, cut so that every span of a record is whole tokens."""

import regex

from classifier.files.records import Record
from classifier.text import WORD, Span

_TOKEN = regex.compile(rf"{WORD.pattern}|[^\s\x1c-\x1f]\p{{M}}*")


def token_spans(record: Record) -> list[Span]:
    """Words and signs, without the white space between them."""
    spans = [match.span() for match in _TOKEN.finditer(record.text)]
    for edge in record.focus or ():
        for index, (start, end) in enumerate(spans):
            if start < edge < end:
                spans[index : index + 1] = [(start, edge), (edge, end)]
                break
    return spans
