from tests.annotator.conftest import idioms, metaphors, site  # noqa: F401
