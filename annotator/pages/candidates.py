"""The ranked candidates, and reviewing one as a group."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode

from annotator.dictionary import groups, listing, reshaping
from annotator.dictionary.due import grouping_of, is_behind
from annotator.jobs.activity import activity
from annotator.models import Entry, Member, Occurrence, Revision, Role
from annotator.pages.base import cleaned, project_action, project_page, show
from classifier.dictionary.fitting import REACH
from classifier.idioms.markers import without_marker
from classifier.text import word_spans
from classifier.translation import tr

PAGE = 50


class Ranking(forms.Form):
    kind = forms.ChoiceField(choices=listing.KINDS, required=False)
    order = forms.ChoiceField(choices={name: name for name in listing.ORDERS}, required=False)
    marker = forms.CharField(max_length=200, required=False)
    after = forms.IntegerField(min_value=0, max_value=10**9, required=False)


def _ranking(request: HttpRequest) -> tuple[str, str, str, int]:
    given = cleaned(Ranking(request.GET))
    return (
        given["kind"] or "idioms",
        given["order"] or "count",
        given["marker"],
        given["after"] or 0,
    )


def _query(kind: str, order: str, marker: str) -> str:
    """What keeps a reviewer in the same list from one group to the next."""
    return "?" + urlencode({"kind": kind, "order": order} | ({"marker": marker} if marker else {}))


def show_part(request: HttpRequest, member: Member, page: str, /, **context: Any) -> HttpResponse:
    """A page of the dictionary, which only a project for idioms has."""
    listing.ensure_idioms(member.project)
    return show(request, member, f"dictionary/{page}", **{"section": "dictionary", **context})


@project_page(Role.REVIEWER)
def candidates(request: HttpRequest, member: Member) -> HttpResponse:
    project, (kind, order, marker, after) = member.project, _ranking(request)
    found = listing.candidates(project, kind, order, marker)
    headings, next_after = listing.headings(found, after, PAGE)
    return show_part(
        request,
        member,
        "candidates",
        section="candidates",
        kinds=listing.KINDS,
        kind=kind,
        order=order,
        marker=marker,
        query=_query(kind, order, marker),
        changed_at=grouping_of(project).changed_at,
        headings=headings,
        after=after,
        next_after=next_after,
        count=found.count(),
        most=max((heading.waiting for heading in headings), default=1),
        has_lexicon=project.lexicons.filter(ready=True).exists(),
        is_behind=is_behind(project),
        activity=activity(project),
        last=groups.last_verdict(member),
    )


@dataclass(frozen=True)
class Excerpt:
    """A line cut down to the words near its marker, for the page's script to set."""

    number: int
    version: int
    source: str
    text: str
    words: list[dict[str, Any]]
    anchor: int

    @classmethod
    def of(cls, line: groups.Line) -> "Excerpt":
        text, spans = line.text, word_spans(line.text)
        focus = line.focus or (0, 0)
        anchor = sum(span[1] <= focus[0] for span in spans)
        free = without_marker(text, tuple(spans), focus)
        marked = [place for place, span in enumerate(spans) if span in line.words]
        first = max(0, min([anchor - REACH, *marked]))
        last = min(len(spans) - 1, max([anchor + REACH, *marked]))
        following = [span[0] for span in spans[1:]] + [len(text)]
        words = [
            {
                "span": spans[place],
                "text": text[slice(*spans[place])],
                "after": text[spans[place][1] : following[place]],
                "isMarked": place in marked,
                "isMarker": spans[place] not in free,
            }
            for place in range(first, last + 1)
        ]
        return cls(line.number, line.version, line.source, text, words, anchor - first)


@project_page(Role.REVIEWER)
def group(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project, (kind, order, marker, _) = member.project, _ranking(request)
    entry = project.entries.filter(pk=pk).first()
    lines = groups.group_of(member, entry, marker) if entry else []
    ranked = list(listing.candidates(project, kind, order, marker).values_list("id", flat=True))
    the_list = reverse("candidates", args=[project.pk])
    query = _query(kind, order, marker)
    place = ranked.index(pk) if pk in ranked else -1
    if entry is None or not lines:
        # Its lines went to another group, or this member has answered them all.
        later = project.entries.in_bulk(ranked[place + 1 : place + 11]).values()
        waiting = [each.pk for each in later if groups.group_of(member, each, marker)]
        first = next((f"/{each}" for each in ranked if each in waiting), "")
        return redirect(the_list + first + query)
    # A group too large for one screen comes up again.
    size = groups.with_marker(entry, marker).filter(state=Occurrence.WAITING).count()
    following = [pk] if size > groups.MOST_LINES else ranked[place + 1 : place + 2]
    config = {
        "api": reverse("api:project", args=[project.pk]),
        "csrf": get_token(request),
        "entry": pk,
        "query": query,
        "next": the_list + "".join(f"/{each}" for each in following) + query,
        "lines": [vars(Excerpt.of(line)) for line in lines],
    }
    return show_part(
        request,
        member,
        "group",
        section="candidates",
        entry=entry,
        config=config,
        shown=len(lines),
        place=place + 1,
        count=len(ranked),
        query=query,
        skip_to=the_list + "".join(f"/{each}" for each in ranked[place + 1 : place + 2]) + query,
        has_lexicon=project.lexicons.filter(ready=True).exists(),
        last=groups.last_verdict(member),
    )


@project_action(Role.REVIEWER, "candidates")
def undo(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=pk, entry__project=member.project)
    reshaping.undo(member, revision)
    entry = Entry.objects.get(pk=revision.entry_id)
    if revision.kind == Revision.Kind.VERDICT:
        address = reverse("group", args=[member.project_id, entry.merged_into_id or entry.pk])
        return redirect(address + "?kind=bare" * entry.is_bare)
    messages.success(request, tr("It is undone."))
    return redirect("entry", member.project_id, entry.pk)
