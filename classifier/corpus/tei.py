"""The running text of a TEI document, read as a stream."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

from classifier.errors import FiguraError
from classifier.translation import tr

ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
PARAGRAPHS = {"ab", "cell", "head", "item", "l", "note", "p", "u"}
OUTSIDE_PARAGRAPHS = {"quote", "s", "seg"}
"""Each is a paragraph where it is not part of one."""
NOT_TEXT = {"del", "desc", "figDesc", "fw", "rdg", "standOff", "teiHeader"}
UNCORRECTED = {"abbr", "orig", "sic"}
BREAKS = {"cb", "lb", "pb"}
MOST_ELEMENTS = 500_000

_JOIN = "\x1f"
"""Stands for a line break inside a word. XML cannot hold this character."""


def read_tei(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    try:
        yield from _paragraphs(stream)
    except etree.XMLSyntaxError as error:
        raise FiguraError(
            tr("It is not usable XML: {cause}. Correct it there.", cause=error.msg)
        ) from None


def _paragraphs(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    # Only the document's own entities are expanded, and libxml2 limits how far.
    events = etree.iterparse(
        stream,
        events=("start", "end"),
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
    )
    open_paragraphs: list[etree._Element] = []
    hidden = held = 0
    for event, element in events:
        name = _name(element)
        if event == "start":
            if element.getparent() is None and name not in ROOTS:
                raise FiguraError(
                    tr("It is XML but not TEI: its root is <{name}>. Save it as text.", name=name)
                )
            hidden += name in NOT_TEXT
            if name in PARAGRAPHS or (name in OUTSIDE_PARAGRAPHS and not open_paragraphs):
                open_paragraphs.append(element)
            held = held + 1 if open_paragraphs else 0
            if held > MOST_ELEMENTS:
                raise FiguraError(
                    tr(
                        "The paragraph at line {line} has over {limit:,} elements. Split it.",
                        line=open_paragraphs[0].sourceline,
                        limit=MOST_ELEMENTS,
                    )
                )
            continue
        if open_paragraphs and open_paragraphs[-1] is element:
            open_paragraphs.pop()
            if not hidden:
                parts = "".join(_text(element)).split(_JOIN)
                yield element.sourceline or 0, "".join(" ".join(part.split()) for part in parts)
            element.clear(keep_tail=True)  # A paragraph around this one must not repeat it.
        hidden -= name in NOT_TEXT
        if not open_paragraphs and (parent := element.getparent()) is not None:
            del parent[: parent.index(element)]


def _text(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = _name(child)
        if name in BREAKS:
            yield _JOIN if child.get("break") == "no" else " "
        elif name not in NOT_TEXT and not (name in UNCORRECTED and _name(element) == "choice"):
            # Tokenised TEI often has no spaces between its elements.
            yield " " if name in PARAGRAPHS or name in ("s", "w") else ""
            yield from _text(child)
        yield child.tail or ""


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
