import pytest
from django.db import connection

from annotator.predicting import loading
from classifier.tasks import IDIOMS, METAPHORS
from tests.annotator.cast import Team


@pytest.fixture
def site(transactional_db, settings, tmp_path):
    """An empty database whose transactions really commit, and an empty folder for files."""
    settings.FIGURA_FILES = tmp_path / "files"
    loading._load.cache_clear()
    # Django's flush passes over this unmanaged table.
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM annotator_search")


@pytest.fixture
def metaphors(site):
    return Team(METAPHORS, "Metaphors")


@pytest.fixture
def idioms(site):
    return Team(IDIOMS, "Idioms")
