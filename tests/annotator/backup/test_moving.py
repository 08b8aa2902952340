"""The commands, between folders, releases and databases."""

import json
import os
import sqlite3
import zipfile
from contextlib import closing
from importlib.resources import files
from urllib.parse import urlsplit

import pytest

from tests.server import Site

DEMO = files("annotator") / "demo" / "idioms.jsonl"


@pytest.fixture
def postgresql():
    """The address of an empty database."""
    if not (url := os.environ.get("FIGURA_TEST_DATABASE_URL")):
        pytest.skip("FIGURA_TEST_DATABASE_URL names no PostgreSQL server.")
    import psycopg

    name = f"figura_moving_{os.getpid()}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def contents(backup):
    with zipfile.ZipFile(backup) as archive:
        return {
            name: sorted(map(json.loads, archive.open(name)), key=lambda row: row[0])
            for name in archive.namelist()
            # PostgreSQL respells the JSON columns of the others, which the export compares.
            if name.endswith(("_item.jsonl", "_decision.jsonl", "_import.jsonl", "_tally.jsonl"))
        }


def test_a_site_moves_to_postgresql_in_its_own_folder_and_back(postgresql, tmp_path):
    def found(site):
        return site.command("export", "--project", "I", "--filters", "q=przyslowiowa").stdout

    first, moved = Site(tmp_path / "a"), Site(tmp_path / "a", DATABASE_URL=postgresql)
    first.command("import", DEMO, "--project", "I", "--task", "idioms")
    assert (expected := found(first))
    first.command("backup", tmp_path / "there.zip")
    moved.command("restore", tmp_path / "there.zip")
    assert found(moved) == expected
    moved.command("backup", tmp_path / "back.zip")
    (last := Site(tmp_path / "b")).command("restore", tmp_path / "back.zip")
    assert found(last) == expected
    assert contents(tmp_path / "there.zip") == contents(tmp_path / "back.zip")


def test_an_older_database_is_backed_up_before_migrating_and_that_backup_restores(tmp_path):
    site = Site(tmp_path)
    assert "nothing to back up" in site.command("backup", check=False).stderr
    site.command("migrate", "annotator", "0001")
    with closing(sqlite3.connect(tmp_path / "figura.sqlite3")) as old, old:
        old.execute(
            "INSERT INTO auth_user (username, password, first_name, last_name, email, is_superuser,"
            " is_staff, is_active, date_joined, last_login) VALUES ('ada', '', '', '', '', 1, 0, 1,"
            " '2020-01-01', '2020-01-01')"
        )
    told = site.command("import", DEMO, "--project", "I", "--task", "idioms").stderr
    (backup,) = tmp_path.glob("backups/*")
    assert str(backup) in told

    # Over a database that is past reading, which is when a backup is most needed.
    (tmp_path / "figura.sqlite3").write_bytes(b"Not a database." * 1000)
    assert "is damaged" in site.command("restore", backup, check=False).stderr
    site.command("restore", backup, "--overwrite")
    assert list(tmp_path.glob("figura.sqlite3.damaged-*"))
    site.command("migrate", "--check")
    with closing(sqlite3.connect(tmp_path / "figura.sqlite3")) as new:
        assert new.execute("SELECT username FROM auth_user").fetchall() == [("ada",)]
        assert not new.execute("SELECT * FROM annotator_project").fetchall()
