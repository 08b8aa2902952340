from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.jobs.activity import JobStatus
from annotator.jobs.running import run_here, start
from annotator.models import Job, Member, Project, Role
from annotator.team.access import member_for
from classifier.errors import FiguraError


class Input(serializers.Serializer[Any]):
    """A request's body or query. A mistyped field is an error rather than a silent default."""

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if unknown := sorted(set(data) - set(self.fields)):
            raise serializers.ValidationError(
                {name: ["There is no such field."] for name in unknown}
            )
        return values


class View(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, serializer: type[serializers.Serializer[Any]], **options: Any) -> dict[str, Any]:
        return _validated(serializer(data=self.request.data, **options))

    def query(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        given, known = self.request.query_params.dict(), serializer().get_fields()
        return _validated(serializer(data={name: given[name] for name in known if name in given}))


class ProjectView(View):
    """Checks the caller's role before anything else. Unless a view says otherwise, admins only."""

    role = Role.ADMIN
    role_to_read: Role | None = None
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = (
            self.role_to_read
            if self.role_to_read and request.method in ("GET", "HEAD")
            else self.role
        )
        self.member = member_for(self.user, kwargs["project_id"], role)
        self.project = self.member.project

    def started(self, job: Job, *, is_quick: bool = False) -> Response:
        """200 with a job that is done, or 202 with one to poll. `?wait=true` always waits."""
        job = (
            run_here(job)
            if self.request.query_params.get("wait") == "true"
            else start(job, is_quick=is_quick)
        )
        if job.state == Job.State.FAILED:
            raise FiguraError(job.message)
        return Response(JobStatus.of(job), 202 if job.is_active else 200)


def _validated(serializer: serializers.Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
