"""Signing in, one-time links and one's own account."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotator.database import write_transaction
from annotator.errors import ConflictError
from annotator.models import Link, Role
from annotator.pages.base import user_of
from annotator.team import links
from annotator.team.members import save_account
from classifier.errors import FiguraError
from classifier.translation import tr

PASSWORD_HELP = gettext_lazy("Eight or more characters, and not a common password.")
LOCKED_OUT = gettext_lazy(
    "There have been too many wrong passwords for this account. Try again in five minutes, or ask"
    " your project’s admin for a link."
)


class SignIn(views.LoginView):
    template_name = "sign_in.html"
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, has_admin=links.has_site_admin())

    def form_invalid(self, form: Any) -> HttpResponse:
        if not getattr(self.request, "axes_locked_out", False):
            return super().form_invalid(form)
        form.errors.clear()
        form.add_error(None, LOCKED_OUT)
        return self.render_to_response(self.get_context_data(form=form), status=429)


def _briefly_explained(form: Any) -> Any:
    for name, field in form.fields.items():
        field.help_text = PASSWORD_HELP if name.endswith("password1") else ""
    return form


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(secret)
    if link is None:
        raise Http404(tr(links.GONE))
    data = request.POST if request.method == "POST" else None
    is_joining = link.kind == Link.Kind.INVITATION and request.user.is_authenticated
    form = _briefly_explained(
        forms.Form(data)
        if is_joining
        else SetPasswordForm(link.user, data)
        if link.user
        else UserCreationForm(data)
    )
    context = {"link": link, "form": form, "is_joining": is_joining}
    if not form.is_valid():
        return render(request, "link.html", context)
    # Hashing the password is slow by design, so it comes before the lock.
    user = user_of(request) if is_joining else form.save(commit=False)
    try:
        with write_transaction():
            if not is_joining:
                save_account(user)
            links.redeem(link, user)
    except ConflictError as error:
        form.add_error(None, str(error))
        return render(request, "link.html", context)
    except FiguraError as error:
        raise Http404(str(error)) from error
    login(request, user, backend="annotator.team.sessions.AccountBackend")
    if not link.project_id:
        return redirect("home")
    # Opening the queue reserves items, which only an annotator is sure to want.
    return redirect("review" if link.role == Role.ANNOTATOR else "dashboard", link.project_id)


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), None
    form = _briefly_explained(
        PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    )
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, tr("Your password is changed."))
        return redirect("account")
    if name := request.POST.get("token_name", "").replace("\0", "").strip():
        secret = links.new_api_token(user, name[:100])
    return render(
        request,
        "account.html",
        {"form": form, "tokens": user.api_tokens.order_by("id"), "secret": secret},
    )


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(user_of(request).api_tokens, pk=pk).delete()
    return redirect("account")
