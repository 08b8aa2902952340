from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse

from annotator.browsing.filters import Filters
from annotator.jobs.activity import activity
from annotator.ledger.counting import PEOPLE, read_counts
from annotator.models import Member, Role
from annotator.pages.base import project_page, show
from annotator.team.projects import guideline_for_reader


@project_page(Role.ANNOTATOR)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    """The queue or, with filters in the address, a selection. Its script fetches the items."""
    project, guideline = member.project, guideline_for_reader(member.project)
    filters = Filters.parse(project, request.GET)
    is_selection = bool(filters.chosen) or "selection" in request.GET
    config = {
        "api": reverse("api:project", args=[project.pk]),
        "page": reverse("dashboard", args=[project.pk]),
        "csrf": get_token(request),
        # Another data folder, served at the same address, must not be sent this one's decisions.
        "storage": f"figura:{project.created_at.timestamp()}:{member.pk}:",
        "task": project.task_name,
        "selection": filters.query_string if is_selection else None,
        "decided": read_counts(project, PEOPLE)[PEOPLE].get((member.pk,), 0),
        "suggestions": project.show_suggestions,
        "guideline": guideline.version,
    }
    section = "disputes" if filters.chosen == {"state": "disputed"} else "review"
    return show(
        request,
        member,
        "review",
        config=config,
        guideline=guideline,
        is_selection=is_selection,
        section=section,
        activity=activity(project),
    )
