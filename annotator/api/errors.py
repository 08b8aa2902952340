"""Every failure has one shape: `{"error": {"code", "message", "fields"}}`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.errors import ConflictError
from classifier.errors import FiguraError, UnavailableError

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    406: "not_acceptable",
    409: "conflict",
    415: "unsupported_media_type",
    500: "fault",
    503: "unavailable",
}


@dataclass(frozen=True)
class Error:
    code: str
    message: str
    fields: dict[str, str]
    """What is wrong with each field at fault, if any."""


@dataclass(frozen=True)
class Failure:
    error: Error


def error_body(status: int, message: str, fields: dict[str, str] | None = None) -> dict[str, Any]:
    return asdict(Failure(Error(CODES.get(status, "invalid"), message, fields or {})))


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, FiguraError):
        status = (
            409
            if isinstance(error, ConflictError)
            else 503
            if isinstance(error, UnavailableError)
            else 400
        )
        return Response(error_body(status, str(error)), status)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, ValidationError):
        fields = dict(_by_field(error.detail))
        message = " ".join(
            f"{name}: {problem}" if name else problem for name, problem in fields.items()
        )
        response.data = error_body(400, message, fields)
    elif response is not None:
        response.data = error_body(response.status_code, str(response.data["detail"]))
    return response


def _by_field(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _by_field(inner, path if name == "non_field_errors" else (*path, str(name)))
    else:
        yield ".".join(path), " ".join(map(str, detail))
