"""The dictionary's lists, its lexicons and its files."""

from django import forms
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy

from annotator.dictionary import listing
from annotator.dictionary.consistency import discrepancies
from annotator.dictionary.due import is_behind
from annotator.dictionary.editing import create_entry
from annotator.dictionary.lexicons import remove_lexicon, start_lexicon
from annotator.dictionary.standing import BY_CATCH
from annotator.dictionary.volume import download_volume
from annotator.importing.uploads import Upload
from annotator.jobs.activity import activity
from annotator.models import Entry, Member, Role
from annotator.names import name_of
from annotator.pages.base import cleaned, project_action, project_page, start_and_tell
from annotator.pages.candidates import show_part
from classifier.dictionary.alphabet import ALPHABETS, initial
from classifier.dictionary.writing import DICTIONARY_WRITERS
from classifier.translation import tr

PAGE = 120


def status_choices() -> list[tuple[str, str]]:
    return [(status, name_of(status).capitalize()) for status in Entry.Status.values]


class Looking(forms.Form):
    status = forms.ChoiceField(choices=Entry.Status.choices, required=False)
    label = forms.ChoiceField(choices={label: label for label in BY_CATCH}, required=False)
    q = forms.CharField(max_length=200, required=False)
    letter = forms.CharField(max_length=1, required=False)
    after = forms.IntegerField(min_value=0, max_value=10**9, required=False)


@project_page(Role.REVIEWER)
def dictionary(request: HttpRequest, member: Member) -> HttpResponse:
    project, given = member.project, cleaned(Looking(request.GET))
    status, language = given["status"] or Entry.Status.ACCEPTED, project.language
    found = listing.entries(project, status, given["q"], given["letter"])
    headings, next_after = listing.headings(found, given["after"] or 0, PAGE)
    return show_part(
        request,
        member,
        "entries",
        tab="entries",
        status=status,
        statuses=status_choices(),
        alphabet=ALPHABETS[language].upper(),
        headings=[(initial(each.citation_form, language), each) for each in headings],
        next_after=next_after,
        count=found.count(),
        has_lexicon=project.lexicons.filter(ready=True).exists(),
        is_behind=is_behind(project),
    )


class NewEntry(forms.Form):
    citation_form = forms.CharField(label=gettext_lazy("Citation form"))


@project_action(Role.REVIEWER, "dictionary")
def add_entry(request: HttpRequest, member: Member) -> HttpResponse:
    listing.ensure_idioms(member.project)
    entry = create_entry(member, **cleaned(NewEntry(request.POST)))
    return redirect("entry", member.project_id, entry.pk)


@project_page(Role.REVIEWER)
def consistency(request: HttpRequest, member: Member) -> HttpResponse:
    after = cleaned(Looking(request.GET))["after"] or 0
    found, next_after = discrepancies(member.project, after, 20)
    return show_part(
        request, member, "consistency", tab="consistency", found=found, next_after=next_after
    )


@project_page(Role.REVIEWER)
def by_catch(request: HttpRequest, member: Member) -> HttpResponse:
    given = cleaned(Looking(request.GET))
    label = given["label"] or BY_CATCH[0]
    found, next_after = listing.by_catch(member.project, label, given["after"] or 0, PAGE)
    context = {"label": label, "found": found, "next_after": next_after}
    return show_part(request, member, "by_catch", tab=label, **context)


@project_page(Role.REVIEWER)
def files(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    return show_part(
        request,
        member,
        "files",
        tab="files",
        lexicons=project.lexicons.filter(ready=True).order_by("id"),
        is_behind=is_behind(project),
        activity=activity(project, ended=2, kinds=["lexicon"]),
    )


@project_page(Role.REVIEWER)
def download(request: HttpRequest, member: Member, format: str) -> FileResponse:
    listing.ensure_idioms(member.project)
    if format not in DICTIONARY_WRITERS:
        raise Http404(tr("The dictionary has no such format."))
    return download_volume(member.project, format)


class NewLexicon(forms.Form):
    file = forms.FileField(label=gettext_lazy("File"))
    as_entries = forms.BooleanField(required=False)


@project_action(Role.ADMIN, "dictionary-files")
def add_lexicon(request: HttpRequest, member: Member) -> None:
    given = cleaned(NewLexicon(request.POST, request.FILES))
    upload = Upload.create(member.project, [(given["file"].name, given["file"])])
    start_and_tell(request, start_lexicon(member.project, upload, as_entries=given["as_entries"]))


@project_action(Role.ADMIN, "dictionary-files")
def delete_lexicon(request: HttpRequest, member: Member, pk: int) -> None:
    remove_lexicon(get_object_or_404(member.project.lexicons, pk=pk, ready=True))
