"""Rows are written in short batches, unseen, and become visible in one last update."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from django.db import connection

from annotator import database
from annotator.courtesy import ask_for_room
from annotator.errors import BadRowsError
from annotator.importing.audit import draw_audit_sample
from annotator.importing.merging import Merger
from annotator.importing.overlapping import SideWriter
from annotator.importing.repeats import merge_repeats, staged_repeats
from annotator.jobs.kinds import Outcome
from annotator.jobs.pacing import BatchSize
from annotator.jobs.running import StoppedError, ensure_ours
from annotator.ledger import storage
from annotator.ledger.case import Case
from annotator.ledger.changing import BATCH, note_untaught, rewind_queues, writing
from annotator.ledger.counting import Counts, add_share, store_counts
from annotator.ledger.identity import find_items, identity_of
from annotator.ledger.resettling import queue_rules, start_resettling
from annotator.ledger.search import new_documents
from annotator.ledger.settling import settle
from annotator.models import Import, Item, Job, Project
from annotator.models.projects import ITEMS_PER_PROJECT
from annotator.predicting.runs import predict_items
from classifier.errors import FiguraError
from classifier.files.records import Problem, Record
from classifier.translation import tr
from classifier.wording import say, worded

LOCK = "items"
"""Jobs that add or withdraw items hold this, since numbers are handed out in sequence."""

STORED_AT_ONCE = BatchSize(50, 2000)
# Often, since a decision's own sync waits behind a checkpoint's.
CHECKPOINT_ROWS = 100
PROBLEMS_LISTED = 50


def store_records(
    job: Job, name: str, rows: Iterable[Record | Problem], *, skip_bad_rows: bool = False
) -> Outcome:
    """All of the rows or none. The job must hold `LOCK`."""
    project = job.project
    project.refresh_from_db()
    problems: list[Problem] = []
    named: set[str] = set()
    source = project.imports.filter(job_id=job.pk, published=True).first()
    discard_unpublished(project)
    if source is None:
        staging = _Staging(job, name)
        try:
            with staging.side:
                problems = staging.write(rows, skip_bad_rows)
            source, named = staging.publish(), staging.named
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                # It may have come just as a transaction began.
                connection.close()
            # After a takeover the unpublished rows may be the successor's.
            is_taken_over = isinstance(error, StoppedError) and _has_successor(job)
            # A batch that is still on its way would outlive this. `tidy` will clear it up.
            if not (is_taken_over or staging.side.may_be_busy):
                discard_unpublished(project)
            raise
    merge_repeats(project)
    return _outcome(source, problems, named)


class _Staging:
    def __init__(self, job: Job, name: str) -> None:
        self.job, self.project = job, job.project
        self.source = Import.objects.create(
            project=self.project, name=name[:255], job_id=job.pk, first_number=self.project.size + 1
        )
        self.merger = Merger(self.source)
        self.rules = queue_rules(self.project)
        self.counts: Counts = Counter()
        self.teachable = 0
        self.audit_in_file: list[int] = []
        self.assisted: set[int] = set()
        self.named: set[str] = set()
        self.side = SideWriter()
        self.last_batch: dict[int, int] = {}
        """Its ids by identity, since it may not be stored yet."""

    def write(self, rows: Iterable[Record | Problem], skip_bad_rows: bool) -> list[Problem]:
        problems: list[Problem] = []
        batch: list[Record] = []
        size = BATCH
        for row in rows:
            if isinstance(row, Problem):
                self.source.skipped += 1
                if len(problems) < PROBLEMS_LISTED:
                    problems.append(row)
            elif skip_bad_rows or not problems:
                batch.append(row)
                if len(batch) >= size:
                    self._write_batch(batch, overlaps=size == STORED_AT_ONCE.otherwise)
                    batch = []
                    size = STORED_AT_ONCE.now()
        if problems and not skip_bad_rows:
            raise BadRowsError(problems, self.source.skipped)
        self._write_batch(batch)
        if not self.source.added + self.source.repeated:
            raise FiguraError(
                "\n".join(
                    [tr("{name} holds no items.", name=self.source.name), *map(str, problems)]
                )
            )
        return problems

    def _write_batch(self, records: list[Record], *, overlaps: bool = False) -> None:
        project, source = self.project, self.source
        ask_for_room()
        identities = [identity_of(record.text, record.focus) for record in records]
        known = self.last_batch | find_items(project, identities)
        cases, repeats = [], []
        for identity, record in zip(identities, records, strict=True):
            if identity in known:
                repeats.append((known[identity], record))
            else:
                known[identity] = project.item_id(source.first_number + source.added)
                source.added += 1
                cases.append(self._new_case(known[identity], identity, record))
        source.repeated += len(repeats)
        self.named.update(said.by for record in records for said in record.decisions)
        self.last_batch = {case.identity: case.id for case in cases}
        insertions = [
            storage.new_items(project, cases),
            storage.new_log_rows([(case, row) for case in cases for row in case.log]),
            storage.fresh_predictions(cases),
            new_documents(cases),
            staged_repeats(source, repeats),
        ]
        if overlaps:
            self.side.start(partial(self._store, insertions))
        else:
            self.side.wait()
            self._store(insertions)
            if (source.added + source.repeated) % CHECKPOINT_ROWS < len(records):
                database.checkpoint()

    def _store(self, insertions: list[database.Insertion]) -> None:
        with database.write_transaction():
            ensure_ours(self.job)
            for insertion in insertions:
                insertion.write()

    def _new_case(self, item_id: int, identity: int, record: Record) -> Case:
        case = Case(
            item_id,
            identity,
            record.text,
            1,
            record.focus,
            record.marker,
            record.id,
            record.metadata,
        )
        self.merger.add_answers(case, record)
        settle(self.project, case)
        add_share(self.counts, case)
        self.teachable += case.is_teachable
        if record.audit:
            self.audit_in_file.append(case.number)
        elif case.log and any(row.assisted or row.in_bulk for row in case.log):
            self.assisted.add(case.number)
        return case

    def publish(self) -> Import:
        project, source = self.project, self.source
        numbers = range(source.first_number, source.first_number + source.added)
        with writing(project):
            ensure_ours(self.job)
            project.size += source.added
            project.save(update_fields=["size"])
            source.published = True
            source.save()
            store_counts(project, self.counts)
            note_untaught(project, self.teachable)
            draw_audit_sample(project, numbers, self.audit_in_file, self.assisted)
            rewind_queues(project)
            predict_items(project, numbers)
            if queue_rules(project) != self.rules:
                start_resettling(project)
        return source


def _has_successor(job: Job) -> bool:
    running = Job.objects.filter(project=job.project, lock=LOCK, state=Job.State.RUNNING)
    return running.exclude(pk=job.pk, attempt=job.attempt).exists()


def discard_unpublished(project: Project) -> None:
    unpublished = project.imports.filter(published=False)
    if not (source_ids := list(unpublished.values_list("id", flat=True))):
        return
    project.refresh_from_db(fields=["size"])
    first = project.item_id(project.size + 1)
    unseen = Item.objects.filter(id__range=(first, project.item_id(ITEMS_PER_PROJECT - 1)))
    last = unseen.order_by("-id").values_list("id", flat=True).first() or 0
    for start in range(first, last + 1, 5 * BATCH):
        with database.write_transaction():
            storage.delete_range(start, start + 5 * BATCH - 1)
    with database.write_transaction():
        project.runs.filter(outside=True, inputs__source__in=source_ids).delete()
        unpublished.delete()
        project.members.filter(user=None, decisions=None).delete()


def _outcome(source: Import, problems: list[Problem], named: set[str]) -> Outcome:
    added, repeated, skipped = source.added, source.repeated, source.skipped
    result = {"import": source.pk, "added": added, "repeated": repeated, "skipped": skipped}
    said = say("Added 1 item.") if added == 1 else say("Added {count:,} items.", count=added)
    if repeated:
        said += say("Repeats merged into items already there: {repeated:,}.", repeated=repeated)
    accounts = source.project.members.exclude(user=None).values_list("name", flat=True)
    if named and (names := ", ".join(sorted(named.intersection(accounts)))):
        said += say(
            "Decisions under these members’ names count as their own: {names}.", names=names
        )
    if not skipped:
        return Outcome.saying(said, result)
    lines = [worded(said).text, tr("Bad rows skipped: {skipped:,}.", skipped=skipped)]
    return Outcome("\n".join([*lines, *map(str, problems)]), result)
