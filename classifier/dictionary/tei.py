"""TEI Lex-0, written and read."""

from collections.abc import Iterator
from typing import IO, Any, BinaryIO

import regex
from lxml import etree
from lxml.builder import ElementMaker

from classifier.dictionary.articles import Article, Quotation, Translation, Volume
from classifier.errors import FiguraError
from classifier.files.records import MODEL_LABELLED
from classifier.translation import tr

TEI = "http://www.tei-c.org/ns/1.0"
_ID, _LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
_NOT_IN_XML = regex.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CAVEAT = "Model-labelled: this entry rests on a model's labels. No person has confirmed it."
_MAKER = ElementMaker(namespace=TEI, nsmap={None: TEI})


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _tag(name: str, *children: Any, **attributes: str) -> Any:
    """An element, without the children that are empty."""
    kept = (xml_text(c) if isinstance(c, str) else c for c in children if not (c == "" or c == {}))
    return _MAKER(name, *kept, **attributes)


def write(volume: Volume, out: BinaryIO) -> list[str]:
    entries = [_entry(article, volume.language) for article in volume.articles]
    body = _tag("body", *entries or [_tag("p", "The dictionary has no entries yet.")])
    root = _tag("TEI", _header(volume), _tag("text", body), type="lex-0")
    out.write(etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True))
    return []


def _header(volume: Volume) -> Any:
    targets = sorted({t.language for article in volume.articles for t in article.translations})
    terms = _tag("p", "The citations remain under the terms of their sources.")
    return _tag(
        "teiHeader",
        _tag(
            "fileDesc",
            _tag("titleStmt", _tag("title", volume.title)),
            # The schema requires a publisher, and only the user knows who that will be.
            _tag("publicationStmt", _tag("publisher"), _tag("availability", terms)),
        ),
        _tag(
            "profileDesc",
            _tag(
                "langUsage",
                _tag("language", ident=volume.language, role="objectLanguage"),
                *(_tag("language", ident=code, role="targetLanguage") for code in targets),
            ),
        ),
    )


def _entry(article: Article, language: str) -> Any:
    name = f"entry-{article.number}"
    sense = _tag(
        "sense",
        {_ID: f"{name}-sense"},
        article.usage and _tag("usg", article.usage, type="hint"),
        article.definition and _tag("def", article.definition),
        *(
            _tag(
                "cit",
                {_LANG: each.language},
                _tag("form", _tag("orth", each.text)),
                type="translationEquivalent",
            )
            for each in article.translations
        ),
        *map(_example, article.citations),
    )
    return _tag(
        "entry",
        {_ID: name, _LANG: language},
        _tag("form", _tag("orth", article.headword), type="lemma"),
        *(_tag("form", _tag("orth", variant), type="variant") for variant in article.variants),
        _tag(
            "gramGrp",
            _tag("gram", "idiom", type="mwe"),
            article.slots and _tag("gram", article.slots, type="valency"),
        ),
        sense,
        article.notes and _tag("note", article.notes),
        _tag("note", _CAVEAT, type=MODEL_LABELLED) if article.is_model_labelled else "",
    )


def _example(citation: Quotation) -> Any:
    parts = (
        part for plain, word in citation.pieces() for part in (plain, word and _tag("seg", word))
    )
    source = citation.source and _tag("bibl", _tag("title", citation.source))
    return _tag("cit", _tag("quote", *parts), source, type="example")


def read(file: IO[bytes]) -> Iterator[Article]:
    """Entries at any depth, since a general dictionary nests its idioms under their keywords."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True)
    try:
        root = etree.parse(file, parser).getroot()
    except (etree.XMLSyntaxError, OSError) as error:
        raise FiguraError(
            tr("The file is not well-formed XML: {error}. Mend it first.", error=error)
        ) from None
    for entry in root.iter("{*}entry", "{*}re"):
        lemmas = _texts(entry, "form[@type='lemma']/orth") or _texts(entry, "form/orth")
        if forms := list(dict.fromkeys(lemmas + _texts(entry, "form[@type='variant']/orth"))):
            caveats = _texts(entry, f"note[@type='{MODEL_LABELLED}']")
            yield Article(
                forms[0],
                forms[1:] + _texts(entry, "form/form[@type='variant']/orth"),
                "; ".join(_texts(entry, "gramGrp/gram[@type='valency']")),
                "; ".join(_texts(entry, "sense/def")),
                ", ".join(_texts(entry, "usg") + _texts(entry, "sense/usg")),
                [
                    Translation(cit.get(_LANG, "und"), text)
                    for cit in _found(entry, "sense/cit")
                    if cit.get("type", "").startswith("trans")
                    for text in _texts(cit, "form/orth") or _texts(cit, "quote")
                ],
                "\n".join(note for note in _texts(entry, "note") if note not in caveats),
                [
                    Quotation(f"file-{number}", text, (), "; ".join(_texts(cit, "bibl")))
                    for number, cit in enumerate(_found(entry, "sense/cit[@type='example']"))
                    for text in _texts(cit, "quote")[:1]
                ],
                is_model_labelled=bool(caveats),
            )


def _found(element: Any, path: str) -> list[Any]:
    return list(element.iterfind("/".join(f"{{*}}{step}" for step in path.split("/"))))


def _texts(element: Any, path: str) -> list[str]:
    texts = (" ".join("".join(found.itertext()).split()) for found in _found(element, path))
    return [text for text in texts if text]
