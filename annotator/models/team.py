from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotator.models.projects import Project


class Role(models.TextChoices):
    """Each role may do all that the one before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


_RANKS = {role: rank for rank, role in enumerate(Role.values)}


class Member(models.Model):
    """A person in a project. With no role, they were removed or only named in a file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members", db_index=False)
    name = models.CharField(max_length=150)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    # Put here by an admin, with no invitation accepted, which gives no say over their password.
    added_by_name = models.BooleanField(default=False)
    # How far along the queue they are, so that finding the next item never rescans their past.
    queue_place = models.BigIntegerField(default=0)
    # How many items they were given, which paces the audit sample.
    served = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="member_name"),
            models.UniqueConstraint(fields=["project", "user"], name="member_user"),
        ]

    def __str__(self) -> str:
        return self.name

    def has(self, role: Role) -> bool:
        return bool(self.role) and _RANKS[self.role] >= _RANKS[role]

    @property
    def is_reviewer(self) -> bool:
        return self.has(Role.REVIEWER)

    @property
    def is_admin(self) -> bool:
        return self.has(Role.ADMIN)


class Link(models.Model):
    """A link that works once: it makes the first admin, admits a member or resets a password."""

    class Kind(models.TextChoices):
        SETUP = "setup"
        INVITATION = "invitation"
        RESET = "reset"

    kind = models.CharField(max_length=10, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="links")
    role = models.CharField(max_length=10, choices=Role, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="setup")
                | Q(kind="invitation", project__isnull=False)
                | Q(kind="reset", user__isnull=False),
                name="link_has_its_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} link"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
