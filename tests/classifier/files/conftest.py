import io
from pathlib import Path

import pytest

from classifier.files import reading, writing
from classifier.files.records import Dataset, ReadOptions
from classifier.idioms.markers import MarkerSet, default_marker_names
from classifier.tasks import IDIOMS, METAPHORS


class Pipe(io.RawIOBase):
    """An output that can neither seek nor tell, like standard output."""

    def __init__(self):
        self.content = bytearray()

    def writable(self):
        return True

    def write(self, data):
        self.content += data
        return len(data)


class Files:
    """Reads and writes one task's files, given as their content."""

    def __init__(self, folder, task, language):
        self.folder, self.task, self.language = folder, task, language
        is_idioms = task is IDIOMS
        self.markers = MarkerSet(language, default_marker_names(language)) if is_idioms else None

    def path(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name, content, **options):
        path = self.path(name, content)
        return list(reading.read(path, self.task, self.markers, ReadOptions(**options)))

    def preview(self, name, content, **options):
        path = self.path(name, content)
        return reading.preview(path, self.task, self.markers, ReadOptions(**options))

    def write(self, format, records, **facts):
        out = Pipe()
        dataset = Dataset("Test: “data”", self.task.name, self.language, **facts)
        self.notes = writing.write(format, iter(records), out, dataset)
        return bytes(out.content)


@pytest.fixture(scope="module")
def metaphors(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("metaphors"), METAPHORS, "en")


@pytest.fixture(scope="module")
def idioms(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("idioms"), IDIOMS, "pl")


@pytest.fixture
def shared():
    folder = Path(__file__).parents[4] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The real data sets are not beside the checkout.")
    return folder
