"""Any table's rows as JSON Lines that mean the same to SQLite and to PostgreSQL.

The models come from the migrations, not from today's code, so the tables may be of any release.
"""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Any

import orjson
from django.apps.registry import Apps
from django.db import connection, models
from django.db.models.functions import Cast

from annotator import database
from annotator.backup.archive import StoredTable
from annotator.backup.meter import Meter

Table = type[models.Model]

# Rows that are of use only to the processes and the secret key of the moment.
LEFT_OUT = ("django_session", "annotator_worker")
BATCH = 2000
_PLAIN = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
    models.JSONField,
)


def tables_of(apps: Apps) -> dict[str, Table]:
    """Without the full-text index, which Django does not manage and which is built again."""
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.db_table not in LEFT_OUT
    }


def dump(table: Table, out: IO[bytes], meter: Meter) -> StoredTable:
    fields = _fields(table)
    # JSON travels as its text, which keeps its null apart from SQL's, and any number exact.
    columns = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields.values()
    ]
    count = 0
    found = table._base_manager.values_list(*columns).iterator(BATCH)
    for rows in meter.counted(database.batches(found, BATCH)):
        out.write(b"".join(orjson.dumps(row, _spelled, orjson.OPT_APPEND_NEWLINE) for row in rows))
        count += len(rows)
    return StoredTable(list(fields), count, _last_id(table))


def load(table: Table, stored: StoredTable, lines: Iterable[bytes], meter: Meter) -> None:
    quote, fields = connection.ops.quote_name, _fields(table)
    name, columns = quote(table._meta.db_table), ", ".join(map(quote, stored.columns))
    rows = _rows(lines, [fields[column] for column in stored.columns])
    batches = meter.counted(database.batches(rows, BATCH))
    # A migration may have put rows in, and the backup has its own copies of them.
    database.execute(f"DELETE FROM {name}")
    if connection.vendor == "postgresql":
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy,
        ):
            for row in chain.from_iterable(batches):
                copy.write_row(row)
    else:
        for batch in batches:
            database.insert(name, columns, batch)
    _continue_ids(table, stored.last_id)


def _fields(table: Table) -> dict[str, Any]:
    fields: list[Any] = list(table._meta.local_fields)
    return {field.column: field for field in fields if field.column and not field.generated}


def _spelled(value: Any) -> str:
    """As the field's `to_python` reads it back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _rows(lines: Iterable[bytes], fields: list[Any]) -> Iterator[list[Any]]:
    converters = {
        place: _converter(field)
        for place, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), _PLAIN)
    }
    for line in lines:
        row = orjson.loads(line)
        for place, convert in converters.items():
            row[place] = convert(row[place])
        yield row


def _converter(field: Any) -> Callable[[Any], Any]:
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)


def _last_id(table: Table) -> int:
    if not (key := table._meta.auto_field):
        return 0
    name = table._meta.db_table
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        found = database.select(sql, [name, key.column])
    else:
        found = database.select("SELECT seq FROM sqlite_sequence WHERE name = %s", [name])
    highest = table._base_manager.aggregate(id=models.Max("pk"))["id"]
    return max([highest or 0, *(last or 0 for (last,) in found)])


def _continue_ids(table: Table, last_id: int) -> None:
    if not (last_id and (key := table._meta.auto_field)):
        return
    name = table._meta.db_table
    if connection.vendor == "postgresql":
        sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
        database.execute(sql, [name, key.column, last_id])
    else:
        database.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
        database.insert("sqlite_sequence", "name, seq", [(name, last_id)])
