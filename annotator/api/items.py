"""Browsing, correcting and labelling in bulk."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import LARGEST_NUMBER, Cursor, Input, ProjectView
from annotator.api.filters import FilterQuery
from annotator.api.operations import Operation
from annotator.browsing import bulk
from annotator.browsing.filters import Filters
from annotator.browsing.listing import Listed, Story, page_of, story_of
from annotator.models import Bulk, Role
from annotator.reviewing.corrections import correct_text


class Items(ProjectView):
    role = Role.REVIEWER

    @Operation("Search and filter the items", query=(FilterQuery,), reply=Listed, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        cursor, query = self.query(Cursor), request.query_params.copy()
        for name in cursor:
            query.pop(name, None)
        filters = Filters.parse_exactly(self.project, query.urlencode())
        page = page_of(filters, cursor["after"], cursor["limit"])
        return self.page_reply(page.results, page.next_after)


class Correction(Input):
    text = serializers.CharField()
    version = serializers.IntegerField(
        min_value=1, max_value=LARGEST_NUMBER, help_text="The version that you corrected."
    )


class OneItem(ProjectView):
    role = Role.REVIEWER

    @Operation("Read an item with its evidence and history", reply=Story)
    def get(self, request: Request, project_id: int, number: int) -> Response:
        return Response(story_of(self.project, number))

    @Operation("Correct an item's text", Correction, reply=Story)
    def patch(self, request: Request, project_id: int, number: int) -> Response:
        correct_text(self.member, number, **self.body(Correction))
        return Response(story_of(self.project, number))


class BulkFields(serializers.ModelSerializer[Bulk]):
    class Meta:
        model = Bulk
        fields = ["id", "label", "count", "undone", "created_at"]


class NewBulk(Input):
    label = serializers.CharField()  # type: ignore[assignment]
    filters = serializers.CharField(allow_blank=True, help_text="A query string, as `items` takes.")


class Bulks(ProjectView):
    role = Role.REVIEWER

    @Operation("List your bulk actions, newest first", reply=BulkFields, is_paged=True)
    def get(self, request: Request, project_id: int) -> Response:
        return self.page(self.member.bulks.all(), BulkFields, newest_first=True)

    @Operation("Give one label to a whole selection", NewBulk, is_job=True)
    def post(self, request: Request, project_id: int) -> Response:
        new = self.body(NewBulk)
        filters = Filters.parse_exactly(self.project, new["filters"])
        return self.started(
            bulk.start_bulk(self.member, filters, new["label"]), is_quick=filters.is_small
        )


class OneBulk(ProjectView):
    role = Role.REVIEWER

    @Operation("Undo a bulk action", is_job=True)
    def delete(self, request: Request, project_id: int, pk: int) -> Response:
        action = get_object_or_404(self.member.bulks, pk=pk)
        return self.started(bulk.start_bulk_undo(action), is_quick=action.is_small)
