"""The first page: one's projects, and a new one."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from annotator.figures.progress import standings_of
from annotator.pages.base import user_of
from annotator.team.access import deleted_projects_of, may_create_projects, projects_of
from annotator.team.deleting import KEPT_AFTER_DELETION, restore_project
from annotator.team.projects import create_project
from classifier.errors import FiguraError
from classifier.tasks import TASKS
from classifier.translation import tr

KINDS = {
    "metaphors en": gettext_lazy("English metaphors"),
    "idioms pl": gettext_lazy("Polish idioms"),
    "idioms en": gettext_lazy("English idioms"),
}


class NewProjectForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=100)
    kind = forms.ChoiceField(
        label=gettext_lazy("Looks for"),
        choices=[
            (kind, KINDS.get(kind, kind))
            for kind in (
                f"{task.name} {code}" for task in TASKS.values() for code in task.languages
            )
        ],
    )


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    may_create = may_create_projects(user)
    if request.method == "POST" and not may_create:
        raise PermissionDenied(tr("Only admins can create projects."))
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        task, language = form.cleaned_data["kind"].split()
        try:
            return redirect(
                "data", create_project(form.cleaned_data["name"], TASKS[task], language, user).pk
            )
        except FiguraError as error:
            form.add_error("name", str(error))
    projects = list(projects_of(user))
    context = {
        "projects": list(zip(projects, standings_of(projects), strict=True)),
        "form": form if may_create else None,
        "deleted": deleted_projects_of(user),
        "kept_days": KEPT_AFTER_DELETION.days,
    }
    return render(request, "home.html", context)


@login_required
@require_POST
def restore(request: HttpRequest, project_id: int) -> HttpResponse:
    restore_project(get_object_or_404(deleted_projects_of(user_of(request)), pk=project_id))
    return redirect("dashboard", project_id)
