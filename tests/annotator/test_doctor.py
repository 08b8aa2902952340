import socket

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotator.models import Worker
from annotator.serving import health
from classifier.resources.catalogue import CATALOGUE
from tests.server import Site


@pytest.fixture
def well(site, tmp_path, monkeypatch):
    Worker.objects.create(name="1@elsewhere", beat_at=timezone.now())
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path / "cache"))
    for resource in CATALOGUE:
        monkeypatch.delenv(resource.setting, raising=False)
        resource.folder.mkdir(parents=True)


@pytest.fixture
def dead_port():
    """Ours for the test's length, with nothing listening on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def failures():
    return {name: f"{one.text} {one.hint}" for name, one in health.examine() if one.hint}


def test_a_healthy_site_passes_every_check(well, capsys):
    call_command("doctor")
    lines = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert lines == [["ok", name] for name in ("Database", "Broker", "Workers", "Models", "Disk")]


def test_each_fault_is_reported_with_what_to_do(well, settings, monkeypatch, dead_port):
    Worker.objects.all().delete()
    CATALOGUE[1].folder.rmdir()
    settings.CELERY_BROKER_URL = f"amqp://ada:secret@127.0.0.1:{dead_port}//"
    monkeypatch.setattr(health, "LEAST_FREE_BYTES", 10**18)
    found = failures()
    assert list(found) == ["Broker", "Workers", "Models", "Disk"]
    assert "CELERY_BROKER_URL" in found["Broker"]
    assert "secret" not in found["Broker"]
    assert "figura worker" in found["Workers"]
    assert CATALOGUE[1].title in found["Models"]
    assert "Free some space" in found["Disk"]


def test_settings_that_name_the_wrong_place_are_found(well, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("FIGURA_SPACY_MODEL", "no_such_model")
    (tmp_path / "file").touch()
    settings.FIGURA_FILES = tmp_path / "file" / "files"
    found = failures()
    assert "no_such_model" in found["Models"]
    assert "FIGURA_FILES" in found["Disk"]


def test_a_database_of_a_newer_release_is_found(well):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("annotator", "9999_later")
    try:
        assert "newer release" in failures()["Database"]
    finally:
        recorder.record_unapplied("annotator", "9999_later")


@pytest.mark.parametrize(("content", "cause"), [(None, "not been set up"), (b"?" * 999, "damaged")])
def test_the_command_fails_and_leaves_the_folder_as_it_was(tmp_path, content, cause):
    if content:
        (tmp_path / "figura.sqlite3").write_bytes(content)
    done = Site(tmp_path, FIGURA_CACHE=str(tmp_path / "cache")).command("doctor", check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert cause in done.stdout
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([content] if content else [])
