import pytest

from annotator.predicting import loading
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team


@pytest.fixture
def site(transactional_db, settings, tmp_path):
    """An empty database whose transactions really commit, and an empty folder for files."""
    settings.FIGURA_FILES = tmp_path / "files"
    loading._load.cache_clear()


@pytest.fixture
def metaphors(site):
    return Team(METAPHORS, "Metaphors")


@pytest.fixture
def idioms(site):
    return Team(IDIOMS, "Idioms")
