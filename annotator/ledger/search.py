"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL.

Text is folded and cut into terms here, so both databases find the same items. Imported columns
go in as one term for each value, which makes filtering by them as quick as a search.
"""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet

from annotator import database
from annotator.ledger.case import Case
from annotator.ledger.columns import column_values
from annotator.models import Item

_TERM = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
_PHRASE_OR_WORD = re.compile(r'["„“”»«]([^"„“”»«]+)["„“”»«]|(\S+)')
# A shorter prefix would match most of the index.
_SHORTEST_PREFIX = 4


class Phrase(NamedTuple):
    terms: tuple[str, ...]
    is_prefix: bool = False
    """Whether the last term may go on."""


def terms(text: str) -> list[str]:
    """The words without case or diacritics."""
    folded = text.casefold()
    if not folded.isascii():
        # Unicode has no decomposition for ł.
        folded = _ACCENT.sub("", unicodedata.normalize("NFD", folded)).replace("ł", "l")
    return _TERM.findall(folded)


def parse_query(query: str) -> list[Phrase]:
    """A quoted phrase matches exactly. A bare word also matches words that begin with it."""
    phrases = []
    for quoted, bare in _PHRASE_OR_WORD.findall(query):
        if words := terms(quoted or bare):
            is_prefix = bool(bare) and (bare.endswith("*") or len(words[-1]) >= _SHORTEST_PREFIX)
            phrases.append(Phrase(tuple(words), is_prefix))
    return phrases


def column_term(column: str, value: str) -> str:
    pair = f"{column.casefold()}\n{value.strip().casefold()}"
    return "qxq" + blake2b(pair.encode(), digest_size=7).hexdigest()


def index_cases(cases: Sequence[Case]) -> None:
    rows = [(case.id, _document(case)) for case in cases]
    if connection.vendor == "sqlite":
        sql = "INSERT OR REPLACE INTO annotator_search (rowid, document) VALUES (%s, %s)"
    else:
        sql = (
            "INSERT INTO annotator_search (rowid, document) VALUES (%s, to_tsvector('simple', %s)) "
            "ON CONFLICT (rowid) DO UPDATE SET document = excluded.document"
        )
    database.execute_many(sql, rows)


def _document(case: Case) -> str:
    words = terms(case.text)
    if case.metadata:
        words += [column_term(*pair) for pair in column_values(case.metadata, case.metadata)]
    return " ".join(words)


def matching(items: QuerySet[Item], phrases: list[Phrase], span: tuple[int, int]) -> QuerySet[Item]:
    """Those with ids in the span that hold every phrase. Terms are plain, and need no escaping."""
    if connection.vendor == "sqlite":
        query = " AND ".join(f'"{" ".join(p.terms)}"{"*" * p.is_prefix}' for p in phrases)
        # With `+ 0` the search must lead the join, rather than be run again for each item.
        condition = "annotator_item.id = annotator_search.rowid + 0 AND document MATCH %s"
    else:
        query = " & ".join(f"({' <-> '.join(p.terms)}{':*' * p.is_prefix})" for p in phrases)
        condition = "annotator_item.id = rowid AND document @@ to_tsquery('simple', %s)"
    where = [condition, "annotator_search.rowid BETWEEN %s AND %s"]
    return items.extra(tables=["annotator_search"], where=where, params=[query, *span])
