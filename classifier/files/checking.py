"""The one way from a row of any format to a checked Record."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from classifier.errors import FiguraError
from classifier.files import limits, values
from classifier.files.columns import metadata_name
from classifier.files.labels import Labels
from classifier.files.records import (
    IMPORTED,
    MODEL_LABELLED,
    ORIGINS,
    FileDecision,
    FileLabel,
    ReadOptions,
    Record,
    RowError,
)
from classifier.files.spans import find_focus, find_words
from classifier.files.values import shown, simplified
from classifier.idioms.markers import OTHER, MarkerSet, without_marker
from classifier.items import Prediction
from classifier.tasks import IDIOMS, Task
from classifier.text import Span, Words, clean, spelled
from classifier.translation import tr, tr_count

Row = Mapping[str, Any]

_ORIGINS = {simplified(origin): origin for origin in ORIGINS} | {"model labeled": MODEL_LABELLED}
_DECISION_KEYS = frozenset(field.name for field in fields(FileDecision))
_REMEMBERED_MARKERS = 1_000
_LARGEST = 2**31 - 1


class RowChecker:
    def __init__(
        self,
        task: Task,
        markers: MarkerSet | None,
        options: ReadOptions,
        roles: Mapping[str, str],
        labels: Labels,
        *,
        is_table: bool = False,
    ) -> None:
        if options.origin not in ("", IMPORTED, MODEL_LABELLED):
            raise FiguraError(
                tr(
                    "The labels' origin must be {one} or {other}.",
                    one=IMPORTED,
                    other=MODEL_LABELLED,
                )
            )
        if len(options.predictions) > limits.NAME_CHARACTERS:
            raise FiguraError(
                tr("A method's name has at most {limit} characters.", limit=limits.NAME_CHARACTERS)
            )
        self.labels = labels
        self._predicted_labels = Labels(task, options, predicted=True)
        self._task, self._markers = task, markers
        self._method, self._origin = options.predictions, options.origin or IMPORTED
        # No row has the key None, so a role with no column is always empty.
        self._roles: dict[str, Any] = {role: column or None for role, column in roles.items()}
        self._spelled_focus = f"{task.focus}_text"
        self._taken = {*self._roles.values(), "origin", "predictions", "decisions", "imported"}
        self._taken |= {"audit", self._spelled_focus, "words_text"}
        if self._method:
            self._taken |= {"novelty", "evidence"}
        self._names: dict[str, str] = {}
        self._marker_names: dict[str, str] = {}
        self._is_table, self._texts_only = is_table, options.texts_only

    def record(self, row: Row, line: int) -> Record:
        """Raises RowError. Every row of every import passes here, so empty parts are skipped."""
        get, roles = row.get, self._roles
        raw = get(roles["text"])
        text = self._text(raw)
        raw = raw or ""
        record = Record(text, line=line)
        if (given := get(roles["id"])) is not None and given != "":
            record.id = values.identifier(given)
        if (given := get(roles[self._task.focus])) is not None:
            record.focus = find_focus(given, raw, text, self._task.focus)
        if self._texts_only:
            if self._markers is not None:
                self._find_marker(self._markers, record, ())
            return record
        words = () if (given := get(roles["words"])) is None else find_words(given, raw, text)
        if self._spelled_focus in row or "words_text" in row:
            words = self._with_spellings(row, record, words)
        if self._markers is not None:
            self._find_marker(self._markers, record, words)
        if not self._taken.issuperset(row):
            record.metadata = self._metadata(row)
        if given := get("predictions"):
            record.predictions = self._predictions(given, raw, record)
        label = self.labels.ours(get(roles["label"]))
        if words and get(roles["label"]) in (None, "") and self._task is IDIOMS:
            label = "idiom"
        if self._method:
            said = self._prediction(label, words, get(roles["score"]), get("novelty"), record)
            record.predictions = {**record.predictions, self._method: said}
        elif label is not None:
            record.label, record.origin = label, self._origin
            record.words = self._answer_words(label, words, record)
        elif words:
            record.metadata["words"] = spelled(text, words)
        if given := get("origin"):
            self._take_origin(given, record)
        if given := get("decisions"):
            decisions = self._answered(given, "decisions")
            record.decisions = [self._decision(one, raw, record) for one in decisions]
        if given := get("imported"):
            imported = self._answered(given, "imported")
            record.imported = [self._imported(one, raw, record) for one in imported]
        if given := get("audit"):
            record.audit = values.flag(given, "audit")
        return record

    def _text(self, raw: object) -> str:
        text = "" if raw is None else clean(values.string(raw, "text"))
        if self._texts_only and raw is not None:
            return text
        if not text:
            raise RowError(
                tr("There is no text under {column}.", column=shown(self._roles["text"]))
            )
        if len(text) > limits.TEXT_CHARACTERS:
            raise RowError(
                tr_count(
                    "The text has {count:,} character, and the limit is {limit:,}. Import long"
                    " passages as running text.",
                    "The text has {count:,} characters, and the limit is {limit:,}. Import long"
                    " passages as running text.",
                    len(text),
                    limit=limits.TEXT_CHARACTERS,
                )
            )
        return text

    def _with_spellings(self, row: Row, record: Record, words: Words) -> Words:
        """A table spells out its offsets for people, who may edit either column."""
        text = record.text
        if focus := row.get(self._spelled_focus):
            record.focus = record.focus or find_focus(focus, text, text, self._task.focus)
            _check_spelling(focus, text, (record.focus,) if record.focus else (), self._task.focus)
        if phrase := row.get("words_text"):
            words = words or find_words(phrase, text, text)
            _check_spelling(phrase, text, words, "words")
        return words

    def _find_marker(self, markers: MarkerSet, record: Record, words: Words) -> None:
        if record.focus is not None:
            spelling = record.text[record.focus[0] : record.focus[1]]
            if (name := self._marker_names.get(spelling)) is None:
                name = markers.name_at(record.text, record.focus)
                if name != OTHER and len(self._marker_names) < _REMEMBERED_MARKERS:
                    self._marker_names[spelling] = name
            record.marker = name
        elif hit := markers.principal(record.text, words):
            record.focus, record.marker = hit

    def _without_marker(self, words: Words, record: Record) -> Words:
        if not words or self._task is not IDIOMS or record.focus is None:
            return words
        return without_marker(record.text, words, record.focus)

    def _answer_words(self, label: str, words: Words, record: Record) -> Words:
        words = self._without_marker(words, record)
        if label == "idiom" and len(words) < 2:
            raise RowError(
                tr(
                    "An idiom needs two or more words besides the marker, and has only {word}.",
                    word=shown(spelled(record.text, words)),
                )
                if words
                else tr("An idiom needs two or more words besides the marker, and has none.")
            )
        return words

    def _answered(self, given: object, key: str) -> list[dict[str, Any]]:
        """Without the answers whose value the user mapped to no label."""
        answers = values.objects(given, key)
        return [one for one in answers if not one.get("label") or self.labels.ours(one["label"])]

    def _answer(self, given: Row, raw: str, record: Record) -> tuple[str, Words]:
        if (label := self.labels.ours(given.get("label"))) is None:
            raise RowError(tr("The answer {given} has no label.", given=shown(given)))
        words = find_words(given.get("words") or (), raw, record.text)
        return label, self._answer_words(label, words, record)

    def _take_origin(self, given: object, record: Record) -> None:
        origin = given if given in ORIGINS else _ORIGINS.get(simplified(str(given)))
        if origin is None:  # Such as "newspaper": the user's own column of that name.
            record.metadata["origin"] = values.json_value(given, "origin")
        elif record.label is not None:
            record.origin = str(origin)

    def _imported(self, given: Row, raw: str, record: Record) -> FileLabel:
        origin = _ORIGINS.get(simplified(str(given.get("origin") or self._origin)))
        if origin is None:
            raise RowError(
                tr("An imported label's origin must be one of: {names}.", names=", ".join(ORIGINS))
            )
        return FileLabel(*self._answer(given, raw, record), origin)

    def _decision(self, given: Row, raw: str, record: Record) -> FileDecision:
        if not _DECISION_KEYS.issuperset(given):
            unknown = min(given.keys() - _DECISION_KEYS)
            known = ", ".join(sorted(_DECISION_KEYS))
            raise RowError(
                tr(
                    "A decision cannot hold {unknown}, only: {known}.",
                    unknown=shown(unknown),
                    known=known,
                )
            )
        get = given.get
        by = values.name("" if get("by") is None else get("by"), values.AUTHOR)
        guideline = values.number(get("guideline"), values.GUIDELINE, _LARGEST)
        return FileDecision(
            by,
            *self._answer(given, raw, record),
            sense=values.name(get("sense"), "sense") if get("sense") else "",
            borderline=values.flag(get("borderline"), "borderline"),
            flagged=values.flag(get("flagged"), "flagged"),
            note=values.string(get("note") or "", "note"),
            at=values.moment(get("at") or None),
            seconds=values.number(get("seconds"), values.SECONDS, _LARGEST),
            assisted=None if get("assisted") is None else values.flag(get("assisted"), "assisted"),
            ruling=values.flag(get("ruling"), "ruling"),
            bulk=values.flag(get("bulk"), "bulk"),
            guideline=None if guideline is None else int(guideline),
        )

    def _predictions(self, given: object, raw: str, record: Record) -> dict[str, Prediction]:
        if not isinstance(given, dict):
            raise RowError(tr('“predictions” must look like {"method": {"label": …, "score": …}}.'))
        predictions = {}
        for method, said in given.items():
            if not isinstance(said, dict):
                raise RowError(
                    tr(
                        'The prediction of {method} must look like {{"label": …}}.',
                        method=shown(method),
                    )
                )
            words = find_words(words, raw, record.text) if (words := said.get("words")) else ()
            label = self._predicted_labels.ours(said.get("label"))
            predictions[self._name(method, values.METHOD)] = self._prediction(
                label, words, said.get("score"), said.get("novelty"), record
            )
        return predictions

    def _prediction(
        self, label: str | None, words: Words, score: object, novelty: object, record: Record
    ) -> Prediction:
        return Prediction(
            label,
            values.number(score, "score", 1),
            self._without_marker(words, record),
            (),
            None if novelty is None else values.number(novelty, "novelty", 1),
        )

    def _metadata(self, row: Row) -> dict[str, Any]:
        taken, checked = self._taken, values.cell if self._is_table else values.json_value
        return {
            metadata_name(self._name(key, values.COLUMN)): checked(value, "metadata")
            for key, value in row.items()
            if key not in taken
        }

    def _name(self, given: str, what: str) -> str:
        """The same few names come in every row."""
        if (name := self._names.get(given)) is None:
            if len(self._names) >= limits.COLUMNS:
                raise limits.too_many_columns()
            name = self._names[given] = values.name(given, what)
        return name


def _check_spelling(given: object, text: str, spans: tuple[Span, ...], role: str) -> None:
    marked = spelled(text, spans)
    if given != marked and simplified(str(given)) != simplified(marked):
        raise RowError(
            tr(
                "The offsets under “{role}” mark {marked}, but “{role}_text” says {given}. Empty"
                " the cell that is wrong.",
                role=role,
                marked=shown(marked),
                given=shown(given),
            )
        )
