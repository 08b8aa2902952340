"""Filters for the small pieces that pages share. Those that give markup escape users' text."""

from collections.abc import Sequence
from datetime import datetime
from html import escape
from itertools import chain, pairwise

from django.utils.dateformat import format as format_date
from django.utils.timezone import template_localtime  # type: ignore[attr-defined]
from markupsafe import Markup

from annotator.language import remembered_by_language
from annotator.names import name_of
from classifier.text import Span
from classifier.translation import number


def marked(text: str, words: Sequence[Span] = (), focus: Span | None = None) -> Markup:
    """The text with its answer's words highlighted and its target or marker underlined."""
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(focus or ()), *chain(*words)})):
        piece = escape(text[start:end])
        for left, right in words:
            if left <= start < right:
                piece = f"<mark>{piece}</mark>"
                break
        pieces.append(f"<u>{piece}</u>" if focus and focus[0] <= start < focus[1] else piece)
    return Markup("".join(pieces))


@remembered_by_language
def chip(label: str | None) -> Markup:
    label = label or "abstains"
    return Markup('<span class="chip" data-label="{}">{}</span>').format(label, name_of(label))


def date(moment: datetime, pattern: str) -> str:
    return format_date(template_localtime(moment), pattern)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{number(seconds, '.1f' if seconds < 10 else '.0f')} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{number(seconds / 3600, ',.1f')} h"
