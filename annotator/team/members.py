"""Admitting people to a project, changing their role and removing them."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import IntegrityError

from annotator.errors import ConflictError
from annotator.ledger.changing import writing
from annotator.models import Member, Project, Role
from annotator.reviewing.queue import release_claims
from classifier.errors import FiguraError
from classifier.translation import tr, tr_count


@dataclass(frozen=True)
class Admission:
    id: int
    name: str
    role: str
    taken_over: int
    """On how many items an imported file's decisions under this name have become theirs."""
    is_new_account: bool
    """It was made for someone named in a file, and needs a link that resets its password."""

    @property
    def message(self) -> str:
        told = [tr("{person} has joined.", person=self.name)]
        if self.taken_over:
            told.append(
                tr_count(
                    "They take over the imported decisions under that name, on {count:,} item.",
                    "They take over the imported decisions under that name, on {count:,} items.",
                    self.taken_over,
                )
            )
        if self.is_new_account:
            told.append(tr("Their account is new: choose “Reset password” and send them the link."))
        return " ".join(told)


def admit(project: Project, user: User, role: str, *, by_name: bool = False) -> Member:
    """Someone who was named in an imported file, or removed, finds their decisions again."""
    with writing(project):
        member, _ = project.members.update_or_create(
            name=user.username, defaults={"user": user, "role": role, "added_by_name": by_name}
        )
    return member


def named_in_a_file(project: Project, name: str) -> Member | None:
    """The person whose decisions an account of this name would take over."""
    return project.members.filter(name=name, user=None).first()


def admit_by_name(project: Project, username: str, role: str) -> Admission:
    """The one way to take over an imported person's decisions, since only an admin can mean it."""
    username = username.strip()
    with writing(project):
        user = User.objects.filter(username__iexact=username).first()
        is_new_account = user is None
        user = user or _account_for(project, username)
        if project.members.filter(user=user).exclude(role="").exists():
            raise FiguraError(tr("{username} is already a member.", username=user.username))
        imported = named_in_a_file(project, user.username)
        taken_over = imported.decisions.values("item").distinct().count() if imported else 0
        member = admit(project, user, role, by_name=not is_new_account)
    return Admission(member.pk, member.name, role, taken_over, is_new_account)


def _account_for(project: Project, name: str) -> User:
    """No invitation would let them choose the name. A reset link gives them a password."""
    if not named_in_a_file(project, name) or name != User.normalize_username(name):
        raise FiguraError(
            tr(
                "Nobody has the account “{username}”. Send them an invitation link instead.",
                username=name,
            )
        )
    return User.objects.create_user(name)


def set_role(member: Member, role: str) -> None:
    """With no role, the member is removed. Their decisions stay."""
    project = member.project
    if member.user is None:
        raise FiguraError(
            tr("{member} is only named in an imported file, and has no account.", member=member)
        )
    if member.user.is_superuser and role != Role.ADMIN:
        raise FiguraError(
            tr("{member} runs this site, and so is an admin of every project.", member=member)
        )
    with writing(project):
        other_admins = project.members.filter(role=Role.ADMIN).exclude(pk=member.pk)
        if role != Role.ADMIN and member.is_admin and not other_admins.exists():
            raise FiguraError(tr("A project needs an admin. Make someone else one first."))
        member.role = role
        member.save(update_fields=["role"])
        if role != Role.ADMIN:
            project.links.filter(created_by=member.user).delete()
        if not role:
            release_claims(member)


def save_account(user: User) -> None:
    try:
        user.save()
    except IntegrityError as error:
        # The name was taken after its form was checked, as when that is sent twice.
        raise ConflictError(user.unique_error_message(User, ["username"]).messages[0]) from error
