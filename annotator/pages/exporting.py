from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotator.browsing.filters import Filters
from annotator.exporting import exports
from annotator.exporting.downloads import download_of
from annotator.jobs.activity import activity
from annotator.models import Member, Role
from annotator.pages.base import project_action, project_page, show, start_and_tell


@project_page(Role.ADMIN)
def export(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    return show(
        request,
        member,
        "export",
        filters=Filters.parse(project, request.GET),
        formats=exports.formats_of(project),
        exports=project.exports.order_by("-id")[:50],
        activity=activity(project, ended=3, kinds=["export"]),
    )


@project_action(Role.ADMIN, "export")
def start_export(request: HttpRequest, member: Member) -> None:
    given = request.POST
    pseudonyms = {"yes": True, "no": False}.get(given.get("pseudonyms", ""))
    options = exports.ExportOptions(
        given.get("format", ""), given.get("filters", ""), "gold_only" in given, pseudonyms
    )
    start_and_tell(
        request,
        exports.start_export(member.project, options),
        is_quick=exports.is_quick(member.project, options),
    )


@project_page(Role.ADMIN)
def download(request: HttpRequest, member: Member, pk: int) -> FileResponse:
    return download_of(get_object_or_404(member.project.exports, pk=pk))


@project_action(Role.ADMIN, "export")
def delete_export(request: HttpRequest, member: Member, pk: int) -> None:
    exports.delete_export(get_object_or_404(member.project.exports, pk=pk))
