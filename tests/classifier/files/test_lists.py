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
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_code_fence_around_a_copied_file_is_no_item(metaphors, suffix, lines, ending):
    records = metaphors.read(f"copied.{suffix}", ending.join([f"```{suffix}", *lines, "```"]))
    assert [record.text for record in records] == ["Time is money.", "Love is a journey."]
    assert records[-1].line == len(lines) + 1
