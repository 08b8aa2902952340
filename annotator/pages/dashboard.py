from zlib import crc32

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import get_language, override

from annotator.figures.accuracy import SAMPLES
from annotator.figures.charts import Chart
from annotator.figures.dashboard import TABS, dashboard_for
from annotator.figures.table import Table
from annotator.jobs.activity import activity
from annotator.models import Member, Role
from annotator.pages.base import project_page, show
from classifier.translation import tr


@project_page(Role.ANNOTATOR)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    work = activity(member.project)
    # An open page asks every second, sending the stamp of what it shows.
    stamp = f"{member.project.revision}-{crc32(repr(work).encode())}"
    if request.headers.get("X-Live") == stamp:
        return HttpResponse(status=204)
    board = dashboard_for(member, request.GET.dict())
    return show(
        request,
        member,
        "dashboard",
        board=board,
        report=board.report,
        activity=work,
        stamp=stamp,
        tabs=TABS,
        samples=SAMPLES,
    )


@project_page(Role.ANNOTATOR)
def download_figure(request: HttpRequest, member: Member, key: str, suffix: str) -> HttpResponse:
    # A CSV file is data, so like an export it is the same in every language.
    with override("en" if suffix == "csv" else get_language()):
        return _figure_file(
            dashboard_for(member, request.GET.dict(), whole=True).find(key), key, suffix
        )


def _figure_file(figure: Table | Chart | None, key: str, suffix: str) -> HttpResponse:
    match figure, suffix:
        case Chart() as chart, "svg":
            content, media_type = chart.svg(is_alone=True), "image/svg+xml"
        case Table() as table, "csv":
            # Excel needs the byte-order mark to read UTF-8.
            content, media_type = "\ufeff" + table.as_csv(), "text/csv"
        case Table() as table, "tex":
            content, media_type = table.as_latex(), "application/x-tex"
        case _:
            raise Http404(tr("The dashboard has no such table or chart."))
    disposition = content_disposition_header(True, f"{slugify(key)}.{suffix}")
    return HttpResponse(
        content, f"{media_type}; charset=utf-8", headers={"Content-Disposition": disposition}
    )
