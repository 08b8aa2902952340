"""The sentence around a place in a text."""

import regex

from classifier.languages.language import Language, get_language
from classifier.text import Span

REACH = 600
"""Characters each way at which a sentence is cut short, since some text has no periods."""

_STOP = regex.compile(r"""(?P<mark>[.!?…]++)["”“»«'’)\]]*+\s++|\n[^\S\n]*+\n\s*+""")
_WORD_BEFORE = regex.compile(r"[\p{L}\p{N}]*", regex.REVERSE)
_SPACE = regex.compile(r"\s+")
_LAST_SPACE = regex.compile(r"\s+", regex.REVERSE)


def sentence_span(text: str, inner: Span, language: str) -> Span:
    """From the last sentence end before `inner` to the first one after it."""
    rules = get_language(language)
    start, end = max(0, inner[0] - REACH), min(len(text), inner[1] + REACH)
    if start > 0 and (space := _SPACE.search(text, start, inner[0])):
        start = space.end()
    if end < len(text) and (space := _LAST_SPACE.search(text, inner[1], end)):
        end = space.start()
    for stop in _STOP.finditer(text, start, end):
        if stop.end() <= inner[0] and _ends_sentence(text, stop, rules):
            start = stop.end()
        elif stop.end() > inner[1] and _ends_sentence(text, stop, rules):
            end = stop.end()
            break
    start = inner[0] - len(text[start : inner[0]].lstrip())
    return start, inner[1] + len(text[inner[1] : end].rstrip())


def _ends_sentence(text: str, stop: regex.Match[str], language: Language) -> bool:
    mark, following = stop["mark"], text[stop.end() : stop.end() + 1]
    if mark is None:
        return True
    if mark != ".":
        # An ellipsis, or a quoted question, often has more of the sentence after it.
        return not following.islower() or stop[0].rstrip()[-1] in "!?"
    before = _WORD_BEFORE.match(text, 0, stop.start())
    word = before[0] if before else ""
    if word.lower() in language.abbreviations:
        return False
    if word.lower() in language.final_abbreviations or word.isdigit():
        return following.isupper()
    if len(word) == 1:  # An initial, or the end of "e.g." or "1990 r.".
        return word.islower() and following.isupper()
    return True
