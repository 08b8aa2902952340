"""Times every reader and writer on 15-word items, each with a label and a prediction.

python -m tests.benchmarks.file_formats [ITEMS...]
"""

import random
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from classifier.files.reading import read
from classifier.files.records import IMPORTED, Dataset, ReadOptions, Record
from classifier.files.writing import WRITERS, write
from classifier.idioms.markers import MarkerSet
from classifier.items import Prediction
from classifier.tasks import IDIOMS, METAPHORS, Task
from classifier.text import word_spans

VOCABULARY = "rada miasto rzeka most szkoła budżet wieczór pociąg muzeum zespół był przed nowy"
MARKERS = MarkerSet("pl", ["przysłowiowy"])
ODS = "urn:oasis:names:tc:opendocument:xmlns"


def make_records(count: int, task: Task) -> list[Record]:
    rng, records = random.Random(0), []
    for number in range(count):
        words = rng.choices(VOCABULARY.split(), k=15)
        words[5] = "przysłowiowy"
        text = " ".join(words).capitalize() + "."
        spans = word_spans(text)
        label, marked = ("idiom", spans[6:9]) if task is IDIOMS else ("live", ())
        said = {"paper": Prediction(label, rng.random(), marked or spans[5:6])}
        gold = {"label": label, "words": marked, "origin": IMPORTED}
        records.append(Record(text, f"s{number}", spans[5], **gold, predictions=said))
    return records


def one_way_files(records: list[Record], folder: Path) -> Iterator[tuple[str, Path]]:
    """Files in the formats that Figura reads and does not write."""
    texts = [record.text for record in records]
    paragraphs = [" ".join(texts[start : start + 5]) for start in range(0, len(texts), 5)]
    for name, lines in (("lines", texts), ("text", paragraphs)):
        (path := folder / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
        yield name, path
    with zipfile.ZipFile(path := folder / "items.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        body = "".join(f"<p><r><t>{paragraph}</t></r></p>" for paragraph in paragraphs)
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")
    yield "docx", path
    with zipfile.ZipFile(path := folder / "items.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        rows = "".join(
            f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["text", *texts]
        )
        spaces = " ".join(f'xmlns:{n}="{ODS}:{n}:1.0"' for n in ("office", "table", "text"))
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Items">{rows}'
            "</table:table></office:document-content>",
        )
    yield "ods", path


def write_file(format: str, records: list[Record], path: Path, task: Task) -> None:
    with path.open("wb") as out:
        write(format, records, out, Dataset("bench", task.name, task.languages[0]))


def read_file(format: str, path: Path, task: Task, expected: int) -> None:
    results = read(path, task, MARKERS if task is IDIOMS else None, ReadOptions(format=format))
    count = sum(isinstance(result, Record) for result in results)
    assert count == expected, f"{format}: read {count} of {expected} items"


def seconds(action: Callable[[], None]) -> str:
    start = time.process_time()
    action()
    return f"{time.process_time() - start:.2f}"


def measure(count: int, task: Task, folder: Path) -> Iterator[tuple[str, str, str]]:
    records = make_records(count, task)
    for format, writer in WRITERS.items():
        if task.name in writer.tasks:
            path = folder / f"{format}{writer.suffix}"
            writing = seconds(partial(write_file, format, records, path, task))
            reading = partial(read_file, format, path, task, count)
            yield format, "-" if format == "docbin" else seconds(reading), writing
    for format, path in one_way_files(records, folder):
        yield format, seconds(partial(read_file, format, path, task, count)), "-"


def main() -> None:
    print(f"{'CPU seconds':<14}{'task':<11}{'items':>8}{'read':>7}{'write':>7}")
    with TemporaryDirectory() as name:
        for task in (METAPHORS, IDIOMS):
            list(measure(10, task, Path(name)))  # Imports and lemma tables load once.
            for count in map(int, sys.argv[1:] or (10_000, 100_000)):
                for format, reading, writing in measure(count, task, Path(name)):
                    row = f"{format:<14}{task.name:<11}{count:>8,}{reading:>7}{writing:>7}"
                    print(row, flush=True)


if __name__ == "__main__":
    main()
