"""What `pip install .` gives must work with no checkout in sight."""

import subprocess
import sys
from pathlib import Path

from tests.server import Site

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_serves_the_demo_with_its_templates_scripts_and_polish(tmp_path):
    target = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target]
    subprocess.run([*pip, CHECKOUT], check=True, capture_output=True)
    with Site(tmp_path / "home", PYTHONPATH=str(target)) as site:
        where = "import annotator, classifier; print(annotator.__file__, classifier.__file__)"
        assert site.command("shell", "--no-imports", "-c", where).stdout.count(str(target)) == 2
        assert (target / "bin" / "figura").is_file()

        browser = site.start("--demo", "--workers", "0").admin().http
        assert "Pomiń" in browser.get("/projects/1/review", headers={"Accept-Language": "pl"}).text
        assert browser.get("/static/js/review/main.js").is_success
        for task in "metaphors", "idioms":
            demo = target / "annotator" / "demo" / f"{task}.jsonl"
            (site.home / "first.jsonl").write_bytes(demo.read_bytes().splitlines()[0])
            assert '"evidence":[{' in site.command("detect", task, "first.jsonl").stdout
