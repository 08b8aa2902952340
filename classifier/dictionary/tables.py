"""The dictionary as a table with a row for each entry, and as a bilingual glossary."""

from collections.abc import Sequence
from typing import Any, BinaryIO

from classifier.dictionary.articles import Article, Volume
from classifier.files.formats import delimited, xlsx
from classifier.files.records import MODEL_LABELLED
from classifier.translation import tr

SEPARATOR = " | "
TRANSLATION = "translation:"


def write_csv(volume: Volume, out: BinaryIO) -> list[str]:
    return delimited.write_rows([_rows(volume)], out)


def write_xlsx(volume: Volume, out: BinaryIO) -> list[str]:
    header, *rows = _rows(volume)
    return xlsx.write_sheet("Entries", header, rows, len(rows), out, wide_column=0)


def write_glossary(volume: Volume, out: BinaryIO) -> list[str]:
    """A row for each pair of a form and a translation, as translation tools expect."""
    languages = _languages(volume)
    # Translation tools expect languages alone, so this column is there only when it is needed.
    marks = [MODEL_LABELLED] if volume.model_labelled else []
    rows: list[Sequence[Any]] = [[volume.language, *languages, *marks]]
    rows += (
        [form, *(each.text if each.language == code else "" for code in languages)]
        + [_yes_or_no(article.is_model_labelled)] * len(marks)
        for article in volume.articles
        for form in (article.headword, *article.variants)
        for each in article.translations
    )
    lacking = sum(not article.translations for article in volume.articles)
    notes = (
        [tr("Entries with no translation were left out ({lacking:,}).", lacking=lacking)]
        if lacking
        else []
    )
    return notes + delimited.write_rows([rows], out)


def _languages(volume: Volume) -> list[str]:
    return sorted({each.language for article in volume.articles for each in article.translations})


def _rows(volume: Volume) -> list[Sequence[Any]]:
    languages = _languages(volume)
    header = [
        *("headword", "variants", "slots", "definition", "usage"),
        *(TRANSLATION + code for code in languages),
        *("notes", "citations", "sources", "occurrences", "corpus frequency", "new"),
        MODEL_LABELLED,
    ]
    return [header, *(_row(article, languages) for article in volume.articles)]


def _row(article: Article, languages: list[str]) -> list[Any]:
    return [
        article.headword,
        SEPARATOR.join(article.variants),
        article.slots,
        article.definition,
        article.usage,
        *(
            SEPARATOR.join(each.text for each in article.translations if each.language == code)
            for code in languages
        ),
        article.notes,
        SEPARATOR.join(citation.text for citation in article.citations),
        SEPARATOR.join(citation.source for citation in article.citations),
        article.occurrences,
        article.frequency,
        "" if article.is_new is None else _yes_or_no(article.is_new),
        _yes_or_no(article.is_model_labelled),
    ]


def _yes_or_no(is_so: bool) -> str:
    return "yes" if is_so else "no"
