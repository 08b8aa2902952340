"""The commands as a script runs them: in their own process, from another folder."""

import json
import signal
import socket
from importlib.resources import files

import psutil
import pytest

from tests.server import Site, eventually

IDIOMS = files("annotator.demo") / "idioms.jsonl"


@pytest.fixture
def home(tmp_path):
    with Site(tmp_path / "home") as site:
        yield site


def test_import_export_and_report_need_no_server_and_find_the_task(home):
    assert "for idioms in pl" in home.command("import", IDIOMS, "--project", "P").stderr
    rows = [
        json.loads(line) for line in home.command("export", "--project", "P").stdout.splitlines()
    ]
    given = [json.loads(line) for line in IDIOMS.read_text(encoding="utf-8").splitlines()]
    assert [(r["id"], r["text"], r["label"]) for r in rows] == [
        (r["id"], r["text"], r.get("label")) for r in given
    ]
    report = json.loads(home.command("report", "--project", "P", "--json").stdout)
    assert (report["items"], report["gold"], report["disputes"], report["agreement"]["alpha"]) == (
        162,
        83,
        3,
        None,
    )


def test_a_failed_import_exits_non_zero_with_the_line_and_leaves_no_project(home):
    (home.home / "bad.jsonl").write_text('{"text": "Fine."}\n{"text": \n')
    failed = home.command("import", "bad.jsonl", "--project", "P", check=False)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Line 2" in failed.stderr
    assert home.command("export", "--project", "P", check=False).stderr.startswith(
        "There is no project “P”"
    )


def test_detect_prints_a_line_for_each_row_and_abstains_on_odd_ones(home):
    texts = [
        "Lawyers are real sharks.",
        "",
        "A lion is a wild animal.",
        "word " * 30_000,
        "Zażółć gęślą jaźń, bo to nie jest po angielsku.",
    ]
    (home.home / "rows.jsonl").write_text(
        "".join(json.dumps({"text": t, "label": "odd"}) + "\n" for t in texts)
    )
    lines = [
        json.loads(line)
        for line in home.command(
            "detect", "metaphors", "rows.jsonl", "--method", "paper"
        ).stdout.splitlines()
    ]
    assert [(line["id"], line["label"]) for line in lines] == [
        (1, "live"),
        (2, None),
        (3, "normal"),
        (4, None),
        (5, None),
    ]
    assert all(line["evidence"][0]["text"] for line in lines)
    assert [path.name for path in home.home.iterdir()] == ["rows.jsonl"]


def test_evaluate_prints_table_4_and_says_which_methods_need_a_corpus(home):
    printed = home.command("evaluate", "idioms", IDIOMS).stdout
    assert "Table 4" in printed
    assert "“pmi+filter” needs a corpus" in printed
    assert (
        "needs a corpus"
        in home.command("detect", "idioms", IDIOMS, "--method", "pmi", check=False).stderr
    )


def test_evaluate_takes_gold_from_decisions_that_agree(home):
    rows = [
        {
            "text": "To przysłowiowy pikuś.",
            "decisions": [{"by": by, "label": label} for by, label in votes],
        }
        for votes in ([("a", "none"), ("b", "none")], [("a", "none"), ("b", "proverb")])
    ]
    (home.home / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    printed = home.command("evaluate", "idioms", "rows.jsonl", "--method", "baseline", "--json")
    assert [json.loads(printed.stdout)[key] for key in ("items", "left_out")] == [1, 1]


def test_cupt_means_idioms_and_an_outputs_suffix_names_its_format(home):
    (home.home / "rows.txt").write_text("Pada deszcz.")
    home.command("import", "rows.txt", "--project", "P", "--task", "idioms")
    home.command("export", "--project", "P", "--output", "out.cupt")
    assert "for idioms" in home.command("import", "out.cupt", "--project", "Q").stderr
    assert (
        "--format"
        in home.command("export", "--project", "P", "--output", "out.tsv", check=False).stderr
    )


def test_a_marker_given_with_a_corpus_joins_the_saved_ones(home):
    (home.home / "a.txt").write_text("To tzw. pikuś.\nTo dosłownie bułka z masłem.\n")
    command = "corpus", "a.txt", "--project", "P", "--marker"
    assert "markers are: tzw.\n" in home.command(*command, "tzw.").stderr
    assert "dosłownie, tzw." in home.command(*command, "dosłownie", "--marker", "tzw.").stderr
    report = json.loads(home.command("report", "--project", "P", "--json").stdout)
    assert [(each["name"], each["snippets"]) for each in report["markers"]] == [
        ("dosłownie", 1),
        ("tzw.", 1),
    ]


def test_evaluate_prints_the_metaphor_papers_tables(home):
    printed = home.command(
        "evaluate", "metaphors", files("annotator.demo") / "metaphors.jsonl", "--method", "paper"
    ).stdout
    assert all(
        title in printed for title in ("Table 2", "Table 3", "Type III", "all types", "always live")
    )


def test_serve_listens_on_loopback_adds_the_demo_and_stops_everything_on_ctrl_c(home):
    home.start("--demo", "--workers", "1")
    admin = home.admin()
    assert [p["name"] for p in admin.api("GET", "projects")["results"]] == [
        "Demo: metaphors",
        "Demo: idioms",
    ]
    eventually(lambda: admin.api("GET", "projects/1/jobs")["workers"] == 1)
    server = psutil.Process(home.process.pid)
    assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
    children = server.children(recursive=True)
    home.process.send_signal(signal.SIGINT)
    assert home.process.wait(20) == 0
    assert not [child for child in children if child.is_running() and child.status() != "zombie"]
    assert home.start("--demo", "--workers", "0").setup_link is None
    assert len(admin.api("GET", "projects")["results"]) == 2


def test_serve_names_a_port_that_is_in_use(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "is in use"
            in home.command("serve", "--port", taken.getsockname()[1], check=False).stderr
        )
