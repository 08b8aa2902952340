from copy import copy
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy

from annotator.models import Member, Project, Role
from annotator.names import name_of
from annotator.pages.base import project_action, project_page, show, start_and_tell
from annotator.predicting.runs import method_names
from annotator.team import deleting, projects
from classifier.errors import FiguraError
from classifier.idioms.markers import markers_of
from classifier.tasks import IDIOMS
from classifier.translation import tr

LEADING_HERE = ("data", "team")
"""Pages that send an admin to change one setting, and get them back when it is saved."""


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    guideline = forms.CharField(
        label=gettext_lazy("Guideline"),
        widget=forms.Textarea({"rows": 14}),
        max_length=50_000,
        help_text=(
            gettext_lazy(
                "One key away during review. A change makes a new version, and each decision"
                " records its own."
            )
        ),
    )

    class Meta:
        model = Project
        fields = projects.SETTINGS
        labels = {
            "name": gettext_lazy("Name"),
            "people_per_item": gettext_lazy("People per item"),
            "queue_order": gettext_lazy("Queue order"),
            "show_suggestions": gettext_lazy("Show suggestions"),
            "overlap_percent": gettext_lazy("Share of items that get them all (%)"),
            "recheck_imported": gettext_lazy("Send imported gold for re-review"),
            "audit_percent": gettext_lazy("Audit sample (%)"),
        }
        help_texts = {
            "people_per_item": gettext_lazy("An item becomes gold when this many agree."),
            "overlap_percent": gettext_lazy("Below 100, the rest need one person."),
            "audit_percent": gettext_lazy(
                "Of each new import, up to 500 items in all. They are shown without a suggestion."
            ),
        }

    def __init__(self, data: Any, project: Project) -> None:
        # Validation writes to the instance, and only the service may change the real one.
        super().__init__(
            data, instance=copy(project), initial={"guideline": projects.guideline_of(project).text}
        )
        choices = [
            ("", tr("The best available")),
            *((name, name) for name in method_names(project)),
        ]
        self.fields["method"] = forms.ChoiceField(
            label=tr("Suggest with"), choices=choices, required=False
        )
        if project.task is IDIOMS:
            built_in = [marker.name for marker in markers_of(project.language)]
            self.fields["markers"] = forms.MultipleChoiceField(
                label=tr("Markers that mining looks for"),
                choices=[(name, name_of(name)) for name in built_in],
                initial=project.markers,
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
            self.fields["own_markers"] = forms.CharField(
                label=tr("Markers of your own"),
                help_text=tr("One on each line. A * stands for any ending, as in “osławion*”."),
                initial="\n".join(name for name in project.markers if name not in built_in),
                widget=forms.Textarea({"rows": 3}),
                max_length=2000,
                required=False,
            )


@project_page(Role.ADMIN, "GET", "POST")
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SettingsForm(request.POST or None, project)
    if form.is_valid():
        changes = dict(form.cleaned_data)
        guideline = changes.pop("guideline")
        if project.task is IDIOMS:
            changes["markers"] += filter(str.strip, changes.pop("own_markers").splitlines())
        try:
            job = projects.configure(copy(project), changes)
            projects.revise_guideline(project, guideline)
            if job:
                start_and_tell(request, job, is_quick=project.is_small)
            messages.success(request, tr("The settings are saved."))
            back = request.GET.get("back", "")
            return redirect(back if back in LEADING_HERE else "settings", project.pk)
        except FiguraError as error:
            form.add_error(None, str(error))
    return show(request, member, "settings", form=form, kept_days=deleting.KEPT_AFTER_DELETION.days)


@project_action(Role.ADMIN, "settings")
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    deleting.delete_project(member.project, request.POST.get("name", ""))
    return redirect("home")
