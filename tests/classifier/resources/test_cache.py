import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from classifier.errors import UnavailableError
from classifier.resources import catalogue
from classifier.resources.cache import Resource, cache_folder


@dataclass(frozen=True, kw_only=True)
class Written(Resource):
    write: Callable

    def fill(self, folder):
        self.write(folder)


def resource(write=lambda folder: (folder / "model").write_text("whole"), name="toy", **more):
    return Written(name=name, version="1", title=f"the {name}", write=write, **more)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_resource_is_fetched_into_the_named_cache(cache):
    assert cache_folder() == cache
    assert resource().is_missing
    assert resource().fetch() == cache / "toy-1"
    assert not resource().is_missing


def test_an_interrupted_fetch_leaves_nothing(cache):
    def cut(folder):
        (folder / "model").write_text("ha")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        resource(cut).fetch()
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []


def test_what_a_killed_fetch_left_is_not_kept(cache):
    (cache / "toy-1.partial").mkdir(parents=True)
    (cache / "toy-1.partial/stale").touch()
    assert [path.name for path in resource().fetch().iterdir()] == ["model"]
    assert not list(cache.glob("*partial*"))


def test_two_fetches_at_once_fill_it_once():
    fills = []

    def slow(folder):
        fills.append(folder)
        time.sleep(0.2)
        (folder / "model").write_text("whole")

    with ThreadPoolExecutor() as pool:
        read = pool.map(lambda _: (resource(slow).fetch() / "model").read_text(), range(2))
    assert list(read) == ["whole", "whole"]
    assert len(fills) == 1


def test_a_users_own_copy_is_not_fetched(monkeypatch, tmp_path, cache):
    monkeypatch.setenv("FIGURA_TOY", str(tmp_path))
    assert resource(setting="FIGURA_TOY").fetch() == tmp_path
    assert not cache.exists()


def test_a_cache_that_cannot_be_written_names_the_setting(cache):
    cache.touch()
    with pytest.raises(UnavailableError, match="FIGURA_CACHE"):
        resource().fetch()


def test_only_missing_resources_are_fetched_and_reported(monkeypatch):
    monkeypatch.setattr(catalogue, "CATALOGUE", (resource(name="old"), resource(name="new")))
    resource(name="old").fetch()
    steps = []
    catalogue.fetch_missing(lambda *step: steps.append(step))
    assert steps == [("Fetching the new", 0, 1), ("Models are ready", 1, 1)]
    assert catalogue.missing_resources() == []


def test_what_the_web_process_imports_loads_no_heavy_library():
    code = (
        "import sys, classifier.resources.catalogue, classifier.metaphors.senses,"
        "classifier.metaphors.paper_tables;"
        "print({'spacy', 'nltk', 'numpy', 'rattler', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
