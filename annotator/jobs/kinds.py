"""The function behind each kind of job. It is imported only when such a job runs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Self

from annotator.models import Job
from classifier.progress import Progress
from classifier.wording import Wording, worded


@dataclass(frozen=True)
class Outcome:
    message: str = ""
    result: dict[str, Any] = field(default_factory=dict)
    afterwards: Callable[[], object] | None = None
    """Called once the job is recorded as done, to delete what a second attempt would need."""
    wording: Wording = ()
    """The message, for readers of any language."""

    @classmethod
    def saying(cls, wording: Wording, result: dict[str, Any]) -> Self:
        return cls(worded(wording).text, result, wording=wording)


Handler = Callable[[Job, Progress], Outcome]
"""It may be started again after a crash, and must then finish the work without doubling any."""

HANDLERS = {
    "import": "annotator.importing.uploads:import_upload",
    "master-list": "annotator.importing.master_list:import_master_list",
    "mine": "annotator.corpora.mining:mine_corpus",
    "withdraw": "annotator.importing.withdrawal:withdraw",
    "tidy": "annotator.importing.tidying:tidy",
    "index-help": "annotator.corpora.helping:help_to_index",
    "index": "annotator.corpora.indexing:index_corpus",
    "counts": "annotator.corpora.count_tables:build_table",
    "predict": "annotator.predicting.batches:predict_batch",
    "learn": "annotator.predicting.learning:learn",
    "held-out": "annotator.predicting.learning:predict_taught_items",
    "try": "annotator.reviewing.trying:try_sentence",
    "resettle": "annotator.ledger.resettling:resettle",
    "bulk": "annotator.browsing.bulk:label_selection",
    "bulk-undo": "annotator.browsing.bulk:undo_bulk",
    "dictionary": "annotator.dictionary.updating:update",
    "lexicon": "annotator.dictionary.lexicons:import_lexicon",
    "export": "annotator.exporting.exports:export",
}

UNHURRIED = ("dictionary",)
"""These start at once, like what someone waits for, but then behave as background work."""


def handler_of(job: Job) -> Handler:
    handler: Handler = resolve_name(HANDLERS[job.kind])
    return handler
