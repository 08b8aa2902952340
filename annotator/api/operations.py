"""What each handler takes and gives. Only `annotator.api.schema` reads it, on request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from rest_framework.serializers import Serializer

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operation:
    """A decorator that leaves the handler as it is, so a request pays nothing for it."""

    summary: str
    body: type[Serializer[Any]] | None = None
    query: tuple[type[Serializer[Any]], ...] = ()
    reply: Any = None
    """A serializer, a dataclass or any type made of them. `bytes` is a file, None is 204."""
    status: int = 200
    is_paged: bool = False
    """The reply is a page of `reply`s, as `View.page` makes."""
    is_job: bool = False
    """The reply is a job, as `ProjectView.started` makes."""

    def __call__(self, handler: Handler) -> Handler:
        handler.__dict__["operation"] = self
        return handler
