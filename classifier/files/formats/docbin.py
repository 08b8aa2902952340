"""spaCy's DocBin. One is built in memory, so the export is a folder of them, as spaCy reads it."""

from collections.abc import Iterable
from itertools import count, islice
from typing import BinaryIO

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer

from classifier.files.archives import new_member, new_zip
from classifier.files.native import to_native
from classifier.files.records import Dataset, Record
from classifier.files.spans import runs
from classifier.files.tokens import token_spans
from classifier.tasks import METAPHORS, TASKS, Task
from classifier.translation import tr

SHARD = 10_000


def write(records: Iterable[Record], out: BinaryIO, dataset: Dataset) -> list[str]:
    task, records = TASKS[dataset.task], iter(records)
    # DocBin makes a new packer for each document's user data and span groups, at ten times the
    # cost of all the rest. So answers are entities, and one packer serves every document.
    packer = Packer(use_bin_type=True)
    gaps = 0
    with new_zip(out) as archive:
        for number in count(1):
            vocab = spacy.blank(dataset.language).vocab
            shard = DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE"])
            for record in islice(records, SHARD):
                doc = _doc(record, task, vocab)
                gaps += len(doc.ents) > 1
                shard.add(doc)
                shard.user_data.append(packer.pack({"figura": to_native(record, task)}))
            if number > 1 and not len(shard):
                break
            shard.store_user_data = True
            with new_member(archive, f"part-{number:04}.spacy") as member:
                member.write(shard.to_bytes())
    note = tr(
        "spaCy has no gaps in an entity, so each part of an answer is one (items: {gaps:,}).",
        gaps=gaps,
    )
    return [note] if gaps else []


def _doc(record: Record, task: Task, vocab: Vocab) -> Doc:
    text = record.text
    words: list[str] = []
    spaces: list[bool] = []
    reached = 0
    for start, end in token_spans(record):
        if start > reached:  # spaCy makes a token of any white space but one plain space.
            words.append(text[reached:start])
            spaces.append(False)
        words.append(text[start:end])
        spaces.append(text[end : end + 1] == " ")
        reached = end + spaces[-1]
    doc = Doc(vocab, words=words, spaces=spaces)
    if record.label:
        doc.cats = {label: float(label == record.label) for label in task.file_labels}
        marked = runs(record.words, text)
        if not marked and record.focus and task is METAPHORS:
            marked = [record.focus]
        spans = [doc.char_span(*span, record.label, alignment_mode="expand") for span in marked]
        doc.set_ents([span for span in spans if span is not None])
    return doc
