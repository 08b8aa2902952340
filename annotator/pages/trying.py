from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy

from annotator.jobs.activity import activity
from annotator.jobs.running import start
from annotator.models import Member, Role
from annotator.pages.base import cleaned, project_page, show
from annotator.reviewing.trying import start_trying, verdicts_of
from classifier.errors import FiguraError

EXAMPLES = {
    ("metaphors", "en"): "The old harbour swallowed the last of the light.",
    ("idioms", "pl"): "Urzędniczka odesłała nas z przysłowiowym kwitkiem.",
    ("idioms", "en"): "The audit was a pain in the proverbial neck.",
}


class SentenceForm(forms.Form):
    text = forms.CharField(label=gettext_lazy("Sentence"), max_length=1000)


class Asked(forms.Form):
    job = forms.IntegerField(min_value=1, required=False)


@project_page(Role.REVIEWER, "GET", "POST")
def try_sentence(request: HttpRequest, member: Member) -> HttpResponse:
    """The web process loads no model, so a worker answers and the page waits for it."""
    project = member.project
    job = project.jobs.filter(kind="try", pk=cleaned(Asked(request.GET))["job"] or 0).first()
    text = job.arguments["text"] if job else EXAMPLES.get((project.task_name, project.language))
    form = SentenceForm(request.POST or None, initial={"text": text})
    if form.is_valid():
        try:
            job = start(start_trying(project, form.cleaned_data["text"]))
            return redirect(f"{reverse('try', args=[project.pk])}?job={job.pk}")
        except FiguraError as error:
            form.add_error("text", str(error))
    verdicts = verdicts_of(job) if job else []
    return show(
        request, member, "try", form=form, job=job, verdicts=verdicts, activity=activity(project)
    )
