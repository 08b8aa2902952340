"""Migrations that rewrite rows, on cases that the recorded releases lack."""

from importlib import import_module

from django.apps import apps
from django.utils.translation import override

from annotator.models import Run


def test_a_run_described_in_words_keeps_them_and_gains_its_translation(metaphors):
    in_polish = {
        "As shipped": "Ustawienia domyślne",
        "Trained on 1,200 items": "Model douczony na 1\xa0200 przykładach",
        "Imported from {odd}.csv": "Imported from {odd}.csv",
    }
    for description in in_polish:
        Run.objects.create(project=metaphors.project, current=False, description=description)
    import_module("annotator.migrations.0011_run_wording").word_runs(apps, None)
    runs = Run.objects.order_by("id")
    assert [run.summary for run in runs] == list(in_polish)
    with override("pl"):
        assert [run.summary for run in runs] == list(in_polish.values())
