"""The real settings, in a data folder of the tests' own."""

import atexit
import os
import shutil
import tempfile

os.environ["FIGURA_HOME"] = tempfile.mkdtemp(prefix="figura-tests-")
atexit.register(shutil.rmtree, os.environ["FIGURA_HOME"], ignore_errors=True)
# A developer's own server must never be what the tests write to.
for name in ("DATABASE_URL", "CELERY_BROKER_URL", "FIGURA_FILES", "FIGURA_URL"):
    os.environ.pop(name, None)
if url := os.environ.get("FIGURA_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATABASES, FIGURA_HOME  # noqa: E402

if not url:
    # A file, as in production: threads must be able to share it.
    DATABASES["default"]["TEST"] = {"NAME": FIGURA_HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
