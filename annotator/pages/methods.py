"""The Methods page, and stopping or retrying jobs."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy

from annotator.corpora import count_tables
from annotator.jobs import queueing
from annotator.jobs.activity import activity
from annotator.models import Member, Role
from annotator.pages.base import cleaned, project_action, project_page, show, start_and_tell
from annotator.pages.importing import uploaded
from annotator.predicting.learning import start_learning
from annotator.predicting.runs import rerun, usable_methods
from classifier.methods import methods_of
from classifier.translation import tr


@project_page(Role.ADMIN)
def methods(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    runs = {
        run.method: run for run in project.runs.filter(current=True).defer("parameters", "taught")
    }
    usable = usable_methods(project)
    rows = [
        (method, runs.get(method.name), method in usable) for method in methods_of(project.task)
    ]
    work = activity(project, ended=3, kinds=["learn", "counts"])
    return show(request, member, "methods", methods=rows, activity=work)


class RunForm(forms.Form):
    method = forms.CharField()
    threshold = forms.FloatField(label=gettext_lazy("Threshold"), required=False)
    reset = forms.BooleanField(required=False)


@project_action(Role.ADMIN, "methods")
def run_method(request: HttpRequest, member: Member) -> HttpResponse | None:
    run = rerun(member.project, **cleaned(RunForm(request.POST)))
    messages.success(request, tr("{run}. Its predictions are being made again.", run=run))
    if "from_dashboard" in request.POST:
        return redirect(
            f"{reverse('dashboard', args=[member.project_id])}?{urlencode({'method': run.method})}"
        )
    return None


@project_action(Role.ADMIN, "methods")
def train_method(request: HttpRequest, member: Member) -> None:
    start_and_tell(request, start_learning(member.project, request.POST.get("method", "")))


class CountsForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ("default", *count_tables.BUILDERS)])


@project_action(Role.ADMIN, "methods")
def change_counts(request: HttpRequest, member: Member) -> None:
    kind = cleaned(CountsForm(request.POST))["kind"]
    if kind == "default":
        count_tables.use_table(member.project, "")
    else:
        start_and_tell(
            request, count_tables.start_table(member.project, uploaded(request, member), kind)
        )


@project_action(Role.ADMIN, "data")
def cancel_job(request: HttpRequest, member: Member, pk: int) -> None:
    queueing.cancel(get_object_or_404(member.project.jobs, pk=pk))


@project_action(Role.ADMIN, "data")
def retry_job(request: HttpRequest, member: Member, pk: int) -> None:
    queueing.retry(get_object_or_404(member.project.jobs, pk=pk))
