"""Sentences that are stored for readers whose language is not known yet."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import Formatter
from typing import Any, NamedTuple

from classifier.translation import number, plural_form, tr

Sentence = tuple[str, Mapping[str, Any]]
"""An English message, which is its id in the catalogue, and the values of its placeholders."""
Wording = tuple[Sentence, ...]


def say(message: str, /, **values: str | float | list[str] | None) -> Wording:
    """One whole sentence or more. Add wordings to put one after another.

    `{count}` chooses among a translation's plural forms. English has only the form given, so
    where it can be 1, say that in another message. A list is shown with each word in quotes,
    and None as an undefined figure.
    """
    return ((message, values),)


def wording_from_json(stored: Sequence[Sequence[Any]]) -> Wording:
    return tuple([(message, values) for message, values in stored])


class Worded(NamedTuple):
    pieces: list[str]
    """The sentences' own words and the strings that they quote, by turns."""
    is_translated: bool

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def worded(wording: Wording | str) -> Worded:
    """In the reader's language, or all in English if the catalogue lacks any of it."""
    if isinstance(wording, str):
        return Worded([wording], False)
    forms = []
    for message, values in wording:
        form = plural_form(message, values["count"]) if "count" in values else tr(message)
        if form == message:
            return Worded(_pieces(wording, False), False)
        forms.append((form, values))
    return Worded(_pieces(forms, True), True)


def in_english(wording: Wording) -> str:
    return "".join(_pieces(wording, False))


def _pieces(sentences: Sequence[Sentence], is_translated: bool) -> list[str]:
    pieces = [""]
    for place, (form, values) in enumerate(sentences):
        if place:
            pieces[-1] += " "
        for words, name, spec, _ in _parsed(form):
            pieces[-1] += words
            if name is None:
                continue
            value = values[name]
            if isinstance(value, str):
                pieces += value, ""
            elif isinstance(value, list):
                left, right = (tr("“{text}”") if is_translated else "“{text}”").split("{text}")
                for rank, word in enumerate(value):
                    pieces[-1] += f", {left}" if rank else left
                    pieces += word, right
            elif value is None:
                pieces[-1] += tr("undefined") if is_translated else "undefined"
            else:
                pieces[-1] += number(value, spec) if is_translated else format(value, spec)
    return pieces


@lru_cache(maxsize=1000)
def _parsed(form: str) -> tuple[tuple[Any, ...], ...]:
    return tuple(Formatter().parse(form))
