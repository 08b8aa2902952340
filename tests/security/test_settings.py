import subprocess
import sys

import pytest

from tests.server import Site

HTTPS = "https://figura.example.org"


def test_the_deployment_check_is_clean_behind_https_and_only_there(tmp_path):
    check = "check", "--deploy", "--fail-level", "WARNING"
    assert "no issues" in Site(tmp_path, FIGURA_URL=HTTPS).command(*check).stdout
    assert Site(tmp_path).command(*check, check=False).returncode


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        (
            "DATABASE_URL",
            "postgres://127.0.0.1/figura",
            f"{sys.executable} -m pip install '.[postgresql]'",
        ),
        ("CELERY_BROKER_URL", "redis://127.0.0.1", "pip install '.[redis]'"),
        ("CELERY_BROKER_URL", "127.0.0.1", "must look like redis://"),
        ("FIGURA_UPLOAD_MB", "2 GB", "must be a whole number"),
    ],
)
def test_a_missing_driver_or_a_bad_setting_gets_one_plain_line(tmp_path, setting, value, advice):
    without_drivers = (
        "import sys; sys.modules.update(psycopg=None, redis=None);"
        "from annotator.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", without_drivers, "--version"],
        env=Site(tmp_path, **{setting: value}).environment,
        capture_output=True,
        text=True,
    )
    [line] = done.stderr.splitlines()
    assert advice in line
    assert done.returncode
