from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        # A view of the search index, which stores nothing.
        editor.execute(
            "CREATE VIRTUAL TABLE annotator_search_terms USING fts5vocab(annotator_search, instance)"
        )


def drop(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE IF EXISTS annotator_search_terms")


class Migration(migrations.Migration):
    dependencies = [("annotator", "0008_batches_left")]
    operations = [migrations.RunPython(create, drop)]
