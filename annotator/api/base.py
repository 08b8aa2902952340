from collections.abc import Collection
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, QueryDict
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from annotator.api.parsing import mistyped
from annotator.browsing.listing import MOST_COUNTED, PAGE
from annotator.database import LARGEST_ID
from annotator.jobs.activity import JobStatus
from annotator.jobs.running import run_here, start
from annotator.models import Job, Member, Project, Role
from annotator.team.access import member_for
from classifier.errors import FiguraError

# The most that the database's other columns hold.
LARGEST_NUMBER = 2**31 - 1


class Input(serializers.Serializer[Any]):
    """A request's body or query. A mistyped field is an error rather than a silent default."""

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        refused = {
            name: ["This cannot be changed." if name in self.fields else "There is no such field."]
            for name in data
            if name not in self.fields or self.fields[name].read_only
        }
        if refused:
            raise serializers.ValidationError(refused)
        return values


class Cursor(Input):
    after = serializers.IntegerField(
        min_value=0, max_value=LARGEST_ID, default=0, help_text="Where the last page ended."
    )
    limit = serializers.IntegerField(min_value=1, max_value=MOST_COUNTED, default=PAGE)


class Waiting(Input):
    wait = serializers.BooleanField(default=False, help_text="Reply only when the job has ended.")


class View(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if any(isinstance(part, int) and part > LARGEST_ID for part in kwargs.values()):
            raise Http404("There is nothing with this id.")

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, serializer: type[serializers.Serializer[Any]], **options: Any) -> dict[str, Any]:
        given = serializer(data=self.request.data, **options)
        is_json = not isinstance(self.request.data, QueryDict)
        if is_json and (problems := dict(mistyped(given, self.request.data))):
            raise serializers.ValidationError(problems)
        return _validated(given)

    def query(self, serializer: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        given, known = self.request.query_params.dict(), serializer().get_fields()
        return _validated(serializer(data={name: given[name] for name in known if name in given}))

    def page(
        self,
        rows: QuerySet[Any],
        show: type[serializers.Serializer[Any]],
        *,
        newest_first: bool = False,
    ) -> Response:
        """The rows that follow the cursor. Unlike an offset, an id holds as rows come and go."""
        cursor = self.query(Cursor)
        after, limit = cursor["after"], cursor["limit"]
        if after:
            rows = rows.filter(pk__lt=after) if newest_first else rows.filter(pk__gt=after)
        found = list(rows.order_by("-pk" if newest_first else "pk")[: limit + 1])
        last = found[limit - 1].pk if len(found) > limit else None
        return self.page_reply(show(found[:limit], many=True).data, last)

    def page_reply(self, results: Collection[Any], after: int | None) -> Response:
        following = after and replace_query_param(self.request.build_absolute_uri(), "after", after)
        return Response({"results": results, "next": following})


class ProjectView(View):
    """Checks the caller's role before anything else. Unless a view says otherwise, admins only."""

    role = Role.ADMIN
    role_to_read: Role | None = None
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.member = member_for(self.user, kwargs["project_id"], self.role_for(request.method))
        self.project = self.member.project
        # Read now, so that a mistyped value is refused before any job is added.
        self.waits = "wait" in request.query_params and self.query(Waiting)["wait"]

    def role_for(self, method: str | None) -> Role:
        return self.role_to_read if self.role_to_read and method in ("GET", "HEAD") else self.role

    def started(self, job: Job, *, is_quick: bool = False, loads_model: bool = False) -> Response:
        """200 with a job that is done, or 202 with one to poll. `?wait=true` always waits."""
        if self.waits:
            job = run_here(job, prefers_worker=loads_model and not is_quick)
        else:
            job = start(job, is_quick=is_quick)
        if job.state == Job.State.FAILED:
            raise FiguraError(job.message)
        return Response(JobStatus.of(job), 202 if job.is_active else 200)


def _validated(serializer: serializers.Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
