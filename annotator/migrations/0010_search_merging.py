from functools import partial

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

FTS5_DEFAULTS = {"automerge": 4, "usermerge": 4, "crisismerge": 16}
# Writers merge in small steps. With 16 segments at a time, a text is merged half as often.
OURS = {"automerge": 0, "usermerge": 16, "crisismerge": 64}


def configure(options: dict[str, int], apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        for option in options.items():
            editor.execute(
                "INSERT INTO annotator_search (annotator_search, rank) VALUES (%s, %s)", option
            )


class Migration(migrations.Migration):
    dependencies = [("annotator", "0009_search_terms")]
    operations = [migrations.RunPython(partial(configure, OURS), partial(configure, FTS5_DEFAULTS))]
