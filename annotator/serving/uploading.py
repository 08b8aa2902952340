"""Refusing an upload by its stated size, before any of it is written to the disk."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler

from annotator.team.access import may_create_projects
from classifier.translation import tr


class UploadTooBigError(RequestDataTooBig):
    """Its text is for the person who sent the request."""


class SizeLimit(FileUploadHandler):
    """Django reads a form before any view checks a role, so strangers get no more than a form."""

    def handle_raw_input(
        self,
        input_data: Any,
        META: Any,  # noqa: N803
        content_length: int,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if content_length > settings.FIGURA_UPLOAD_MB * 10**6:
            raise UploadTooBigError(
                tr(
                    "The upload is larger than {limit:,} MB. Split it, or add it on the server with"
                    " `figura import` or `figura corpus`.",
                    limit=settings.FIGURA_UPLOAD_MB,
                )
            )
        if content_length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            user = getattr(self.request, "user", None)
            if not (user and user.is_authenticated and may_create_projects(user)):
                raise UploadTooBigError(tr("Only an admin who is signed in can upload over 20 MB."))

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        """Django's own handlers keep the file."""
