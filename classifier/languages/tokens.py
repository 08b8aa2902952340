"""Tokens: the words of `classifier.text`, and the punctuation between them."""

from typing import NamedTuple

import regex

from classifier.text import WORD, Span

# Polish typists often make „ and ” of two commas and two apostrophes.
QUOTES = frozenset(['"', "„", "“", "”", "»", "«", ",,", "''"])

TOKEN = regex.compile(rf"{WORD.pattern}|\.{{2,}}|,,|''|[^\s\p{{Cf}}]")


class Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()

    @property
    def is_quote(self) -> bool:
        return self.text in QUOTES


def tokens_in(text: str, span: Span) -> list[Token]:
    return [Token(match[0], *match.span()) for match in TOKEN.finditer(text, *span)]
