"""Finding a target or an idiom in its text, whether a file gives offsets or words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson

from classifier.files.records import RowError
from classifier.files.values import shown
from classifier.languages.lemmas import simplemma_for
from classifier.tasks import METAPHORS
from classifier.text import Span, Words, clean, move_span, word_spans, words_within
from classifier.translation import tr, tr_count

_PAIR = r"(\d{1,9})(?:\s*[-–:,]\s*|\s+)(\d{1,9})"
_OFFSETS = re.compile(rf"[\s\[(]*+(?:{_PAIR}(?!\d)[\s\[\](),;]*+)*+[\s\])]*")
_PLAIN_EDGE = frozenset(' .,;:!?"()„”“\n') | {""}


def find_focus(value: Any, raw: str, text: str, what: str) -> Span | None:
    """The target or marker. Offsets index `raw`, and the result indexes its clean `text`."""
    if isinstance(value, str):
        pairs = _written_offsets(value, text)
        if pairs is None:
            return _only_place(clean(value), text, what)
        value = pairs
    if not isinstance(value, (list, tuple)):
        raise RowError(
            tr(
                "The {what} must be a word or [start, end], not {value}.",
                what=what,
                value=shown(value),
            )
        )
    if not value:
        return None
    return _checked(value[0] if len(value) == 1 else value, raw, text, what)


def find_words(value: Any, raw: str, text: str) -> Words:
    """Whole words from offsets, from a phrase or from a list of words."""
    if raw == text and (plain := _plain_words(value, text)):
        return plain
    if not isinstance(value, (str, list, tuple)):
        raise RowError(
            tr("Give the words themselves or [[start, end], …], not {value}.", value=shown(value))
        )
    if not value:
        return ()
    if isinstance(value[0], str):
        phrase = value if isinstance(value, str) else " ".join(map(str, value))
        if (value := _written_offsets(phrase, text)) is None:
            return _placed_words(clean(phrase), text)
        return find_words(value, raw, text)
    if isinstance(value[0], int):
        value = [value]
    spans = [_checked(pair, raw, text, "words") for pair in value]
    if not (words := words_within(text, spans)):
        raise RowError(tr("The offsets {value} hold no word.", value=shown(value)))
    return words


def on_word_edges(span: Sequence[int], text: str) -> bool:
    """Whether a span looks as if a person chose it: it cuts no word and has no space at an end."""
    start, end = span
    if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not any(left < edge < right for left, right in word_spans(text) for edge in span)


def runs(words: Words, text: str) -> list[Span]:
    """The stretches of text that the words cover. More than one means a gap."""
    merged: list[Span] = []
    for start, end in words:
        if merged and not any(map(str.isalnum, text[merged[-1][1] : start])):
            start = merged.pop()[0]
        merged.append((start, end))
    return merged


def _written_offsets(cell: str, text: str) -> Any:
    """Offsets as a cell spells them: [15, 20], 15-20, [[1, 3], [4, 9]]. None if it holds words."""
    if cell.startswith("[") and len(cell) < 1000:
        with suppress(orjson.JSONDecodeError):  # As Figura writes them, which is quicker.
            if not isinstance((listed := orjson.loads(cell)) and listed[0], str):
                return listed
    if not _OFFSETS.fullmatch(cell):
        return None
    pairs = [(int(start), int(end)) for start, end in re.findall(_PAIR, cell)]
    is_quoted = pairs and "[" not in cell and cell.strip() in text  # Such as 1939-1945.
    return None if is_quoted else pairs


def _checked(pair: Any, raw: str, text: str, what: str) -> Span:
    try:
        start, end = pair if isinstance(pair, (list, tuple)) else ()
        if type(start) is not int or type(end) is not int:  # Such as 15.0 or "15".
            start, end = (int(str(edge).removesuffix(".0")) for edge in pair)
    except ValueError:
        raise RowError(
            tr(
                "Offsets of the {what} must be [start, end], not {pair}.",
                what=what,
                pair=shown(pair),
            )
        ) from None
    span = start, end
    if raw != text and _counted_in(raw, text, span):
        start, end = span = move_span(span, raw, text)
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise RowError(
            tr_count(
                "The offsets {pair} of the {what} mark nothing in a text of {count} character."
                " Count characters from 0, and leave the end out.",
                "The offsets {pair} of the {what} mark nothing in a text of {count} characters."
                " Count characters from 0, and leave the end out.",
                len(raw),
                pair=shown(list(pair)),
                what=what,
            )
        )
    if text[start].isspace() or text[end - 1].isspace():
        marked = text[start:end]
        return end - len(marked.lstrip()), start + len(marked.rstrip())
    return span


def _counted_in(raw: str, text: str, span: Span) -> bool:
    """False where the text gained spaces or decomposed accents after its offsets were counted."""
    if not 0 <= span[0] < span[1] <= len(raw):
        return False
    return on_word_edges(span, raw) or not on_word_edges(span, text)


def _plain_words(pairs: Any, text: str) -> Words:
    """The usual case, told without splitting the whole text into words. Empty for any other."""
    words, reached = [], 0
    if type(pairs) is not list:
        return ()
    try:
        for start, end in pairs:
            if not (
                type(start) is type(end) is int
                and reached <= start < end <= len(text)
                and text[start:end].isalnum()
                and text[start - 1 : start] in _PLAIN_EDGE
                and text[end : end + 1] in _PLAIN_EDGE
            ):
                return ()
            words.append((start, end))
            reached = end
    except (TypeError, ValueError):
        return ()
    return tuple(words)


def _folded(text: str, spans: Words) -> list[str]:
    return [text[start:end].casefold().replace("’", "'") for start, end in spans]


def _absent(what: str, phrase: str) -> RowError:
    return RowError(
        tr(
            "The {what} {phrase} is not in the text. Spell it as the text does.",
            what=what,
            phrase=shown(phrase),
        )
    )


def _only_place(phrase: str, text: str, what: str) -> Span:
    body = r"\s+".join(re.sub("['’]", "['’]", re.escape(part)) for part in phrase.split())
    places = [match.span() for match in re.finditer(rf"(?i)(?<!\w){body}(?!\w)", text)]
    if not places and what == METAPHORS.focus:
        # Data sets often name the target by its dictionary form.
        lemma = simplemma_for("en").lemma
        places = [span for span in word_spans(text) if lemma(text[slice(*span)]) == phrase.lower()]
    if not places:
        raise _absent(what, phrase)
    if len(places) > 1:
        choices = tr(" or ").join(str(list(place)) for place in places[:4])
        raise RowError(
            tr_count(
                "The {what} {phrase} is in the text {count} time. Say which by its offsets:"
                " {choices}.",
                "The {what} {phrase} is in the text {count} times. Say which by its offsets:"
                " {choices}.",
                len(places),
                what=what,
                phrase=shown(phrase),
                choices=choices,
            )
        )
    return places[0]


def _placed_words(phrase: str, text: str) -> Words:
    spans = word_spans(text)
    words, wanted = _folded(text, spans), _folded(phrase, word_spans(phrase))
    if not wanted:
        raise RowError(
            tr("{phrase} holds no word. Leave the cell empty for no words.", phrase=shown(phrase))
        )
    for word in wanted:
        if words.count(word) < wanted.count(word):
            raise _absent("word", word)
    if all(words.count(word) == wanted.count(word) for word in wanted):
        return tuple(span for span, word in zip(spans, words, strict=True) if word in wanted)
    readings = _readings(wanted, words)
    if len(readings) != 1:
        choices = tr(" or ").join(str([list(spans[i]) for i in one]) for one in readings[:2])
        raise RowError(
            tr(
                "Words of {phrase} are in the text more than once. Say which by their"
                " offsets{colon}{choices}.",
                phrase=shown(phrase),
                colon=": " if choices else "",
                choices=choices,
            )
        )
    return tuple(spans[index] for index in readings[0])


def _readings(wanted: list[str], words: list[str]) -> list[tuple[int, ...]]:
    """The ways to find the words in order, as indexes. A stray repeat outside one is ignored."""
    readings: list[tuple[int, ...]] = []
    start = 0
    while len(readings) < 2 and (forward := _in_order(wanted, words, range(start, len(words)))):
        backward = _in_order(wanted[::-1], words, range(forward[-1], start - 1, -1))[::-1]
        start = forward[-1] + 1
        tightest = _in_order(wanted, words, range(backward[0], start))
        readings += dict.fromkeys([tightest, backward])
    return readings


def _in_order(wanted: list[str], words: list[str], indexes: range) -> tuple[int, ...]:
    found: list[int] = []
    for index in indexes:
        if words[index] == wanted[len(found)]:
            found.append(index)
            if len(found) == len(wanted):
                return tuple(found)
    return ()
