"""Where Django's settings meet the templates."""

from typing import Any

from django.forms import renderers
from django.http import HttpRequest
from django.template.backends.utils import csrf_input
from django.template.loader import get_template
from django.utils.functional import SimpleLazyObject


class FormRenderer(renderers.Jinja2):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"

    def get_template(self, template_name: str) -> Any:
        # Django's widgets read names that may be undefined, so they keep its lenient environment.
        is_djangos = template_name.startswith("django/")
        return super().get_template(template_name) if is_djangos else get_template(template_name)


def page_context(request: HttpRequest) -> dict[str, object]:
    return {
        # The backend's own masks the token anew for each form, with 32 random draws.
        "csrf_input": SimpleLazyObject(lambda: csrf_input(request)),
        # An open page is asking for its parts that change.
        "is_live": "HTTP_X_LIVE" in request.META,
    }
