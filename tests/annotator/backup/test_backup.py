"""On the tests' own database, which is PostgreSQL if FIGURA_TEST_DATABASE_URL is set."""

import json
import random
import stat
import threading
import zipfile
from collections import defaultdict
from itertools import pairwise

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils import timezone
from filelock import FileLock

from annotator.backup import archive, files, restoring, tables
from annotator.backup.restoring import restore
from annotator.backup.saving import back_up
from annotator.exporting.exports import delete_export
from annotator.management import base
from annotator.models import Export, Job, Project, Worker
from annotator.team.projects import create_project
from classifier.errors import FiguraError
from classifier.tasks import IDIOMS
from tests.annotator.cast import sentences, work


def everything(settings):
    """Without Django's permissions, which it makes anew when it migrates."""
    rows = {
        name: list(table._base_manager.order_by("pk").values_list())
        for name, table in tables.tables_of(apps).items()
        if name.startswith("annotator_") or name == "auth_user"
    }
    root = settings.FIGURA_FILES
    return rows, {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def rewritten(path, change):
    """A sound zip whose manifest and members were changed."""
    with zipfile.ZipFile(path) as source:
        members = {name: source.read(name) for name in source.namelist()}
    manifest = json.loads(members[archive.MANIFEST])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as target:
        for name, content in (members | {archive.MANIFEST: json.dumps(manifest)}).items():
            target.writestr(name, content)


@pytest.fixture
def saved(metaphors, tmp_path):
    metaphors.ada.upload([{"text": "Żółć\t\\N 😀 is a\nflood.", "genre": "verse"}, *sentences(2)])
    metaphors.ann.decide(1, "live", flagged=True, note="", seconds=0.1)
    metaphors.ada.download()
    back_up(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def test_a_restore_brings_back_every_row_and_file_and_the_search(metaphors, saved, settings):
    before = everything(settings)
    metaphors.bob.decide(2, "dead")
    delete_export(Export.objects.get())
    metaphors.ada.download(format="csv")
    restore(saved, overwrite=True)
    assert everything(settings) == before
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    metaphors.ada.client.force_login(metaphors.ada.user)
    assert metaphors.ada.found(q="zolc") == metaphors.ada.found(**{"column.genre": "verse"}) == [1]
    metaphors.ada.decide(2, "literal")
    assert metaphors.ada.get("report")["gold"] == 2


def test_a_running_job_is_taken_up_again_and_no_id_is_used_twice(metaphors, saved):
    gone = create_project("Gone", IDIOMS).pk
    Project.objects.filter(pk=gone).delete()
    job = Job.objects.filter(kind="export")
    job.update(state="running", worker="1@elsewhere", beat_at=timezone.now())
    back_up(saved)
    restore(saved, overwrite=True)
    work("export")
    assert (job.get().state, job.get().attempt) == ("done", 2)
    assert create_project("New", IDIOMS).pk > gone


def test_work_done_during_a_backup_is_neither_blocked_nor_half_saved(metaphors, saved, settings):
    def go_on_working():
        metaphors.bob.decide(2, "dead")
        delete_export(Export.objects.get())
        connection.close()

    def meanwhile(step, done, total):
        if (step, done) == ("Saving tables", 0):
            (person := threading.Thread(target=go_on_working)).start()
            person.join(30)

    before = everything(settings)
    back_up(saved, meanwhile)
    assert not Export.objects.exists()
    restore(saved, overwrite=True)
    assert everything(settings) == before


def test_progress_moves_within_one_large_table_or_file(metaphors, saved, monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 10)
    metaphors.ada.upload(sentences(300))
    (metaphors.project.folder / "large").write_bytes(bytes(20 * 2**20))
    heard = defaultdict(list)

    def listen(step, done, total):
        heard[step].append(done / (total or 1))

    back_up(saved, listen)
    restore(saved, overwrite=True, progress=listen)
    for step in (
        "Saving tables",
        "Saving files",
        "Checking the backup",
        "Unpacking files",
        "Loading tables",
    ):
        assert (heard[step][0], heard[step][-1]) == (0, 1)
        assert max(after - before for before, after in pairwise(heard[step])) < 0.1


def test_off_a_terminal_the_commands_tell_their_progress(saved, capsys, monkeypatch):
    monkeypatch.setattr(base, "SECONDS_BETWEEN_LINES", 0)
    call_command("backup", saved)
    printed = capsys.readouterr()
    assert (printed.out, "Saving tables: 100%" in printed.err) == (f"{saved}\n", True)
    call_command("restore", saved, "--overwrite")
    assert "Loading tables: 100%" in capsys.readouterr().err


def test_a_backup_that_fails_keeps_the_earlier_one_and_leaves_nothing(saved, settings):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = everything(settings), saved.read_bytes(), sorted(saved.parent.iterdir())
    with pytest.raises(KeyboardInterrupt):
        back_up(saved, interrupt)
    assert (everything(settings), saved.read_bytes(), sorted(saved.parent.iterdir())) == before


def test_a_backup_replaces_no_other_kind_of_file(saved):
    saved.write_text("My thesis")
    with pytest.raises(FiguraError, match="not a Figura backup"):
        back_up(saved)
    with pytest.raises(FiguraError, match="not a Figura backup"):
        restore(saved, overwrite=True)
    assert saved.read_text() == "My thesis"


def test_a_restore_refuses_a_site_that_has_data_or_is_in_use(saved, settings):
    with pytest.raises(FiguraError, match="already has data"):
        restore(saved)
    with FileLock(settings.FIGURA_HOME / "serve.lock"), pytest.raises(FiguraError, match="serving"):
        restore(saved, overwrite=True)
    Worker.objects.create(name="1@elsewhere", beat_at=timezone.now())
    with pytest.raises(FiguraError, match="A worker is using"):
        restore(saved, overwrite=True)


def test_only_files_that_the_backup_lacks_count_as_data(saved):
    with archive.opened(saved) as opened:
        assert not files.would_be_lost(*opened)
        Export.objects.get().path.write_text("Changed")
        assert files.would_be_lost(*opened)


@pytest.mark.parametrize("stage", ["loading", "committing"])
def test_a_restore_that_fails_changes_nothing(metaphors, saved, settings, monkeypatch, stage):
    def fail():
        raise OperationalError("The disk is full.")

    metaphors.bob.decide(2, "dead")
    metaphors.ada.download(format="csv")
    before = everything(settings)
    if stage == "loading":
        rewritten(saved, lambda _, members: members.update({"tables/annotator_member.jsonl": b""}))
    else:
        monkeypatch.setattr(restoring.connection, "commit", fail, raising=False)
    with pytest.raises((FiguraError, OperationalError), match=r"nothing was changed|disk is full"):
        restore(saved, overwrite=True)
    monkeypatch.undo()
    assert everything(settings) == before
    assert metaphors.ada.found(q="zolc") == [1]


def test_a_cut_or_changed_backup_is_refused_or_reads_the_same(saved):
    def contents():
        with archive.opened(saved) as (backup, manifest):
            return manifest, {name: backup.read(name) for name in backup.namelist()}

    sound, expected, chance, refused = saved.read_bytes(), contents(), random.Random(1), 0
    for place in chance.sample(range(2, len(sound)), 150):
        saved.write_bytes(sound[:place])
        with pytest.raises(FiguraError, match="cut short"):
            contents()
        saved.write_bytes(sound[:place] + bytes([sound[place] ^ 0xFF]) + sound[place + 1 :])
        try:
            assert contents() == expected  # The byte was a date or the like.
        except FiguraError:
            refused += 1
    assert refused > 75


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda manifest, _: manifest["migrations"].append(["annotator", "9999_x"]),
            "newer Figura",
        ),
        (lambda manifest, _: manifest.update(format=2), "newer Figura"),
        (lambda manifest, _: manifest.pop("tables"), "manifest cannot be read"),
        (lambda _, members: members.pop("tables/auth_user.jsonl"), "auth_user.jsonl is missing"),
        (
            lambda manifest, members: (
                manifest["files"].append("project-1/../../x"),
                members.update({"files/project-1/../../x": b""}),
            ),
            "outside every project",
        ),
    ],
)
def test_a_backup_that_cannot_be_used_is_refused_with_the_cause(saved, change, cause):
    rewritten(saved, change)
    with pytest.raises(FiguraError, match=cause):
        restore(saved, overwrite=True)


def test_every_table_is_saved_or_rebuilt_or_left_out_on_purpose(saved):
    with archive.opened(saved) as (_, manifest):
        known = {*manifest.tables, *tables.LEFT_OUT, "django_migrations"}
    others = set(connection.introspection.table_names()) - known
    assert all(name.startswith("annotator_search") for name in others)
