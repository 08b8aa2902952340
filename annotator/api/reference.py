"""The schema and its browsable page. Neither holds any data, so neither needs an account."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.api.outline import routes_by_topic, shapes_in


class Schema(APIView):
    authentication_classes = []
    permission_classes = []
    # It does not describe itself.
    schema = None

    def get(self, request: Request) -> Response:
        # Imported late: no command and no other request has a use for these libraries.
        from annotator.api.schema import openapi

        return Response(openapi())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    from annotator.api.schema import REFUSALS, openapi

    document = openapi()
    context = {
        "info": document["info"],
        "topics": routes_by_topic(document).items(),
        "shapes": list(shapes_in(document)),
        "refusals": REFUSALS,
    }
    return render(request, "api.html", context)
