"""What users stored with each release opens today, and shows what it showed then."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))
SHOW = (
    "import json; from tests.annotator.releases.recording import set_up, shown;"
    " set_up(); print(json.dumps(shown()))"
)


def as_far_as(then, now):
    """Without the keys that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


@pytest.mark.parametrize("stored", ["backup", "data-folder"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_what_a_release_stored_shows_the_same_today(release, stored, tmp_path):
    site = Site(tmp_path)
    if stored == "backup":
        site.command("restore", release / "backup.zip")
    else:
        shutil.unpack_archive(release / "data-folder.zip", tmp_path)
        site.command("report", "--project", "Idioms")  # Any command migrates as it starts.
    shown = subprocess.run(
        [sys.executable, "-c", SHOW],
        env=site.environment,
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert not shown.returncode, shown.stderr
    then = json.loads(gzip.decompress((release / "shown.json.gz").read_bytes()))
    assert as_far_as(then, json.loads(shown.stdout)) == then
