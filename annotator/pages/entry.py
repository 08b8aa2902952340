"""An entry's own page: editing, citing, merging and splitting."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy

from annotator.dictionary import editing, listing, reading, reshaping
from annotator.dictionary.standing import IDIOM
from annotator.errors import ConflictError
from annotator.models import Entry, Member, Role
from annotator.pages.base import cleaned, project_page
from annotator.pages.candidates import show_part
from annotator.pages.dictionary import Looking, status_choices
from classifier.errors import FiguraError
from classifier.translation import tr

MATCHES_OFFERED = 8


def _lines(rows: int = 2) -> forms.Textarea:
    return forms.Textarea({"rows": rows})


class EntryForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    citation_form = forms.CharField(label=gettext_lazy("Citation form"))
    status = forms.ChoiceField(label=gettext_lazy("Status"), choices=status_choices)
    definition = forms.CharField(label=gettext_lazy("Definition"), required=False, widget=_lines(3))
    usage = forms.CharField(label=gettext_lazy("Usage label"), required=False)
    slots = forms.CharField(
        label=gettext_lazy("Open slots"),
        required=False,
        help_text=gettext_lazy("As in “someone gives someone a hand”."),
    )
    variants = forms.CharField(
        label=gettext_lazy("Variants"),
        required=False,
        widget=_lines(),
        help_text=gettext_lazy("One on each line."),
    )
    translations = forms.CharField(
        label=gettext_lazy("Translations"),
        required=False,
        widget=_lines(),
        help_text=gettext_lazy("One on each line, as in “en: a piece of cake”."),
    )
    notes = forms.CharField(label=gettext_lazy("Notes"), required=False, widget=_lines())
    confirm = forms.BooleanField(required=False)

    def clean_variants(self) -> list[str]:
        return [line for line in self.cleaned_data["variants"].splitlines() if line.strip()]

    def clean_translations(self) -> list[dict[str, str]]:
        lines = filter(str.strip, self.cleaned_data["translations"].splitlines())
        parts = (line.partition(":") for line in lines)
        return [{"language": language, "text": text} for language, _, text in parts]


def _initial(entry: Entry) -> dict[str, Any]:
    return {
        **{name: getattr(entry, name) for name in EntryForm.base_fields if name != "confirm"},
        "variants": "\n".join(entry.variants),
        "translations": "\n".join(f"{t['language']}: {t['text']}" for t in entry.translations),
    }


@project_page(Role.REVIEWER, "GET", "POST")
def entry(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.entries, pk=pk)
    if found.merged_into_id and request.method != "POST":
        return redirect("entry", member.project_id, found.merged_into_id)
    if found.is_bare:
        return redirect("group", member.project_id, pk)
    form = EntryForm(request.POST or None, initial=_initial(found))
    theirs, status = [], 200
    if form.is_valid():
        given = {**form.cleaned_data, "citations": request.POST.getlist("cite")}
        seen, confirm = given.pop("version"), given.pop("confirm")
        try:
            editing.edit_entry(member, found, seen, given, confirm=confirm)
            messages.success(request, tr("The entry is saved."))
            return redirect("entry", member.project_id, pk)
        except ConflictError as error:
            found.refresh_from_db()
            theirs = [e for e in reading.full_entry(found).history if e.version > seen]
            form, status = _rebased(request, found, theirs), 409
            form.add_error(None, str(error))
        except FiguraError as error:
            form.add_error(None, str(error))
    response = _page(request, member, found, form, theirs)
    response.status_code = status
    return response


def _rebased(request: HttpRequest, entry: Entry, theirs: list[reading.Event]) -> EntryForm:
    """The form as sent, with others' changes in the fields that its sender left alone."""
    data, now = request.POST.copy(), _initial(entry)
    data["version"] = now["version"]
    sent = EntryForm(request.POST)
    sent.full_clean()
    seen = {change.field: change.old for event in theirs for change in event.changes}
    seen |= {"status": Entry.Status.CANDIDATE} if any(event.label for event in theirs) else {}
    for name, old in seen.items():
        if name in now and reading.as_text(sent.cleaned_data[name]) == old:
            data[name] = now[name]
    if "citations" in seen:
        data.setlist("cite", [*(each["id"] for each in entry.citations), *data.getlist("cite")])
    return EntryForm(data)


def _page(
    request: HttpRequest, member: Member, entry: Entry, form: EntryForm, theirs: list[reading.Event]
) -> HttpResponse:
    project, looking = member.project, cleaned(Looking(request.GET))
    reading.ask_for_evidence(entry)
    full = reading.full_entry(entry)
    lines, next_after = reading.occurrences_of(entry, looking["after"] or 0, reading.LINES_SHOWN)
    cited = {citation.id for citation in full.citations}
    matches = listing.entries(project, "", looking["q"]).exclude(pk=entry.pk)
    return show_part(
        request,
        member,
        "entry",
        entry=full,
        twin=entry.twin,
        form=form,
        theirs=theirs,
        lines=[(line, reading.quotation_of(line), line.state == IDIOM) for line in lines],
        next_after=next_after,
        cited=cited,
        ticked=set(form.data.getlist("cite")) if form.is_bound else cited,  # type: ignore[attr-defined]
        is_searching=entry.wants_evidence,
        has_lexicon=project.lexicons.filter(ready=True).exists(),
        matches=(
            matches[:MATCHES_OFFERED] if looking["q"] else reading.kin_of(entry, MATCHES_OFFERED)
        ),
    )


class Numbers(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 10


class Reshaping(forms.Form):
    version = forms.IntegerField()
    other = forms.IntegerField(required=False)
    numbers = Numbers(coerce=int, required=False)
    forms = Numbers(coerce=int, required=False)


@project_page(Role.REVIEWER, "POST")
def reshape(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    entries, given = member.project.entries, cleaned(Reshaping(request.POST))
    found, other = get_object_or_404(entries, pk=pk), given.pop("other")
    try:
        if other:
            reshaping.merge(member, found, given["version"], get_object_or_404(entries, pk=other))
            messages.success(request, tr("The entries are merged. You can undo it in the history."))
        else:
            reshaping.split(member, found, **given)
            messages.success(request, tr("The entry is split. The history leads to the new one."))
    except FiguraError as error:
        messages.error(request, str(error))
    return redirect("entry", member.project_id, pk)
