import re
from typing import Any

from django.db import migrations, models

LEARNED = re.compile(r"(Trained|Tuned) on ([\d,]+) items")


def word_runs(apps: Any, editor: object) -> None:
    runs = apps.get_model("annotator", "Run").objects
    for description in set(runs.values_list("description", flat=True)):
        if learned := LEARNED.fullmatch(description):
            count = int(learned[2].replace(",", ""))
            sentence = [f"{learned[1]} on {{count:,}} items", {"count": count}]
        else:
            sentence = [description.replace("{", "{{").replace("}", "}}"), {}]
        runs.filter(description=description).update(wording=[sentence])


class Migration(migrations.Migration):
    dependencies = [("annotator", "0010_search_merging")]
    operations = [
        migrations.AddField("run", "wording", models.JSONField(default=list)),
        migrations.RunPython(word_runs, migrations.RunPython.noop),
    ]
