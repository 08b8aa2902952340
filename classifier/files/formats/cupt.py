"""CoNLL-U, and PARSEME's cupt, which adds a column of multiword expressions."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import orjson

from classifier.files.conllu import COLUMNS, MWE, Sentence, Token, sentences, text_of, tokens_of
from classifier.files.native import to_native
from classifier.files.records import Dataset, Problem, Record, RowError
from classifier.files.source import Rows, Source
from classifier.files.tokens import token_spans
from classifier.files.values import shown
from classifier.tasks import IDIOMS, UNUSABLE
from classifier.text import Span, Words, spelled
from classifier.translation import tr

CATEGORY = "ID"
"""PARSEME's categories of idioms all end so. Figura does not know which of them an idiom is."""
OURS = "figura"
"""The comment that holds the rest of the native row."""

_UNUSUAL_SPACE = re.compile(r"[^\S ]")


def read(source: Source) -> Rows:
    for sentence in sentences(source.text().lines()):
        try:
            if sentence.rows:
                yield sentence.line, _row(sentence, tokens_of(sentence), source)
        except RowError as error:
            yield Problem(sentence.line, str(error))


def _row(sentence: Sentence, tokens: list[Token], source: Source) -> dict[str, Any]:
    comments = sentence.comments
    text = text_of(sentence, tokens)
    name = comments.get("sent_id") or comments.get("source_sent_id", "").rpartition(" ")[2]
    row: dict[str, Any] = {"text": text}
    row |= _our_row(comments[OURS]) if OURS in comments else {"id": name}
    if source.task is not IDIOMS or all(code == "_" for t in tokens for code in t.codes):
        return row
    expressions = _expressions(tokens, text)
    idiom = next((one for one in expressions if one[0].endswith(CATEGORY)), None)
    if idiom:
        row |= {"label": "idiom", "words": idiom[1]}
    elif row.get("label") in (None, "idiom"):
        row["label"] = "none"
    if others := [f"{one[0]}: {spelled(text, one[1])}" for one in expressions if one is not idiom]:
        row["expressions"] = others
    return row


def _our_row(comment: str) -> dict[str, Any]:
    try:
        row = orjson.loads(comment)
    except orjson.JSONDecodeError:
        row = None
    if not isinstance(row, dict):
        raise RowError(tr("The comment “{name}” is no longer a JSON object. Remove it.", name=OURS))
    return row


def _expressions(tokens: list[Token], text: str) -> list[tuple[str, list[Span]]]:
    categories: dict[str, str] = {}
    spans: dict[str, list[Span]] = {}
    end = 0
    for token in tokens:
        start = text.find(token.form, end)
        if start < 0 or text[end:start].strip():
            if all(code in ("*", "_") for one in tokens for code in one.codes):
                return []
            raise RowError(
                tr(
                    "The token {form} does not match the sentence's “# text”.",
                    form=shown(token.form),
                )
            )
        end = start + len(token.form)
        for code in token.codes:
            if code not in ("*", "_"):
                number, _, category = code.partition(":")
                categories[number] = categories.get(number) or category
                spans.setdefault(number, []).append((start, end))
    return [(categories[number], spans[number]) for number in spans]


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    out.write(f"# global.columns = {' '.join(COLUMNS)} {MWE}\n".encode())
    for number, record in enumerate(records, 1):
        out.write(_sentence(record, number).encode())
    return [
        tr(
            "Every idiom has the category {category}, and the columns of lemmas and syntax are"
            " empty.",
            category=CATEGORY,
        ),
        tr(
            "Other labels, markers, metadata and decisions are in each sentence's comment"
            " “{name}”.",
            name=OURS,
        ),
    ]


def _sentence(record: Record, number: int) -> str:
    text, rest = record.text, to_native(record, IDIOMS)
    one_line = _UNUSUAL_SPACE.sub(" ", text)
    if one_line == text:
        del rest["text"]
    words: Words = rest.pop("words") if record.label == "idiom" else ()
    inside = {offset for start, end in words for offset in range(start, end)}
    outside = "_" if record.label in (None, UNUSABLE) else "*"
    lines = [
        f"# source_sent_id = . . {number}",
        f"# text = {one_line}",
        f"# {OURS} = {orjson.dumps(rest).decode()}",
    ]
    for index, (start, end) in enumerate(token_spans(record), 1):
        misc = "SpaceAfter=No" if one_line[end : end + 1].strip() else "_"
        code = outside if start not in inside else "1" if start > words[0][0] else f"1:{CATEGORY}"
        lines.append(f"{index}\t{text[start:end]}\t_\t_\t_\t_\t_\t_\t_\t{misc}\t{code}")
    return "\n".join(lines) + "\n\n"
