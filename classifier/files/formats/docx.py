"""The running text of a Word document, tables included."""

from collections.abc import Iterator
from typing import IO

from lxml import etree

from classifier.errors import FiguraError
from classifier.files import limits
from classifier.files.archives import opened_zip
from classifier.files.formats.plain import sentence_rows
from classifier.files.source import Rows, Source
from classifier.translation import tr, translatable

BODY = "word/document.xml"
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_OUT_OF_SIGHT = {"Fallback", "moveFrom"}
"""A second copy of a text box, and the place from which a tracked change moved text."""


def read(source: Source) -> Rows:
    source.unit = translatable("Paragraph")
    with opened_zip(source.file, limits.OFFICE_BYTES) as archive:
        if BODY not in archive.namelist():
            raise FiguraError(tr("The file is not a Word document. Save it as DOCX or plain text."))
        with archive.open(BODY) as body:
            try:
                yield from sentence_rows(enumerate(_paragraphs(body), 1), source)
            except etree.XMLSyntaxError as error:
                raise FiguraError(
                    tr(
                        "The document is damaged ({cause}). Open it in Word and save it again.",
                        cause=error.msg,
                    )
                ) from None


def _paragraphs(body: IO[bytes]) -> Iterator[str]:
    # A text box holds paragraphs within a paragraph.
    unfinished: list[list[str]] = [[]]
    hidden = size = 0
    for event, element in etree.iterparse(body, ("start", "end"), resolve_entities=False):
        name = element.tag.rpartition("}")[2]
        if name in _OUT_OF_SIGHT:
            hidden += 1 if event == "start" else -1
        if event == "start":
            if name == "p":
                unfinished.append([])
            continue
        if name == "p":
            yield "".join(unfinished.pop())
            size = 0
        elif not hidden and (piece := element.text if name == "t" else _SIGNS.get(name)):
            unfinished[-1].append(piece)
            if (size := size + len(piece)) > limits.ROW_CHARACTERS:
                raise limits.row_too_long(tr("A paragraph"))
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]
