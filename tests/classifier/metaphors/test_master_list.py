import csv
import hashlib
import re
import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import FiguraError
from classifier.metaphors import master_list
from classifier.tasks import METAPHORS

CHECKOUT = Path(__file__).parents[3]
REAL_LIST = CHECKOUT.parent / "shared/data/metaphors/master-metaphor-list.csv"
STAND_IN = b";Title;Example\r\r\n0;Grudges Are Food;We marinate our grudges.\r\r\n"

needs_real_list = pytest.mark.skipif(not REAL_LIST.exists(), reason="the list is not at hand")


class Source(BaseHTTPRequestHandler):
    """Each path is one way in which a download can go."""

    def do_GET(self):
        if self.path == "/stalled":
            self.server.closing.wait()
        elif self.path == "/missing":
            self.send_error(404)
        elif self.path == "/not-http":
            self.wfile.write(b"hello\r\n")
        else:
            self.send_response(200)
            if self.path == "/cut-short":
                self.send_header("Content-Length", str(len(self.server.content)))
            self.end_headers()
            self.send_body()

    def send_body(self):
        if self.path == "/oversized":
            # The connection stays open, so a client that reads to the end would time out.
            with suppress(ConnectionError):
                self.wfile.write(bytes(2 * master_list.MAX_BYTES))
            self.server.closing.wait()
        else:
            content = self.server.content
            bodies = {"/list": content, "/cut-short": content[:-9], "/login": b"<p>Sign in</p>"}
            self.wfile.write(bodies[self.path])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Source) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.content = STAND_IN
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def pinned_stand_in(monkeypatch):
    monkeypatch.setattr(master_list, "SHA256", hashlib.sha256(STAND_IN).hexdigest())


@pytest.fixture
def rows():
    with REAL_LIST.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def shipped_labels():
    lines = master_list.LABELS_FILE.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@pytest.mark.usefixtures("pinned_stand_in")
def test_a_download_is_saved_byte_for_byte_in_a_new_folder(server, tmp_path):
    destination = tmp_path / "new" / "list.csv"
    master_list.download(destination, f"{server.url}/list")
    assert destination.read_bytes() == STAND_IN
    assert list(destination.parent.iterdir()) == [destination]


@pytest.mark.usefixtures("pinned_stand_in")
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "404"),
        ("not-http", "could not be downloaded"),
        ("cut-short", "checksum"),
        ("login", "checksum"),
        ("oversized", "checksum"),
    ],
)
def test_a_failed_download_says_what_to_do_and_keeps_the_old_file(server, tmp_path, path, cause):
    destination = tmp_path / "list.csv"
    destination.write_bytes(b"earlier")
    with pytest.raises(FiguraError, match=f"(?s){cause}.*--file FILE"):
        master_list.download(destination, f"{server.url}/{path}")
    assert destination.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [destination]


def test_a_silent_server_is_given_up_on(server, tmp_path, monkeypatch):
    monkeypatch.setattr(master_list, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(FiguraError, match="timed out"):
        master_list.download(tmp_path / "list.csv", f"{server.url}/stalled")


@pytest.mark.usefixtures("pinned_stand_in")
def test_a_destination_that_cannot_be_written_is_named_and_nothing_is_left(server, tmp_path):
    taken = tmp_path / "taken"
    taken.mkdir()
    with pytest.raises(FiguraError, match=r"could not be saved as .*taken"):
        master_list.download(taken, f"{server.url}/list")
    assert list(tmp_path.iterdir()) == [taken]


@pytest.mark.usefixtures("pinned_stand_in")
def test_a_file_passes_until_its_line_ends_are_changed(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(STAND_IN)
    master_list.verify(path)
    path.write_bytes(STAND_IN.replace(b"\r", b""))
    with pytest.raises(FiguraError, match=r"list\.csv does not match"):
        master_list.verify(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FiguraError, match=r"absent\.csv could not be read"):
        master_list.verify(tmp_path / "absent.csv")


@pytest.mark.parametrize("text", ["", "...", "We marinate our grudges."])
def test_a_text_from_elsewhere_has_no_label(text):
    assert master_list.model_label(text) is None


def test_a_key_is_the_start_of_the_sha256_of_the_letters():
    assert master_list.sentence_key("A, b; C!") == "ba7816bf8f01cfea"  # SHA-256's "abc" vector


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abcé1", min_size=1), min_size=1), st.text(" \t\r\n.?'’", min_size=1))
def test_a_key_ignores_case_space_and_punctuation_but_no_word(words, gap):
    key = master_list.sentence_key(" ".join(words))
    assert master_list.sentence_key(gap.join(words).upper() + gap) == key
    assert master_list.sentence_key(" ".join(words[1:])) != key


def test_the_labels_file_holds_only_distinct_hashes_and_labels():
    keys, labels = zip(*shipped_labels(), strict=True)
    assert len(set(keys)) == len(keys)
    assert all(re.fullmatch("[0-9a-f]{16}", key) for key in keys)
    assert set(labels) == set(METAPHORS.labels)


def test_the_manual_gives_the_true_label_counts():
    manual = (CHECKOUT / "docs/master-metaphor-list.md").read_text(encoding="utf-8")
    for label, count in Counter(label for _, label in shipped_labels()).items():
        assert f"| `{label}` | {count:,} |" in manual


@needs_real_list
def test_the_real_list_downloads_and_verifies(server, tmp_path):
    server.content = REAL_LIST.read_bytes()
    destination = tmp_path / "list.csv"
    master_list.download(destination, f"{server.url}/list")
    master_list.verify(destination)
    assert destination.read_bytes() == server.content


@needs_real_list
def test_every_sentence_has_its_label_and_every_label_its_sentence(rows):
    texts = [row[master_list.TEXT_COLUMN] for row in rows]
    found = {master_list.sentence_key(text): master_list.model_label(text) for text in texts}
    assert found == dict(shipped_labels())


@needs_real_list
def test_the_filter_columns_hold_what_their_names_say(rows):
    values = {tuple(row[column] for column in master_list.FILTER_COLUMNS) for row in rows}
    assert ("Anger Is Heat", "heat", "anger") in values
