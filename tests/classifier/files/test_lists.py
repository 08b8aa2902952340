import pytest

from classifier.files.reading import read
from classifier.tasks import METAPHORS


def test_a_list_in_lower_case_with_abbreviations_and_no_stops_stays_a_list(tmp_path):
    lines = [
        f"mr. baker said that plan {n} would {'slowly and surely ' * (n % 4)}drain the u.s. fund"
        for n in range(100)
    ]
    (path := tmp_path / "list.txt").write_text("\n".join(lines))
    assert [record.text for record in read(path, METAPHORS, None)] == lines


@pytest.mark.parametrize(
    ("suffix", "lines"),
    [
        ("txt", ["Time is money.", "Love is a journey."]),
        ("csv", ["text,label", "Time is money.,dead", "Love is a journey.,live"]),
        ("jsonl", ['{"text": "Time is money."}', '{"text": "Love is a journey."}']),
        ("json", ["[", '{"text": "Time is money."},', '{"text": "Love is a journey."}', "]"]),
    ],
)
@pytest.mark.parametrize(("fence", "ending"), [("```", "\n"), ("```` ", "\r\n")])
def test_the_code_fence_around_a_copied_file_is_no_item(metaphors, suffix, lines, fence, ending):
    copied = ending.join([fence + suffix, *lines, fence])
    for name in f"copied.{suffix}", "copied.txt":
        records = metaphors.read(name, copied)
        assert [record.text for record in records] == ["Time is money.", "Love is a journey."]
        assert records == metaphors.read(name, ending.join(["", *lines]))


def test_a_code_fence_inside_a_cell_stays(metaphors):
    [record] = metaphors.read("copied.csv", '```\ntext\n"Run\n```\nmake\n```\nnow."\n```\n')
    assert record.text.count("```") == 2
