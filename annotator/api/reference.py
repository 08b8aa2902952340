"""The schema and its browsable page. Neither holds any data, so neither needs an account."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotator.serialising import to_json


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    # Imported late: no command and no other request has a use for these libraries.
    from annotator.api.schema import openapi

    return HttpResponse(to_json(openapi(), indent=True), content_type="application/json")


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api.html")
