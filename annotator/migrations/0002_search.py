from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE annotator_search USING fts5(document, tokenize='ascii', columnsize=0)"
    ],
    "postgresql": [
        "CREATE TABLE annotator_search (rowid bigint PRIMARY KEY, document tsvector NOT NULL)",
        "CREATE INDEX annotator_search_document ON annotator_search USING gin (document)",
    ],
}


def create(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE annotator_search")


class Migration(migrations.Migration):
    dependencies = [("annotator", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
