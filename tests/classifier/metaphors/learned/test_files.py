import pytest

from classifier.errors import UnavailableError
from classifier.metaphors.learned.files import ENCODER, PARAMETERS_FILE, TUNED_ENCODER
from classifier.metaphors.learned.reader import Reader
from classifier.resources.catalogue import CATALOGUE


def test_the_shipped_parameters_stay_under_five_megabytes():
    assert PARAMETERS_FILE.stat().st_size < 5_000_000


def test_the_encoder_is_fetched_before_the_model_that_is_built_from_it():
    assert CATALOGUE.index(ENCODER) < CATALOGUE.index(TUNED_ENCODER)


def test_a_folder_with_another_encoder_is_refused_and_nothing_is_kept(tmp_path, monkeypatch):
    for name in ENCODER.files:
        (tmp_path / name).write_text("another model")
    monkeypatch.setenv("FIGURA_ENCODER", str(tmp_path))
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path / "cache"))
    with pytest.raises(UnavailableError, match="must hold a copy of sentence-transformers/"):
        TUNED_ENCODER.fetch()
    assert TUNED_ENCODER.is_missing


def test_a_folder_with_no_encoder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGURA_ENCODER", str(tmp_path / "absent"))
    monkeypatch.setenv("FIGURA_CACHE", str(tmp_path))
    with pytest.raises(UnavailableError, match="must hold a copy of sentence-transformers/"):
        TUNED_ENCODER.fetch()


def test_a_damaged_model_says_what_to_delete(tmp_path):
    with pytest.raises(UnavailableError, match=f"Delete {tmp_path}"):
        Reader(tmp_path, PARAMETERS_FILE)
