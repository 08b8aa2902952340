"""What every page of a project shares."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotator.jobs.running import start
from annotator.models import Job, Member, Role
from annotator.team.access import member_for
from classifier.errors import FiguraError
from classifier.translation import tr

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def project_page(role: Role, *methods: str) -> Callable[[View], View]:
    """The view gets the visitor's `Member` in place of the project's id."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            member = member_for(user_of(request), project_id, role)
            try:
                return view(request, member, **arguments)
            except FiguraError as error:
                context = {
                    "title": tr("That did not work"),
                    "message": str(error),
                    "member": member,
                }
                return render(request, "error.html", context, status=400)

        return never_cache(
            login_required(require_http_methods(list(methods or ("GET", "HEAD")))(checked))
        )

    return decorate


def project_action(
    role: Role, back_to: str
) -> Callable[[Callable[..., HttpResponseBase | None]], View]:
    """A form's target. It returns to a page, which tells how it went."""

    def decorate(action: Callable[..., HttpResponseBase | None]) -> View:
        @project_page(role, "POST")
        @wraps(action)
        def view(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
            try:
                if response := action(request, member, **arguments):
                    return response
            except FiguraError as error:
                messages.error(request, str(error))
            return redirect(back_to, member.project_id)

        return view

    return decorate


def show(request: HttpRequest, member: Member, page: str, /, **context: Any) -> HttpResponse:
    return render(
        request,
        f"{page}.html",
        {"member": member, "project": member.project, "section": page, **context},
    )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise FiguraError(
            f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
        )
    return form.cleaned_data


def start_and_tell(request: HttpRequest, job: Job, *, is_quick: bool = False) -> Job:
    job = start(job, is_quick=is_quick)
    if job.state == Job.State.FAILED:
        raise FiguraError(job.message)
    if job.message:
        messages.success(request, job.message)
    return job
