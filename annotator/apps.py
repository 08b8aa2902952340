from django.apps import AppConfig
from django.utils.translation import ngettext

from annotator.language import gettext, keep_language_in_thread
from classifier.translation import translate_with


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        keep_language_in_thread()
        translate_with(gettext, ngettext)
