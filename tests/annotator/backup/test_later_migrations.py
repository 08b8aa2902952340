"""On the tests' own database, which is PostgreSQL if FIGURA_TEST_DATABASE_URL is set."""

import shutil
from importlib.resources import files

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import override_settings

from annotator import database
from annotator.backup.restoring import restore
from annotator.backup.saving import back_up
from tests.annotator.cast import sentences

MIGRATION = """
from django.db import migrations, models

def add_people(apps, editor):
    for project in apps.get_model("annotator", "Project").objects.all():
        project.members.create(name="later")

class Migration(migrations.Migration):
    dependencies = [{after!r}]
    operations = [{operation}]
"""
LATER = {
    "9001_rows": "migrations.RunPython(add_people)",
    "9002_column": "migrations.AddField('member', 'mood', models.IntegerField(default=7))",
    "9003_index": "migrations.AddIndex('member', models.Index('mood', name='member_mood'))",
}


def test_a_backup_restores_through_later_migrations_of_rows_and_tables(
    metaphors, tmp_path, monkeypatch
):
    metaphors.ada.upload(sentences(2))
    back_up(saved := tmp_path / "site.zip")
    folder = shutil.copytree(files("annotator.migrations"), tmp_path / "later_migrations")
    (after,) = MigrationLoader(None).graph.leaf_nodes("annotator")
    for name, operation in LATER.items():
        (folder / f"{name}.py").write_text(MIGRATION.format(after=after, operation=operation))
        after = "annotator", name
    monkeypatch.syspath_prepend(tmp_path)
    try:
        with override_settings(MIGRATION_MODULES={"annotator": folder.name}):
            restore(saved, overwrite=True)
        assert database.select("SELECT mood FROM annotator_member WHERE name = 'later'") == [(7,)]
        with connection.cursor() as cursor:
            kept = connection.introspection.get_constraints(cursor, "annotator_member")
        assert "member_mood" in kept
        metaphors.ada.client.force_login(metaphors.ada.user)
        assert metaphors.ada.found(q="river") == [1, 2]
    finally:
        restore(saved, overwrite=True)  # Today's tables, for the tests that follow.
