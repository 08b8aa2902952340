"""Plain SQL for the paths that run on every decision or every row, where the ORM costs most.

Statements here and in their callers run unchanged on SQLite and PostgreSQL.
"""

import fcntl
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.models import Model

from annotator.courtesy import is_in_request, wait_for_lull, without_pause

T = TypeVar("T")
M = TypeVar("M", bound=Model)

# The most that a column of ids holds.
LARGEST_ID = 2**63 - 1

# SQLite frees the interpreter for a whole statement, so other threads gain only from a long one.
_ROWS_AT_ONCE = 1000
_MOST_SLOTS = 32_766

_is_in_snapshot = ContextVar("is_in_snapshot", default=False)


def select(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
        return rows


def select_all(model: type[M], where: str = "TRUE", parameters: Sequence[Any] = ()) -> list[M]:
    sql = f"SELECT * FROM {model._meta.db_table} WHERE {where}"
    return list(model._default_manager.raw(sql, parameters))


def select_one(model: type[M], where: str, parameters: Sequence[Any]) -> M | None:
    return next(iter(select_all(model, where, parameters)), None)


def execute(sql: str, parameters: Sequence[Any] = ()) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        count: int = cursor.rowcount
        return count


def execute_many(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


class Insertion(NamedTuple):
    """Rows that are ready to be written, by any thread."""

    table: str
    columns: str
    rows: Sequence[Sequence[Any]]
    on_conflict: str = ""
    one_row: str = ""
    """A row's values in SQL, where they are more than plain slots."""
    upkeep: str = ""
    """A statement that follows them."""

    def write(self) -> None:
        table, columns, rows, on_conflict, one_row, upkeep = self
        if not rows:
            return
        into, one_row = f"INTO {table} ({columns}) VALUES", one_row or slots(rows[0])
        at_once = min(_ROWS_AT_ONCE, _MOST_SLOTS // len(rows[0]))
        together = len(rows) - len(rows) % at_once if connection.vendor == "sqlite" else 0
        if together:
            many_rows = ", ".join([one_row.replace("%s", "?")] * at_once)
            # OR FAIL spares SQLite a journal for undoing the statement without its transaction.
            sql = f"INSERT OR FAIL {into} {many_rows} {on_conflict}"
            # Past Django's cursor, which takes longer to rewrite the slots than this to fill them.
            connection.ensure_connection()
            with connection.wrap_database_errors:
                for batch in batches(rows[:together], at_once):
                    connection.connection.execute(sql, list(chain.from_iterable(batch)))
        execute_many(f"INSERT {into} {one_row} {on_conflict}", rows[together:])
        if upkeep:
            execute(upkeep)


def insert(table: str, columns: str, rows: Sequence[Sequence[Any]], on_conflict: str = "") -> None:
    Insertion(table, columns, rows, on_conflict).write()


def slots(values: Sequence[Any]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def batches(things: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(things)
    while batch := list(islice(remaining, size)):
        yield batch


@contextmanager
def write_transaction() -> Iterator[None]:
    """A transaction that, on SQLite, waits its turn on a file lock.

    SQLite's own waiting polls with growing sleeps, so a batch writer would starve people's
    decisions. The kernel wakes a waiter the moment the lock is free. Jobs first take turns among
    themselves, so that a decision waits for one batch and not for one of each job.
    """
    wait_for_lull()
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with without_pause(), transaction.atomic():
            yield
        return
    with without_pause(), ExitStack() as locks:
        for name in ["write"] if is_in_request() else ["job-write", "write"]:
            lock = (settings.FIGURA_HOME / f"{name}.lock").open("ab", buffering=0)
            fcntl.flock(locks.enter_context(lock), fcntl.LOCK_EX)
            locks.callback(fcntl.flock, lock, fcntl.LOCK_UN)
        with transaction.atomic():
            # Released first: the other on-commit callbacks may open transactions of their own.
            transaction.on_commit(locks.close)
            yield


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one state of the database, and block no writer."""
    if connection.in_atomic_block or _is_in_snapshot.get():
        yield
        return
    # Not atomic(): on SQLite that would take the write lock.
    is_sqlite = connection.vendor == "sqlite"
    execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    _is_in_snapshot.set(True)
    try:
        yield
    finally:
        _is_in_snapshot.set(False)
        execute("ROLLBACK")


def checkpoint() -> None:
    """Copy SQLite's log into its file now. Left alone, it does so while others wait to write."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        select("PRAGMA wal_checkpoint(PASSIVE)")


def embedded_damage() -> str:
    """The first fault that reading the whole of SQLite's file shows, if any."""
    try:
        verdict: str = select("PRAGMA quick_check(1)")[0][0]
    except OperationalError:
        raise  # Locked or out of reach, which is not damage.
    except DatabaseError as error:
        return str(error)
    return "" if verdict == "ok" else verdict
