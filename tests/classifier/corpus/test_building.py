import gzip
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from classifier.corpus.building import build_index, cached_index
from classifier.corpus.index import Corpus
from classifier.errors import FiguraError

LINES, SHARD_BYTES = 60_000, 20_000
BUILD = f"""
import sys
from pathlib import Path
from classifier.corpus.building import build_index
print(build_index([Path(sys.argv[1])], Path(sys.argv[2]), "en", shard_bytes={SHARD_BYTES}).words)
"""


@pytest.fixture
def large(tmp_path):
    """Enough text for worker processes and many shards."""
    path = tmp_path / "large.txt.gz"
    text = "".join(f"Cat {number} kicked the bucket.\n" for number in range(LINES))
    path.write_bytes(gzip.compress(text.encode(), 1))
    return path


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.txt").write_text("One cat.")
    return tmp_path / "small.txt"


def start_building(source, folder):
    command = [sys.executable, "-c", BUILD, source, folder]
    return subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE)


def shards(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("shard-?????")}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_whole(folder):
    corpus = Corpus([folder])
    assert (corpus.words, corpus.frequency(["kick", "the", "bucket"])) == (5 * LINES, LINES)
    assert not [*folder.rglob("*.partial"), *folder.rglob("*.lines")]


def test_bad_files_are_named_and_contribute_nothing_while_the_rest_is_indexed(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    lost = "".join(f"lost {number}\n" for number in range(20_000))
    (texts / "cut.gz").write_bytes(gzip.compress(lost.encode())[:-100])
    (texts / "empty.txt").write_text("\n")
    (texts / "good.txt").write_text("One cat.")
    zipfile.ZipFile(texts / "hollow.zip", "w").close()
    with zipfile.ZipFile(texts / "mixed.zip", "w") as archive:
        archive.writestr("photo.jpg", b"lost\n\xff\xd8\0")
        archive.writestr("story.txt", "Two cats.")
    report = build_index([texts, texts / "good.txt"], tmp_path / "index", "en")
    assert (report.words, report.files) == (4, 2)
    assert [(file.name, file.reason[:13]) for file in report.skipped] == [
        ("texts/cut.gz", "It is damaged"),
        ("texts/empty.txt", "It holds no t"),
        ("texts/hollow.zip", "The archive i"),
        ("texts/mixed.zip/photo.jpg", "It is not UTF"),
    ]
    corpus = Corpus([tmp_path / "index"])
    assert (corpus.frequency(["cat"]), corpus.frequency(["lose"])) == (2, 0)


def test_a_corpus_with_no_text_is_refused_with_the_reasons(tmp_path, small):
    small.write_bytes(b"\0")
    with pytest.raises(FiguraError, match=r"no text\. small\.txt: It is not UTF-8"):
        build_index([small], tmp_path / "index", "en")


def test_a_corpus_can_be_tried_again_once_its_file_is_repaired(tmp_path, small):
    small.write_bytes(b"\0")
    with pytest.raises(FiguraError):
        build_index([small], tmp_path / "index", "en")
    small.write_text("A")
    assert build_index([small], tmp_path / "index", "en").words == 1


def test_a_line_longer_than_a_shard_is_indexed_once(tmp_path, small):
    small.write_text("cat " * 100 + "\ndog")
    assert build_index([small], tmp_path / "index", "en", shard_bytes=50).words == 101
    assert Corpus([tmp_path / "index"]).frequency(["cat", "cat"]) == 99


def test_a_killed_build_leaves_no_workers_and_continues_where_it_stopped(tmp_path, large):
    folder = tmp_path / "index"
    with start_building(large, folder) as build:
        wait_until(lambda: shards(folder))
        workers = psutil.Process(build.pid).children()
        build.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    before = shards(folder)
    with pytest.raises(FiguraError, match="no complete"):
        Corpus([folder])
    calls = []
    build_index([large], folder, "en", lambda *call: calls.append(call), shard_bytes=SHARD_BYTES)
    assert before.items() < shards(folder).items()
    assert_whole(folder)
    steps, done, totals = zip(*calls, strict=True)
    assert list(done) == sorted(done)
    assert (len(set(steps)), set(totals)) == (1, {done[-1]})


def test_two_processes_share_one_build(tmp_path, large):
    folder = tmp_path / "index"
    with start_building(large, folder) as first, start_building(large, folder) as second:
        wait_until(lambda: shards(folder))
        early = shards(folder)
        assert int(first.communicate()[0]) == int(second.communicate()[0]) == 5 * LINES
    assert early.items() <= shards(folder).items()
    assert_whole(folder)


def test_a_cancelled_build_is_not_continued_with_other_files(tmp_path, small):
    def cancel(step, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_index([small], tmp_path / "index", "en", cancel)
    small.write_text("Two cats and a dog.")
    with pytest.raises(FiguraError, match="changed since indexing began"):
        build_index([small], tmp_path / "index", "en")


def test_a_complete_index_needs_no_sources_and_never_changes(tmp_path, small, large):
    report = build_index([small], tmp_path / "index", "en")
    small.unlink()
    assert build_index([small], tmp_path / "index", "en") == report
    with pytest.raises(FiguraError, match="another corpus"):
        build_index([large], tmp_path / "index", "en")
    assert Corpus([tmp_path / "index"]).words == 2


def test_a_folder_that_cannot_be_written_is_explained(small):
    with pytest.raises(FiguraError, match="cannot be written"):
        build_index([small], small / "index", "en")


def test_a_cached_index_is_reused_until_its_files_change(tmp_path, small, monkeypatch):
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path / "cache"))
    folder, calls = cached_index([small], "en"), []
    assert folder.is_relative_to(tmp_path / "cache")
    assert cached_index([small], "en", lambda *call: calls.append(call)) == folder
    assert calls == []
    small.write_text("One dog.")
    assert Corpus([cached_index([small], "en")]).frequency(["dog"]) == 1
    assert not folder.exists()


def test_a_damaged_cached_index_is_made_again(tmp_path, small, monkeypatch):
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path / "cache"))
    (cached_index([small], "en") / "shard-00000").unlink()
    assert Corpus([cached_index([small], "en")]).words == 2
