"""Jinja's environment: what templates can call. It is imported when the first one is needed."""

from collections.abc import Callable, MutableMapping
from functools import cache, lru_cache
from typing import Any

import jinja2
from django.conf import settings
from django.template import defaultfilters
from django.templatetags.static import static
from django.urls import get_script_prefix, reverse
from django.utils.html import json_script
from django.utils.timesince import timesince
from django.utils.translation import get_language, get_language_info, ngettext, pgettext
from jinja2.runtime import Context

from annotator.figures.charts import Chart
from annotator.figures.table import Estimate, Linked, spell
from annotator.language import gettext
from annotator.names import name_of
from annotator.pages import markup
from annotator.pages.navigation import navigation
from annotator.pages.scripts import script_catalogue
from classifier.text import spelled
from classifier.translation import number

DJANGOS_FILTERS = {
    "capfirst": defaultfilters.capfirst,
    "json_script": json_script,
    "linebreaks": defaultfilters.linebreaks_filter,
    "linebreaksbr": defaultfilters.linebreaksbr,
    "slugify": defaultfilters.slugify,
}
FILTERS = {"marked": markup.marked, "spelled": spelled}
FILTERS_IN_READERS_LANGUAGE: dict[str, Callable[..., str]] = {
    "chip": markup.chip,
    "date": markup.date,
    "duration": markup.duration,
    "figure": spell,
    "filesizeformat": defaultfilters.filesizeformat,
    "name": name_of,
    "number": number,
    "timesince": timesince,
    "truncatechars": defaultfilters.truncatechars,
}
TESTS = {
    "chart": lambda figure: isinstance(figure, Chart),
    "estimate": lambda cell: isinstance(cell, Estimate),
    "linked": lambda cell: isinstance(cell, Linked),
}


class Environment(jinja2.Environment):
    def __init__(self, **options: Any) -> None:
        options.update(autoescape=True, auto_reload=False, undefined=jinja2.StrictUndefined)
        # The optimiser only slows the start: these templates have no constant sums to work out.
        super().__init__(extensions=["jinja2.ext.i18n"], optimized=False, **options)
        self.filters.update(DJANGOS_FILTERS | FILTERS)
        for name, function in FILTERS_IN_READERS_LANGUAGE.items():
            self.filters[name] = _never_precomputed(function)
        self.tests.update(TESTS)
        # These give plain text, so `_(job.title)` is never read as markup or as a format.
        self.globals.update(_=gettext, gettext=gettext, ngettext=ngettext, pgettext=pgettext)
        self.globals.update(
            get_language=get_language,
            languages=[get_language_info(code) for code, _ in settings.LANGUAGES],
            navigation=navigation,
            querystring=_querystring,
            script_catalogue=script_catalogue,
            static=cache(static),
            url=_url,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each render copies these, which is slow with Jinja's own ChainMap."""
        return {**self.globals, **(d or {})}


def _never_precomputed(function: Callable[..., str]) -> Callable[..., str]:
    """Jinja would work out `"new"|chip` as it compiles, unless the filter asks for the context."""
    return jinja2.pass_context(lambda _, *arguments: function(*arguments))


def _url(name: str, *arguments: object) -> str:
    return _reversed(get_script_prefix(), name, arguments)


@lru_cache(maxsize=4096)
def _reversed(script_prefix: str, name: str, arguments: tuple[object, ...]) -> str:
    return reverse(name, args=arguments)


@jinja2.pass_context
def _querystring(context: Context, **changes: object) -> str:
    """The page's own query with these changes. None removes a name."""
    query = context["request"].GET.copy()
    for name, value in changes.items():
        query.setlist(name, [] if value is None else [value])
    return f"?{query.urlencode()}"
