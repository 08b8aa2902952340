"""Small pieces of markup that pages share. All of them escape users' text."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import json_script
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from annotator.figures.table import Cell, Estimate, Linked, Table, spell
from annotator.models import Member, Role
from annotator.names import name_of
from annotator.pages.scripts import script_catalogue
from classifier.tasks import IDIOMS
from classifier.text import Span, spelled
from classifier.translation import number, tr, translatable

_DICTIONARY_LINKS = (
    (translatable("Candidates"), "candidates", Role.REVIEWER),
    (translatable("Dictionary"), "dictionary", Role.REVIEWER),
)

register = template.Library()
register.filter("figure", spell)
register.filter("spelled", spelled)
register.filter("name", name_of)
register.filter("number", number)


@register.simple_tag
def marked(text: str, words: Iterable[Span] = (), focus: Span | None = None) -> SafeString:
    """The text with its answer's words highlighted and its target or marker underlined."""
    words = list(words or ())
    pieces = []
    for start, end in pairwise(
        sorted({0, len(text), *(focus or ()), *(edge for word in words for edge in word)})
    ):
        piece = escape(text[start:end])
        if any(left <= start < right for left, right in words):
            piece = f"<mark>{piece}</mark>"
        pieces.append(f"<u>{piece}</u>" if focus and focus[0] <= start < focus[1] else piece)
    return SafeString("".join(pieces))


@register.simple_tag
def catalogue() -> SafeString:
    """For a page whose script imports translation.js."""
    return json_script(script_catalogue(get_language()), "catalogue")


@register.filter
def chip(label: str | None) -> SafeString:
    label = label or "abstains"
    return SafeString(
        f'<span class="chip" data-label="{escape(label)}">{escape(name_of(label))}</span>'
    )


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{number(seconds, '.1f' if seconds < 10 else '.0f')} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{number(seconds / 3600, ',.1f')} h"


@register.simple_tag
def table_rows(table: Table, browse_url: str = "") -> SafeString:
    """In Python, since a template's loop over a dashboard's cells would double the page's time."""
    rows = (
        f'<tr><th scope="row">{_content(name, browse_url)}</th>'
        + "".join(f"<td{_shade(cell)}>{_content(cell, browse_url)}</td>" for cell in cells)
        + "</tr>"
        for name, *cells in table.rows
    )
    return SafeString("".join(rows))


def _shade(cell: Cell) -> str:
    return f' class="shade-{cell.shade}"' if isinstance(cell, Linked) and cell.shade else ""


def _content(cell: Cell, browse_url: str) -> str:
    match cell:
        case None | Estimate(None):
            return f'<span class="quiet">{spell(None)}</span>'
        case Estimate(value, (low, high)):
            return (
                f"<b>{spell(value)}</b> <small>{number(low, '.2f')}–{number(high, '.2f')}</small>"
            )
        case Linked(value, filters) if value and browse_url:
            return f'<a href="{browse_url}?{escape(urlencode(filters))}">{escape(spell(value))}</a>'
    return escape(spell(cell))


@register.simple_tag
def navigation(member: Member, current: str) -> list[tuple[str, str, bool, bool]]:
    """The pages that this member may open: address, name, whether it is open, and for admins."""
    home = reverse("dashboard", args=[member.project_id])
    return [
        (home + path, tr(name), name.lower() == current, role == Role.ADMIN)
        for name, path, role in (
            (translatable("Review"), "review", Role.ANNOTATOR),
            (translatable("Disputes"), "review?state=disputed", Role.REVIEWER),
            *(_DICTIONARY_LINKS if member.project.task is IDIOMS else ()),
            (translatable("Browse"), "browse", Role.REVIEWER),
            (translatable("Dashboard"), "", Role.ANNOTATOR),
            (translatable("Try"), "try", Role.REVIEWER),
            (translatable("Data"), "data", Role.ADMIN),
            (translatable("Methods"), "methods", Role.ADMIN),
            (translatable("Export"), "export", Role.ADMIN),
            (translatable("Team"), "team", Role.ADMIN),
            (translatable("Settings"), "settings", Role.ADMIN),
        )
        if member.has(role)
    ]


@register.simple_tag
def menu(name: str, label: str, chosen: str, options: Mapping[str, str]) -> SafeString:
    """A filter's choices, of which a column can have hundreds."""
    choices = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in {"": tr("any"), **options}.items()
    )
    return SafeString(
        f'<label class="menu">{escape(label)} <select'
        f' name="{escape(name)}">{choices}</select></label>'
    )
