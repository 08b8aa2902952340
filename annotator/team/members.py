"""Admitting people to a project, changing their role and removing them."""

from django.contrib.auth.models import User

from annotator.ledger.changing import writing
from annotator.models import Member, Project, Role
from annotator.reviewing.queue import release_claims
from classifier.errors import FiguraError
from classifier.translation import tr


def admit(project: Project, user: User, role: str, *, by_name: bool = False) -> Member:
    """Someone who was named in an imported file, or removed, finds their decisions again."""
    with writing(project):
        member, _ = project.members.update_or_create(
            name=user.username, defaults={"user": user, "role": role, "added_by_name": by_name}
        )
    return member


def admit_by_name(project: Project, username: str, role: str) -> Member:
    user = User.objects.filter(username__iexact=username.strip()).first()
    if user is None:
        raise FiguraError(
            tr(
                "Nobody has the account “{username}”. Send them an invitation link instead.",
                username=username,
            )
        )
    if project.members.filter(user=user).exclude(role="").exists():
        raise FiguraError(tr("{username} is already a member.", username=user.username))
    return admit(project, user, role, by_name=True)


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
