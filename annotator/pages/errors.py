"""Error pages, which answer the API in its own shape."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotator.api.errors import error_body
from annotator.jobs.running import is_disk_full
from annotator.serving.uploading import UploadTooBigError
from classifier.translation import tr


def _refusal(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(status, message), status=status)
    # Rendered without the request, whose user would need the database.
    return HttpResponse(
        render_to_string("error.html", {"title": title, "message": message}), status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = tr("Figura could not read this request.")
    if isinstance(exception, DisallowedHost):
        message = tr(
            "Figura does not answer to this address. Add its host name to FIGURA_HOSTS, or set"
            " FIGURA_URL."
        )
    elif isinstance(exception, UploadTooBigError):
        message = str(exception)
    elif isinstance(exception, RequestDataTooBig):
        message = tr("The request is larger than 20 MB. Send large text as a file.")
    return _refusal(request, 400, tr("Bad request"), message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refusal(request, 403, tr("Not for your role"), str(exception))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _refusal(
        request, 403, tr("The form has expired"), tr("Go back, reload the page and try again.")
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = exception.args[0] if exception.args else None
    # Django's own reason names a model, and is never translated.
    is_ours = isinstance(reason, str) and not reason.endswith("matches the given query.")
    return _refusal(
        request,
        404,
        tr("Not found"),
        str(reason) if is_ours else tr("There is nothing at this address."),
    )


def fault(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if error and is_disk_full(error):
        return _refusal(
            request,
            503,
            tr("The disk is full"),
            tr("The server's disk is full. Free some space, then try again."),
        )
    if isinstance(error, OperationalError | InterfaceError):
        return _refusal(
            request,
            503,
            tr("No database"),
            tr("The database is not answering. Try again in a moment."),
        )
    return _refusal(
        request,
        500,
        tr("Something went wrong"),
        tr("This is a fault in Figura. The server's log has the details."),
    )
