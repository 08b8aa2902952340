"""Small pieces of markup that pages share. All of them escape users' text."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import pairwise
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString

from annotator.figures.table import Cell, Estimate, Linked, Table, spell
from annotator.models import Member, Role
from classifier.text import Span, spelled

register = template.Library()
register.filter("figure", spell)
register.filter("spelled", spelled)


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


@register.filter
def chip(label: str | None) -> SafeString:
    name = escape(label or "abstains")
    return SafeString(f'<span class="chip" data-label="{name}">{name}</span>')


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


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
            return '<span class="quiet">undefined</span>'
        case Estimate(value, (low, high)):
            return f"<b>{value:.3f}</b> <small>{low:.2f}–{high:.2f}</small>"
        case Linked(value, filters) if value and browse_url:
            return f'<a href="{browse_url}?{escape(urlencode(filters))}">{escape(spell(value))}</a>'
    return escape(spell(cell))


@register.simple_tag
def navigation(member: Member, current: str) -> list[tuple[str, str, bool]]:
    """The pages of the project that this member may open: address, name, and whether it is open."""
    home = reverse("dashboard", args=[member.project_id])
    return [
        (home + path, name, name.lower() == current)
        for name, path, role in (
            ("Review", "review", Role.ANNOTATOR),
            ("Dashboard", "", Role.ANNOTATOR),
            ("Browse", "browse", Role.REVIEWER),
            ("Disputes", "review?state=disputed", Role.REVIEWER),
            ("Try", "try", Role.REVIEWER),
            ("Data", "data", Role.ADMIN),
            ("Methods", "methods", Role.ADMIN),
            ("Export", "export", Role.ADMIN),
            ("Team", "team", Role.ADMIN),
            ("Settings", "settings", Role.ADMIN),
        )
        if member.has(role)
    ]


@register.simple_tag
def menu(name: str, label: str, chosen: str, options: Mapping[str, str]) -> SafeString:
    """A filter's choices, of which a column can have hundreds."""
    choices = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in {"": "any", **options}.items()
    )
    return SafeString(
        f'<label class="menu">{escape(label)} <select'
        f' name="{escape(name)}">{choices}</select></label>'
    )
