"""The translations that a page hands to its scripts."""

from functools import cache
from itertools import chain
from pathlib import Path

from django.utils import translation
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from annotator import locale
from annotator.names import NAMES, name_of


@cache
def script_catalogue(language: str) -> dict[str, object]:
    """Empty in English, which the scripts already speak."""
    view = JavaScriptCatalog()
    view.translation = DjangoTranslation(language, "djangojs", [str(Path(locale.__file__).parent)])
    with translation.override(language):
        names = {name: name_of(name) for name in chain(*NAMES.values()) if name_of(name) != name}
    return {"messages": view.get_catalog(), "names": names}
