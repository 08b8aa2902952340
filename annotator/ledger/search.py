"""The full-text index: FTS5 on SQLite, a tsvector on PostgreSQL.

Text is folded and cut into terms here, so both databases find the same items. Imported columns
go in as one term for each value, which makes filtering by them as quick as a search.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from django.db import connection

from annotator import database
from annotator.ledger.case import Case
from annotator.ledger.columns import column_values
from annotator.ledger.conditions import Condition

_TERM = re.compile(r"[^\W_]+")
# The same rule as a table, which is three times as quick.
_ONLY_TERMS = bytes(code if _TERM.match(chr(code)) else ord(" ") for code in range(256))
_ACCENT = re.compile("[\u0300-\u036f\u00ad]")
_PHRASE_OR_WORD = re.compile(r'["„“”»«]([^"„“”»«]+)["„“”»«]|(\S+)')
# A shorter prefix would match most of the index.
_SHORTEST_PREFIX = 4
_MOST_COMPLETIONS = 20
# About 8,000 characters fill a page of the index. This leaves room to merge each several times.
_CHARACTERS_PER_MERGED_PAGE = 600
_USUAL_CHARACTERS = 200


class Phrase(NamedTuple):
    terms: tuple[str, ...]
    is_prefix: bool = False
    """Whether the last term may go on."""


def terms(text: str) -> list[str]:
    """The words without case or diacritics."""
    folded = text.casefold()
    if folded.isascii():
        return folded.encode().translate(_ONLY_TERMS).decode().split()
    # Unicode has no decomposition for ł.
    return _TERM.findall(_ACCENT.sub("", unicodedata.normalize("NFD", folded)).replace("ł", "l"))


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


def new_documents(cases: Sequence[Case]) -> database.Insertion:
    rows = [(case.id, _document(case)) for case in cases]
    insertion = partial(database.Insertion, "annotator_search", "rowid, document", rows)
    if connection.vendor != "sqlite":
        return insertion(one_row="(%s, to_tsvector('simple', %s))")
    return insertion(upkeep=_merging(sum(len(document) for _, document in rows)))


def delete_documents(first_id: int, last_id: int) -> None:
    deleted = database.execute(
        "DELETE FROM annotator_search WHERE rowid BETWEEN %s AND %s", [first_id, last_id]
    )
    if connection.vendor == "sqlite":
        database.execute(_merging(deleted * _USUAL_CHARACTERS))


def _merging(characters: int) -> str:
    """FTS5's own merging is off: it saves the work up, and then keeps decisions waiting."""
    pages = 1 + characters // _CHARACTERS_PER_MERGED_PAGE
    return f"INSERT INTO annotator_search (annotator_search, rank) VALUES ('merge', {pages})"


def index_again(cases: Sequence[Case]) -> None:
    ids = [(case.id,) for case in cases]
    database.execute_many("DELETE FROM annotator_search WHERE rowid = %s", ids)
    new_documents(cases).write()


def _document(case: Case) -> str:
    words = terms(case.text)
    if case.metadata:
        words += [column_term(*pair) for pair in column_values(case.metadata, case.metadata)]
    return " ".join(words)


def matching(phrases: list[Phrase]) -> Condition:
    """That an item holds every phrase. Terms are plain, and need no escaping."""
    of_document = partial(Condition, "annotator_search", "rowid")
    if connection.vendor != "sqlite":
        query = " & ".join(f"({' <-> '.join(p.terms)}{':*' * p.is_prefix})" for p in phrases)
        return of_document("document @@ to_tsquery('simple', %s)", [query])
    query = " AND ".join(map(_in_fts5, phrases))
    # To test one item, FTS5 would gather every match of a prefix again.
    by_reading = of_document(
        " AND ".join(["instr(' ' || document || ' ', %s)"] * len(phrases)),
        [f" {' '.join(p.terms)}{' ' * (not p.is_prefix)}" for p in phrases],
    )
    return of_document("document MATCH %s", [query], for_one_item=by_reading)


def _in_fts5(phrase: Phrase) -> str:
    """FTS5 gathers every match of a prefix before it gives the first. Whole terms it streams."""
    *head, last = phrase.terms
    endings = _completions(last) if phrase.is_prefix else [last]
    if not 0 < len(endings) <= _MOST_COMPLETIONS:
        return f'"{" ".join(phrase.terms)}"*'
    return "({})".format(" OR ".join(f'"{" ".join([*head, ending])}"' for ending in endings))


def _completions(prefix: str) -> list[str]:
    """The indexed terms that begin so, or one more than the most that are of use."""
    found: list[str] = []
    while len(found) <= _MOST_COMPLETIONS:
        # "!" sorts before any character of a term.
        start = f"{found[-1]}!" if found else prefix
        following = database.select(
            "SELECT term FROM annotator_search_terms WHERE term >= %s LIMIT 1", [start]
        )
        if not following or not following[0][0].startswith(prefix):
            break
        found.append(following[0][0])
    return found
