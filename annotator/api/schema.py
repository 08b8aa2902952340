"""The OpenAPI schema, built from each handler's `Operation`. Imported only when it is asked for."""

from functools import cache
from importlib.metadata import version
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent, is_serializer
from drf_spectacular.utils import OpenApiResponse

from annotator.api.authentication import TokenAuthentication
from annotator.api.base import Cursor, ProjectView, Waiting
from annotator.api.errors import Failure
from annotator.api.operations import Operation
from annotator.api.shapes import json_schema
from annotator.jobs.activity import JobStatus

REFUSALS = {
    400: "The request cannot be carried out. The message says why.",
    401: "There is no token, or it is not valid.",
    403: "Your role does not allow it.",
    404: "There is no such thing, or you are not in the project.",
    409: "The request rests on a state that has since changed.",
    415: "The body is not of a type that this route reads.",
    503: "The database, the disk or a model is not available.",
}
_VERBS = {"GET": "get", "POST": "post", "PUT": "replace", "PATCH": "change", "DELETE": "delete"}


@cache
def openapi() -> dict[str, Any]:
    schema: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    schema["info"]["version"] = version("figura")
    return schema


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Made on your account page."}


class OperationSchema(AutoSchema):
    @property
    def operation(self) -> Operation:
        handler = getattr(self.view, self.method.lower())
        return getattr(handler, "operation", None) or Operation("", reply=Any)

    def get_operation_id(self) -> str:
        return _VERBS[self.method] + type(self.view).__name__

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_summary(self) -> str:
        return self.operation.summary

    def get_description(self) -> str:  # type: ignore[override]
        if not isinstance(self.view, ProjectView):
            return ""
        return f"Needs the {self.view.role_for(self.method)} role."

    def get_override_parameters(self) -> list[Any]:
        declared = self.operation
        return [*declared.query, *[Cursor] * declared.is_paged, *[Waiting] * declared.is_job]

    def get_request_serializer(self) -> Any:
        return self.operation.body

    def get_response_serializers(self) -> Any:
        failure = self._schema_of(Failure)
        refusals = {
            status: OpenApiResponse(failure, meaning)
            for status, meaning in REFUSALS.items()
            if status != 415 or self.operation.body
        }
        return self._successes() | refusals

    def _successes(self) -> dict[Any, OpenApiResponse]:
        declared = self.operation
        if declared.is_job:
            job = self._schema_of(JobStatus)
            return {
                200: OpenApiResponse(job, "The job is done."),
                202: OpenApiResponse(job, "The job goes on. Ask `jobs/{id}` until it ends."),
            }
        if declared.reply is None:
            return {204: OpenApiResponse(None, "Done.")}
        if declared.reply is bytes:
            file = {"type": "string", "format": "binary"}
            return {(200, "*/*"): OpenApiResponse(file, "The file.")}
        schema = self._schema_of(declared.reply)
        return {
            declared.status: OpenApiResponse(
                _page(schema) if declared.is_paged else schema, "Done."
            )
        }

    def _schema_of(self, shape: Any) -> dict[str, Any]:
        if is_serializer(shape):
            return dict(self.resolve_serializer(shape, "response").ref)
        schema, named = json_schema(shape)
        for name, definition in named.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, definition, name)
            self.registry.register_on_missing(component)
            if self.registry[component].schema != definition:
                raise TypeError(f"Two different replies are called {name}. Rename one.")
        return schema

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        # `Input` refuses fields that it does not know.
        schema = super()._map_basic_serializer(serializer, direction)
        return {**schema, "additionalProperties": False}


def _page(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "required": ["results", "next"],
        "properties": {
            "results": {"type": "array", "items": row},
            "next": {"type": ["string", "null"], "description": "The next page's address."},
        },
    }
