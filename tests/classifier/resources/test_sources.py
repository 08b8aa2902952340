import hashlib
import io
import tarfile
import time
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import huggingface_hub
import pytest
from django.core.management import call_command

from classifier.errors import UnavailableError
from classifier.metaphors.learned.files import ENCODER
from classifier.resources.catalogue import PARSER
from classifier.resources.sources import CondaPackage, Derived, HubModel, installed_file


def packed(content):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        member = tarfile.TarInfo("site-packages/toy/weights")
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


ARCHIVE = packed(b"weights")


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.body) + self.server.withheld)
        self.send_header("ETag", '"toy"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.body, server.withheld = 200, ARCHIVE, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def package(server):
    return CondaPackage(
        name="toy",
        version="1",
        title="the toy",
        archive="toy-1-0.tar.bz2",
        sha256=hashlib.sha256(ARCHIVE).hexdigest(),
        inside="site-packages/toy",
        channel=f"{server.url}/channel",
    )


@pytest.fixture
def model(server, monkeypatch):
    download = partial(huggingface_hub.hf_hub_download, endpoint=server.url, token=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    address = partial(huggingface_hub.hf_hub_url, endpoint=server.url)
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", address)
    files = {"onnx/model.onnx": hashlib.sha256(ARCHIVE).hexdigest()}
    return HubModel(name="toy", version="1", title="the toy", repository="toys/toy", files=files)


def test_a_conda_package_gives_only_its_model_folder(package):
    files = {path.name: path.read_bytes() for path in package.fetch().iterdir()}
    assert files == {"weights": b"weights"}


def test_a_hub_model_keeps_its_paths(model):
    assert [path.name for path in model.fetch().iterdir()] == ["onnx"]
    assert (model.folder / "onnx/model.onnx").read_bytes() == ARCHIVE


@pytest.mark.parametrize("source", ["package", "model"])
def test_another_file_than_the_pinned_one_is_refused(server, source, request):
    resource = request.getfixturevalue(source)
    server.body = packed(b"changed")
    with pytest.raises(UnavailableError, match="SHA-256"):
        resource.fetch()
    assert resource.is_missing


def test_a_cut_download_is_not_kept_and_the_next_try_works(server, package):
    server.withheld = 100
    with pytest.raises(UnavailableError, match="Could not download the toy"):
        package.fetch()
    assert package.is_missing
    server.withheld = 0
    assert (package.fetch() / "weights").exists()


def test_a_package_out_of_reach_can_be_put_in_place_as_the_message_says(server, package, tmp_path):
    server.status = 404
    with pytest.raises(UnavailableError) as refusal:
        package.fetch()
    assert f"{server.url}/channel/noarch/toy-1-0.tar.bz2" in str(refusal.value)
    assert f"put it in {tmp_path}" in str(refusal.value)
    (tmp_path / "toy-1-0.tar.bz2").write_bytes(ARCHIVE)
    with pytest.raises(UnavailableError, match="Delete it"):
        replace(package, sha256="0" * 64).fetch()
    assert (package.fetch() / "weights").exists()


def test_a_hub_model_out_of_reach_says_what_to_put_where(server, model):
    server.status = 404
    with pytest.raises(UnavailableError) as refusal:
        model.fetch()
    assert "onnx/model.onnx from huggingface.co/toys/toy" in str(refusal.value)
    assert str(model.folder) in str(refusal.value)


@pytest.mark.parametrize(("method", "needs_encoder"), [("learned", True), ("paper", False)])
def test_with_no_network_detect_names_every_download_with_no_waiting_or_building(
    server, model, tmp_path, monkeypatch, method, needs_encoder
):
    server.shutdown()
    server.server_close()
    monkeypatch.setitem(vars(PARSER), "channel", f"{server.url}/channel")
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("It waited to try again."))
    monkeypatch.setattr(Derived, "fill", lambda *_: pytest.fail("It began to build."))
    (rows := tmp_path / "rows.txt").write_text("Time is a thief.")
    with pytest.raises(SystemExit) as refusal:
        call_command("detect", "metaphors", rows, "--method", method)
    assert f"{PARSER.archive} on another machine and put it in {tmp_path}" in str(refusal.value)
    assert (f"put them in {ENCODER.folder}" in str(refusal.value)) is needs_encoder


def test_a_builder_that_fails_gives_its_cause(server):
    derived = Derived(name="toy", version="1", title="the toy", builder="no_such_builder")
    with pytest.raises(UnavailableError, match=r"the toy: .*No module named no_such_builder"):
        derived.fetch()
    assert derived.is_missing


@pytest.mark.parametrize("name", ["wn", "no-such-package"])
def test_a_missing_data_file_names_its_package(name):
    with pytest.raises(UnavailableError, match=f"“{name}” lacks"):
        installed_file(name, "absent", "")
