"""The Data page, and a file's preview before it is imported."""

import io

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect

from annotator.corpora import indexing
from annotator.corpora.mining import start_mining
from annotator.importing.master_list import start_master_list
from annotator.importing.uploads import Upload, preview_upload, start_import
from annotator.importing.withdrawal import start_withdrawal
from annotator.jobs.activity import activity
from annotator.models import Member, Role
from annotator.pages.base import cleaned, project_action, project_page, show, start_and_tell
from classifier.errors import FiguraError
from classifier.files.reading import READERS
from classifier.files.records import MODEL_LABELLED, ReadOptions
from classifier.translation import tr

ENCODINGS = ("utf-8", "windows-1250", "windows-1252", "iso-8859-2", "utf-16", "cp852", "mac-roman")
AS_PROPOSED = "?"


@project_page(Role.ADMIN)
def data(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    imports = project.imports.filter(published=True).order_by("-id")[:100]
    work = activity(project, ended=3, kinds=["import", "master-list", "index", "mine", "withdraw"])
    return show(
        request,
        member,
        "data",
        imports=imports,
        corpora=project.corpora.order_by("id"),
        activity=work,
    )


def uploaded(request: HttpRequest, member: Member) -> Upload:
    if files := request.FILES.getlist("file"):
        return Upload.create(member.project, [(file.name or "", file) for file in files])
    raise FiguraError(tr("Choose a file first."))


@project_action(Role.ADMIN, "data")
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    pasted = request.POST.get("text", "").strip()
    if pasted and not request.FILES:
        files = Upload.create(member.project, [("pasted.txt", io.BytesIO(pasted.encode()))])
    else:
        files = uploaded(request, member)
    return redirect("preview", member.project_id, files.token)


class ReadingForm(forms.Form):
    format = forms.ChoiceField(
        choices=[("", ""), *((name, name) for name in READERS)], required=False
    )
    encoding = forms.CharField(max_length=40, required=False)
    sheet = forms.CharField(max_length=100, required=False, strip=False)
    origin = forms.ChoiceField(choices=[("", ""), (MODEL_LABELLED, MODEL_LABELLED)], required=False)
    predictions = forms.CharField(max_length=150, required=False)


class SampleForm(forms.Form):
    sample = forms.IntegerField(required=False)


def _sample(request: HttpRequest) -> int | None:
    size: int | None = cleaned(SampleForm(request.POST))["sample"]
    return size


def _options(given: QueryDict) -> ReadOptions:
    """Only what the user changed is a choice: the rest follows the file as it is read anew."""

    def pairs(names: str, values: str) -> dict[str, str]:
        both = zip(given.getlist(names), given.getlist(values), strict=False)
        return {name: value for name, value in both if value != AS_PROPOSED}

    return ReadOptions(
        **cleaned(ReadingForm(given)),
        columns=pairs("role", "column"),
        labels=pairs("value", "label"),
    )


@project_page(Role.ADMIN, "GET", "POST")
def preview(request: HttpRequest, member: Member, token: str) -> HttpResponse:
    project, options, error = member.project, _options(request.POST), ""
    files, skip = Upload.find(project, token), "skip_bad_rows" in request.POST
    if "import" in request.POST:
        try:
            start_and_tell(
                request,
                start_import(project, files, options, skip_bad_rows=skip, sample=_sample(request)),
                is_quick=files.is_small,
            )
            return redirect("data", project.pk)
        except FiguraError as failure:
            error = str(failure)
    found = preview_upload(project, files, options)
    return show(
        request,
        member,
        "preview",
        section="data",
        name=files.files[0].name,
        preview=found,
        error=error or found.error,
        options=options,
        skip=skip,
        formats={name: tr(reader.title) for name, reader in READERS.items()},
        recognised=tr(READERS[found.format].title) if found.format in READERS else "",
        encodings=ENCODINGS,
        roles=[(role, column, options.columns.get(role)) for role, column in found.roles.items()],
        labels=[
            (value, ours, options.labels.get(value))
            for value, ours in list(found.label_values.items())[:30]
        ],
    )


@project_action(Role.ADMIN, "data")
def withdraw(request: HttpRequest, member: Member, pk: int) -> None:
    source = get_object_or_404(member.project.imports, pk=pk, published=True)
    start_and_tell(request, start_withdrawal(source), is_quick=member.project.is_small)


@project_action(Role.ADMIN, "data")
def master_list(request: HttpRequest, member: Member) -> None:
    copy = uploaded(request, member) if request.FILES else None
    job = start_master_list(
        member.project, copy, model_labels="model_labels" in request.POST, sample=_sample(request)
    )
    start_and_tell(request, job, is_quick=bool(copy))


@project_action(Role.ADMIN, "data")
def add_corpus(request: HttpRequest, member: Member) -> None:
    start_and_tell(
        request,
        indexing.add_corpus(member.project, uploaded(request, member), mine="mine" in request.POST),
    )


@project_action(Role.ADMIN, "data")
def mine_corpus(request: HttpRequest, member: Member, pk: int) -> None:
    start_and_tell(request, start_mining(get_object_or_404(member.project.corpora, pk=pk)))


@project_action(Role.ADMIN, "data")
def remove_corpus(request: HttpRequest, member: Member, pk: int) -> None:
    indexing.remove_corpus(get_object_or_404(member.project.corpora, pk=pk))
    messages.success(request, tr("The corpus is removed. Its snippets stay."))
