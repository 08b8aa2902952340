"""Writing and editing an entry, with a history and without losing anyone's work."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import regex

from annotator.dictionary.due import ask_for_update
from annotator.dictionary.groups import live
from annotator.dictionary.reading import offered_citations
from annotator.dictionary.standing import save_recounted
from annotator.errors import ConflictError
from annotator.ledger.changing import writing
from annotator.models import Entry, Member, Revision
from annotator.names import name_of
from classifier.dictionary.articles import LANGUAGE_CODE, LONGEST_FORM
from classifier.errors import FiguraError
from classifier.files.records import MODEL_LABELLED
from classifier.text import WORD, clean
from classifier.translation import tr

TEXTS = {"slots": 500, "usage": 100, "definition": 5000, "notes": 5000}
"""Each field of free text, with its most characters."""
LISTS = ("variants", "translations", "citations")
LONGEST_LIST = 50


def create_entry(member: Member, citation_form: str) -> Entry:
    """For an idiom that no snippet has."""
    project, form = member.project, _phrase(citation_form)
    with writing(project):
        if project.entries.filter(citation_form=form, merged_into=None).exists():
            raise ConflictError(tr("There is already an entry or a candidate “{form}”.", form=form))
        entry = Entry.objects.create(project=project)
        return edit_entry(member, entry, 1, {"citation_form": form, "status": "accepted"})


def edit_entry(
    member: Member, entry: Entry, version: int, given: Mapping[str, Any], *, confirm: bool = False
) -> Entry:
    """Change the given fields of the version that the member saw, and perhaps vouch for it."""
    with writing(member.project):
        entry = live(entry)
        ensure_version(entry, version)
        if entry.is_bare:
            raise FiguraError(tr("This group has no idiom to edit. Mark one in its lines first."))
        checked = {name: _checked(entry, name, value) for name, value in given.items()}
        changes = apply(entry, checked)
        if confirm and entry.is_model_labelled and "status" not in changes:
            entry.chosen_status, changes["status"] = entry.status, [MODEL_LABELLED, entry.status]
        if changes:
            record(member, entry, Revision.Kind.EDIT, changes=changes)
            save_recounted(member.project, entry)
            ask_for_update(member.project)
    return entry


def ensure_version(entry: Entry, version: int) -> None:
    if entry.version != version:
        raise ConflictError(
            tr(
                "Someone has changed “{entry}” since you opened it, so nothing was saved.",
                entry=entry,
            )
        )


def apply(entry: Entry, values: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Set the values in memory, and return the old and the new of those that differ."""
    changes = {n: [getattr(entry, n), new] for n, new in values.items() if getattr(entry, n) != new}
    for name, (_, new) in changes.items():
        setattr(entry, name, new)
    if "citation_form" in changes:
        entry.chosen_form = entry.citation_form
    if "status" in changes:
        entry.chosen_status, entry.chosen_by = entry.status, None
    return changes


def record(member: Member, entry: Entry, kind: str, **details: Any) -> Revision:
    entry.version += 1
    return entry.revisions.create(member=member, kind=kind, version=entry.version, **details)


def _checked(entry: Entry, name: str, value: Any) -> Any:
    if name in LISTS and len(value) > LONGEST_LIST:
        raise FiguraError(
            tr("An entry may have {limit} {name}.", limit=LONGEST_LIST, name=name_of(name))
        )
    if name in TEXTS:
        if len(value) > TEXTS[name]:
            raise FiguraError(
                tr(
                    "The field “{name}” may have {limit:,} characters.",
                    name=name_of(name),
                    limit=TEXTS[name],
                )
            )
        return clean(value)
    match name:
        case "citation_form":
            return _phrase(value)
        case "variants":
            return list(dict.fromkeys(map(_phrase, value)))
        case "translations":
            return [_translation(each["language"], each["text"]) for each in value]
        case "citations":
            return _citations(entry, value)
        case "status" if value in Entry.Status.values:
            return value
    raise FiguraError(tr("An entry's “{name}” cannot be set to that.", name=name_of(name)))


def _phrase(text: str) -> str:
    text = " ".join(clean(text).split())
    if len(WORD.findall(text)) < 2 or len(text) > LONGEST_FORM:
        raise FiguraError(
            tr(
                "An idiom has two or more words and at most {limit} characters, unlike “{text}”.",
                limit=LONGEST_FORM,
                text=text[:60],
            )
        )
    return text


def _translation(language: str, text: str) -> dict[str, str]:
    language, text = language.strip(), " ".join(clean(text).split())
    if not regex.fullmatch(LANGUAGE_CODE, language) or not 0 < len(text) <= TEXTS["slots"]:
        raise FiguraError(
            tr("A translation is a language's code and a short text, as in “en: a piece of cake”.")
        )
    return {"language": language, "text": text}


def _citations(entry: Entry, ids: Sequence[str]) -> list[dict[str, Any]]:
    offered = offered_citations(entry, ids)
    if unknown := [each for each in ids if each not in offered]:
        raise FiguraError(
            tr("This entry has no line “{line}” to cite. Reload the page.", line=unknown[0][:60])
        )
    return [
        {**asdict(offered[each]), "words": [list(word) for word in offered[each].words]}
        for each in dict.fromkeys(ids)
    ]
