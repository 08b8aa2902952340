"""Who may do what: 404 for an outsider, 403 for a member without the right."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from annotator.database import LARGEST_ID, select_one
from annotator.models import Member, Project, Role
from annotator.names import name_of
from annotator.team.members import admit
from classifier.translation import tr


def member_for(user: User, project_id: int, role: Role = Role.ANNOTATOR) -> Member:
    """The site's admins are admins of every project."""
    project = select_one(Project, "id = %s AND deleted_at IS NULL", [min(project_id, LARGEST_ID)])
    if project is None:
        raise _no_such_project()
    member = select_one(Member, "project_id = %s AND user_id = %s", [project.pk, user.pk])
    if user.is_superuser and not (member and member.is_admin):
        member = admit(project, user, Role.ADMIN)
    if not member or not member.role:
        raise _no_such_project()
    member.project = project
    if not member.has(role):
        raise PermissionDenied(
            tr(
                "This needs the {needed} role, and yours is {role}.",
                needed=name_of(role),
                role=name_of(member.role),
            )
        )
    return member


def _no_such_project() -> Http404:
    return Http404(tr("There is no such project."))


def projects_of(user: User) -> QuerySet[Project]:
    projects = Project.objects.filter(deleted_at=None).order_by("name")
    return (
        projects
        if user.is_superuser
        else projects.filter(members__user=user, members__role__in=Role.values)
    )


def deleted_projects_of(user: User) -> QuerySet[Project]:
    projects = Project.objects.exclude(deleted_at=None).order_by("name")
    return (
        projects
        if user.is_superuser
        else projects.filter(members__user=user, members__role=Role.ADMIN)
    )


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role=Role.ADMIN).exists()


def may_reset_password(admin: User, user: User) -> bool:
    """Only if signing in as the user would show the admin nothing that they cannot already see.

    An admin can add any account to a project, so the user must have accepted an invitation. A
    project that has removed them counts too, since it may take them back.
    """
    if admin.is_superuser:
        return True
    run_by_admin = admin.memberships.filter(role=Role.ADMIN).values("project")
    theirs = user.memberships.all()
    return (
        not user.is_superuser
        and theirs.filter(added_by_name=False).exclude(role="").exists()
        and not theirs.exclude(project__in=run_by_admin).exists()
    )
