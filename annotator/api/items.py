"""Browsing, correcting and labelling in bulk."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotator.api.base import Input, ProjectView
from annotator.browsing.filters import Filters
from annotator.browsing.listing import MOST_COUNTED, PAGE, page_of, story_of
from annotator.models import Bulk, Role
from annotator.reviewing import bulk
from annotator.reviewing.corrections import correct_text


class Cursor(Input):
    after = serializers.IntegerField(min_value=0, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=MOST_COUNTED, default=PAGE)


class Items(ProjectView):
    role = Role.REVIEWER

    def get(self, request: Request, project_id: int) -> Response:
        cursor = self.query(Cursor)
        page = page_of(
            Filters.parse(self.project, request.query_params), cursor["after"], cursor["limit"]
        )
        following = page.next_after and replace_query_param(
            request.build_absolute_uri(), "after", page.next_after
        )
        return Response({"results": page.results, "next": following})


class Correction(Input):
    text = serializers.CharField()
    version = serializers.IntegerField(min_value=1)


class OneItem(ProjectView):
    role = Role.REVIEWER

    def get(self, request: Request, project_id: int, number: int) -> Response:
        return Response(story_of(self.project, number))

    def patch(self, request: Request, project_id: int, number: int) -> Response:
        correct_text(self.member, number, **self.body(Correction))
        return Response(story_of(self.project, number))


class BulkFields(serializers.ModelSerializer[Bulk]):
    class Meta:
        model = Bulk
        fields = ["id", "label", "count", "undone", "created_at"]


class NewBulk(Input):
    label = serializers.CharField()  # type: ignore[assignment]
    filters = serializers.CharField(allow_blank=True)


class Bulks(ProjectView):
    role = Role.REVIEWER

    def get(self, request: Request, project_id: int) -> Response:
        return Response(
            {"results": BulkFields(self.member.bulks.order_by("-id")[:100], many=True).data}
        )

    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewBulk)
        filters = Filters.parse_exactly(self.project, new["filters"])
        return self.started(
            bulk.start_bulk(self.member, filters, new["label"]), is_quick=filters.is_small
        )


class OneBulk(ProjectView):
    role = Role.REVIEWER

    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        action = get_object_or_404(self.member.bulks, pk=pk)
        return self.started(bulk.start_bulk_undo(action), is_quick=action.is_small)
