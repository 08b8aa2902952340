"""One-time links and API tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from annotator.errors import ConflictError
from annotator.models import ApiToken, Link, Member, Project
from annotator.team.access import may_reset_password
from annotator.team.members import admit, named_in_a_file
from classifier.errors import FiguraError
from classifier.translation import tr, translatable

LIFETIMES = {
    Link.Kind.SETUP: timedelta(days=1),
    Link.Kind.INVITATION: timedelta(days=7),
    Link.Kind.RESET: timedelta(days=1),
}
GONE = translatable("This link has been used or has expired. Ask for a new one.")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _new_link(kind: Link.Kind, **subject: Any) -> str:
    secret, now = secrets.token_urlsafe(24), timezone.now()
    Link.objects.filter(expires_at__lt=now).delete()
    Link.objects.create(
        kind=kind, digest=_digest(secret), expires_at=now + LIFETIMES[kind], **subject
    )
    return reverse("link", args=[secret])


def setup_link() -> str | None:
    """The path that creates the site's admin, while there is none."""
    Link.objects.filter(kind=Link.Kind.SETUP).delete()
    return None if has_site_admin() else _new_link(Link.Kind.SETUP)


def has_site_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def invitation_link(project: Project, role: str, by: User | None) -> str:
    return _new_link(Link.Kind.INVITATION, project=project, role=role, created_by=by)


def reset_link_for(member: Member, by: User) -> str:
    if member.user is None or not member.role:
        raise FiguraError(tr("{member} has no account in this project.", member=member))
    if not may_reset_password(by, member.user):
        raise PermissionDenied(
            tr(
                "{member} joined through a project that you don't run, or has worked in one. Ask"
                " the site's admin.",
                member=member,
            )
        )
    return reset_link(member.user, by)


def reset_link(user: User, by: User | None) -> str:
    Link.objects.filter(kind=Link.Kind.RESET, user=user).delete()
    return _new_link(Link.Kind.RESET, user=user, created_by=by)


def find_link(secret: str) -> Link | None:
    link = Link.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now()).first()
    if link is None or (link.project and link.project.deleted_at):
        return None
    if link.kind == Link.Kind.SETUP and has_site_admin():
        return None
    if link.user and link.created_by and not may_reset_password(link.created_by, link.user):
        return None
    return link


def redeem(link: Link, user: User) -> None:
    """Use it in the transaction that saves the user."""
    # Two browsers can hold the same link: only the one whose delete counts may go on.
    if not Link.objects.filter(pk=link.pk).delete()[0]:
        raise FiguraError(tr(GONE))
    if link.kind == Link.Kind.SETUP:
        user.is_superuser = True
        user.save(update_fields=["is_superuser"])
    elif link.kind == Link.Kind.RESET:
        # Whoever knew the old password may have made some.
        user.api_tokens.all().delete()
    elif link.project and not link.project.members.filter(user=user).exclude(role="").exists():
        if named_in_a_file(link.project, user.username):
            raise ConflictError(
                tr(
                    "An imported file in this project has decisions by “{name}”. If they are"
                    " yours, ask an admin to add you by that name. If not, join under another.",
                    name=user.username,
                )
            )
        admit(link.project, user, link.role)


def new_api_token(user: User, name: str) -> str:
    secret = f"figura_{secrets.token_urlsafe(30)}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def user_of_token(secret: str) -> User | None:
    return User.objects.filter(api_tokens__digest=_digest(secret), is_active=True).first()
