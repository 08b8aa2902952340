from classifier.files.reading import read
from classifier.tasks import METAPHORS


def test_a_list_in_lower_case_with_abbreviations_and_no_stops_stays_a_list(tmp_path):
    lines = [
        f"mr. baker said that plan {n} would {'slowly and surely ' * (n % 4)}drain the u.s. fund"
        for n in range(100)
    ]
    (path := tmp_path / "list.txt").write_text("\n".join(lines))
    assert [record.text for record in read(path, METAPHORS, None)] == lines
