"""The accepted entries, as the dictionary's formats are written from them."""

from collections import defaultdict
from io import BytesIO
from itertools import chain

from django.http import FileResponse
from django.utils.text import slugify

from annotator.database import batches, snapshot
from annotator.dictionary.groups import lines_of
from annotator.dictionary.listing import entries
from annotator.dictionary.reading import quotation_of
from annotator.dictionary.standing import IDIOM
from annotator.ledger.changing import BATCH
from annotator.models import Entry, Occurrence, Project
from classifier.dictionary.articles import Article, Quotation, Translation, Volume, distinct
from classifier.dictionary.writing import DICTIONARY_WRITERS, write_volume

DEFAULT_CITATIONS = 2
"""Where nobody has chosen any, an entry cites its first confirmed occurrences."""
OCCURRENCES_READ = 3 * DEFAULT_CITATIONS
"""Some of them may be one sentence, both imported and mined."""


def download_volume(project: Project, format: str) -> FileResponse:
    """The entries as they are stored now, in a file that is not kept."""
    writer, file = DICTIONARY_WRITERS[format], BytesIO()
    with snapshot():
        write_volume(format, volume_of(project), file)
    file.seek(0)
    name = f"{slugify(project.name, allow_unicode=True) or 'figura'}-{format}{writer.suffix}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=writer.media_type)


def volume_of(project: Project) -> Volume:
    examples = _first_occurrences(project)
    has_lexicon = project.lexicons.filter(ready=True).exists()
    articles = [_article(e, examples[e.pk], has_lexicon) for e in entries(project).iterator()]
    return Volume(project.name, project.language, articles)


def _first_occurrences(project: Project) -> dict[int | None, list[Quotation]]:
    firsts: dict[int | None, list[int]] = defaultdict(list)
    confirmed = Occurrence.objects.filter(project=project, state=IDIOM).order_by("id")
    for item_id, entry_id in confirmed.values_list("id", "entry"):
        if len(firsts[entry_id]) < OCCURRENCES_READ:
            firsts[entry_id].append(item_id)
    quotations = defaultdict(list)
    for ids in batches(sorted(chain.from_iterable(firsts.values())), BATCH):
        occurrences = list(confirmed.filter(pk__in=ids))
        for occurrence, line in zip(occurrences, lines_of(occurrences), strict=True):
            quotations[occurrence.entry_id].append(quotation_of(line))
    return quotations


def _article(entry: Entry, examples: list[Quotation], has_lexicon: bool) -> Article:
    """Its variants are those in its Variants box, so a corrected proposal is not among them."""
    chosen = distinct(map(Quotation.from_json, entry.citations))
    return Article(
        entry.citation_form,
        [form for form in entry.variants if form != entry.citation_form],
        entry.slots,
        entry.definition,
        entry.usage,
        [Translation(**each) for each in entry.translations],
        entry.notes,
        [each.with_ellipses() for each in chosen or distinct(examples)[:DEFAULT_CITATIONS]],
        entry.pk,
        entry.confirmed,
        entry.evidence["frequency"] if entry.evidence else None,
        entry.is_new if has_lexicon else None,
        entry.is_model_labelled,
    )
