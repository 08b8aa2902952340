"""The list of items, an item's own page, and labelling in bulk."""

from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy

from annotator.browsing import bulk
from annotator.browsing.filters import COLUMN_PREFIX, Filters
from annotator.browsing.listing import MOST_COUNTED, Listed, matched_words, page_of, story_of
from annotator.jobs.activity import activity
from annotator.ledger.columns import as_list
from annotator.ledger.counting import MARKERS, VALUES, read_counts
from annotator.models import Member, Role
from annotator.names import name_of
from annotator.pages.base import cleaned, project_action, project_page, show, start_and_tell
from annotator.reviewing.cards import Suggestion
from annotator.reviewing.corrections import correct_text
from classifier.errors import FiguraError
from classifier.text import Words
from classifier.translation import tr

CONTEXT_CHARACTERS = 70
VALUES_OFFERED = 500


@dataclass(frozen=True)
class Line:
    item: Listed
    prediction: Suggestion | None
    highlighted: Words
    context: tuple[str, str, str]
    """The keyword, with what stands to its left and right."""


class Paging(forms.Form):
    after = forms.IntegerField(min_value=0, required=False)


@project_page(Role.REVIEWER)
def browse(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    filters = Filters.parse(project, request.GET)
    listed = page_of(filters, cleaned(Paging(request.GET))["after"] or 0)
    lines = [_line(item, filters) for item in listed.results]
    return show(
        request,
        member,
        "browse",
        filters=filters,
        menus=_menus(member, filters),
        listed=listed,
        lines=lines,
        is_capped=listed.count > MOST_COUNTED,
        columns=sorted({column for item in listed.results for column in item.metadata}),
        bulk_labels=bulk.bulk_labels(project),
        bulks=member.bulks.filter(undone=False, count__gt=0).order_by("-id")[:1],
        activity=activity(project),
    )


def _line(item: Listed, filters: Filters) -> Line:
    prediction = next(
        (each for each in item.predictions if each.method == filters.shown_method), None
    )
    matches = matched_words(item.text, filters.phrases) if filters.phrases else ()
    start, end = next(iter(matches or ((item.focus,) if item.focus else item.gold.words)), (0, 0))
    text = item.text
    context = (
        text[max(0, start - CONTEXT_CHARACTERS) : start],
        text[start:end],
        text[end : end + CONTEXT_CHARACTERS],
    )
    return Line(item, prediction, matches or item.gold.words, context)


def _menus(member: Member, filters: Filters) -> list[tuple[str, str, str, dict[str, str]]]:
    """Each filter that is a choice: its name, label, present value and options."""
    project = member.project
    counts = read_counts(project, MARKERS, VALUES)
    menus = {
        name: (
            label,
            {value: text if name == "method" else name_of(text) for value, text in options.items()},
        )
        for name, (label, options) in filters.choices.items()
    }
    menus["marker"] = tr("Marker"), {name: name_of(name) for name, _ in sorted(counts[MARKERS])}
    menus["person"] = (
        tr("Decided by"),
        {name: name for name in sorted(project.members.values_list("name", flat=True))},
    )
    for column, value, _ in sorted(counts[VALUES]):
        options = menus.setdefault(COLUMN_PREFIX + column, (column, {}))[1]
        if len(options) < VALUES_OFFERED:
            options[value] = value
    for name, value in filters.chosen.items():
        if name.startswith(COLUMN_PREFIX):
            menus.setdefault(name, (name.removeprefix(COLUMN_PREFIX), {}))[1].setdefault(
                value, value
            )
    return [
        (name, label, filters.chosen.get(name, ""), options)
        for name, (label, options) in menus.items()
        if options
    ]


@project_action(Role.REVIEWER, "browse")
def use_selection(request: HttpRequest, member: Member) -> HttpResponse:
    """Review, export or label the ticked items or, with none ticked, all that match."""
    project, shown = member.project, request.POST.get("filters", "")
    ticked = ",".join(request.POST.getlist("number"))
    filters = Filters.parse_exactly(project, f"numbers={ticked}" if ticked else shown)
    action = request.POST.get("action")
    if action in ("review", "export"):
        return redirect(
            f"{reverse(action, args=[project.pk])}?{filters.query_string or 'selection'}"
        )
    start_and_tell(
        request,
        bulk.start_bulk(member, filters, request.POST.get("label", "")),
        is_quick=filters.is_small,
    )
    back_to = Filters.parse_exactly(project, shown).query_string
    return redirect(f"{reverse('browse', args=[project.pk])}?{back_to}")


@project_action(Role.REVIEWER, "browse")
def undo_bulk(request: HttpRequest, member: Member, pk: int) -> None:
    action = get_object_or_404(member.bulks, pk=pk)
    start_and_tell(request, bulk.start_bulk_undo(action), is_quick=action.is_small)


class CorrectionForm(forms.Form):
    text = forms.CharField(label=gettext_lazy("Text"), widget=forms.Textarea({"rows": 3}))
    version = forms.IntegerField(widget=forms.HiddenInput)


@project_page(Role.REVIEWER, "GET", "POST")
def item(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    story = story_of(member.project, number)
    form = CorrectionForm(
        request.POST or None, initial={"text": story.item.text, "version": story.item.version}
    )
    if form.is_valid():
        try:
            correct_text(member, number, **form.cleaned_data)
            messages.success(request, tr("The text is corrected."))
            return redirect("item", member.project_id, number)
        except FiguraError as error:
            form.add_error("text", str(error))
    columns = [
        (column, list(map(str, as_list(value)))) for column, value in story.item.metadata.items()
    ]
    return show(
        request,
        member,
        "item",
        story=story,
        item=story.item,
        columns=columns,
        form=form,
        section="browse",
    )
