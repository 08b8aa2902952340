from typing import Any

from django.db import migrations, models


def count_batches(apps: Any, editor: object) -> None:
    for run in apps.get_model("annotator", "Run").objects.filter(current=True):
        run.batches_left = run.jobs.count()
        run.save(update_fields=["batches_left"])


class Migration(migrations.Migration):
    dependencies = [("annotator", "0007_entry_marks")]
    operations = [
        migrations.AddField("run", "batches_left", models.PositiveIntegerField(default=0)),
        migrations.RunPython(count_batches, migrations.RunPython.noop),
    ]
