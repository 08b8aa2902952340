"""Reading an existing lexicon: a plain list, a table, or TEI Lex-0."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, product, zip_longest
from pathlib import Path

from classifier.dictionary import tei
from classifier.dictionary.articles import (
    LANGUAGE_CODE,
    LONGEST_FORM,
    Article,
    Quotation,
    Translation,
)
from classifier.dictionary.tables import SEPARATOR, TRANSLATION
from classifier.errors import FiguraError
from classifier.files.decoding import DecodedText
from classifier.files.formats.delimited import SEPARATORS, split_cells
from classifier.files.limits import MEGABYTE
from classifier.files.records import MODEL_LABELLED, Problem
from classifier.text import WORD
from classifier.translation import tr

MOST_BYTES = 100 * MEGABYTE
MOST_IDIOMS = 100_000
HEADWORD_COLUMNS = (
    "headword",
    "idiom",
    "citation form",
    "lemma",
    "phrase",
    "hasło",
    "frazeologizm",
)


@dataclass(frozen=True)
class Lexicon:
    articles: list[Article]
    left_out: int
    """Headwords of one word, or too long to be an idiom."""


def read_lexicon(path: Path, language: str, encoding: str = "") -> Lexicon:
    if path.stat().st_size > MOST_BYTES:
        raise FiguraError(
            tr("A lexicon may have {limit} MB. Split this one.", limit=MOST_BYTES // MEGABYTE)
        )
    articles: dict[str, Article] = {}
    left_out = 0
    for article in _articles(path, language, encoding):
        forms = [form for form in map(_tidy, (article.headword, *article.variants)) if form]
        if not forms:
            left_out += 1
        else:
            translations = list(map(_with_valid_code, article.translations))
            tidy = replace(
                article, headword=forms[0], variants=forms[1:], translations=translations
            )
            articles.setdefault(forms[0], tidy)
        if len(articles) > MOST_IDIOMS:
            raise FiguraError(
                tr("A lexicon may have {limit:,} idioms. Split this one.", limit=MOST_IDIOMS)
            )
    if not articles:
        raise FiguraError(
            tr(
                "{name} holds no phrase of two or more words. Give a list with an idiom on each"
                " line, a CSV file with a column “headword”, or TEI Lex-0.",
                name=path.name,
            )
        )
    return Lexicon(list(articles.values()), left_out)


def _with_valid_code(translation: Translation) -> Translation:
    """The code for an unknown language is `und`."""
    is_valid = re.fullmatch(LANGUAGE_CODE, translation.language)
    return translation if is_valid else replace(translation, language="und")


def _tidy(form: str) -> str:
    form = " ".join(unicodedata.normalize("NFC", tei.xml_text(form)).split())
    return form if len(form) <= LONGEST_FORM and len(WORD.findall(form)) > 1 else ""


def _articles(path: Path, language: str, encoding: str) -> Iterator[Article]:
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if suffix in (".xml", ".tei"):
            yield from tei.read(file)
            return
        lines = DecodedText(file, language, encoding).lines()
        head = list(islice(lines, 20))
        if "".join(head).lstrip().startswith("<"):
            raise FiguraError(tr("The file looks like XML. If it is TEI, end its name with .xml."))
        start, separator, header = _find_header(head)
        # Blanked rather than dropped, so that an error names the file's own line.
        lines = chain(["\n"] * start, head[start:], lines)
        if header:
            yield from _table(lines, separator, header)
        elif suffix == ".csv":
            # With no header, idioms are in the first column. A comma in one is followed by a space.
            text = "".join(head).replace(", ", "")
            yield from _table(lines, max(SEPARATORS, key=text.count), [])
        else:
            listed = (line.partition("\t")[0].strip() for line in lines)
            yield from (Article(line) for line in listed if line and not line.startswith("#"))


def _find_header(head: list[str]) -> tuple[int, str, list[str]]:
    """Its line, separator and names. A title may come first, but not above a single column."""
    for (start, line), separator in product(enumerate(head), SEPARATORS):
        names = [name.strip().strip('"').lower() for name in line.split(separator)]
        may_be_header = len(names) > 1 or not "".join(head[:start]).strip()
        if may_be_header and _headword_column(names) is not None:
            widest = max(SEPARATORS, key=line.count)
            if len(names) > 1 or separator == widest:
                return start, separator, names
    return 0, "", []


def _headword_column(header: list[str]) -> int | None:
    return next((header.index(name) for name in HEADWORD_COLUMNS if name in header), None)


def _table(lines: Iterator[str], separator: str, header: list[str]) -> Iterator[Article]:
    column, is_header = _headword_column(header) or 0, bool(header)
    for row in split_cells(lines, separator):
        if isinstance(row, Problem):
            raise FiguraError(str(row))
        cells = [tei.xml_text(cell).strip() for cell in row[1]]
        if any(cells) and not is_header:
            headword = cells[column] if column < len(cells) else ""
            yield _article(headword, dict(zip(header, cells, strict=False)))
        is_header = is_header and not any(cells)


def _article(headword: str, row: dict[str, str]) -> Article:
    def listed(column: str) -> list[str]:
        return [part.strip() for part in row.get(column, "").split(SEPARATOR.strip())]

    cited = zip_longest(listed("citations"), listed("sources"), fillvalue="")
    return Article(
        headword,
        listed("variants"),
        row.get("slots", ""),
        row.get("definition", ""),
        row.get("usage", ""),
        [
            Translation(column.removeprefix(TRANSLATION), text)
            for column in row
            if column.startswith(TRANSLATION)
            for text in listed(column)
            if text
        ],
        row.get("notes", ""),
        [
            Quotation(f"file-{n}", text, (), source)
            for n, (text, source) in enumerate(cited)
            if text
        ],
        is_model_labelled=row.get(MODEL_LABELLED) == "yes",
    )
