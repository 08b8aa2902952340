from django.apps import AppConfig
from django.utils.translation import gettext, ngettext

from classifier.translation import translate_with


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        translate_with(gettext, ngettext)
