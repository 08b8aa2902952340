import pytest

from classifier.corpus.building import build_index
from classifier.corpus.index import Corpus
from classifier.dictionary.evidence import find_evidence
from classifier.idioms.markers import MarkerSet


@pytest.mark.parametrize("form", ["bić pianę", "bicie piany"])
def test_a_verb_and_its_gerund_are_evidence_for_each_other(tmp_path, form):
    uses = ["On bije pianę.", "Bicie piany trwa.", "Dość bicia piany.", "Nudzi biciem piany."]
    (tmp_path / "a.txt").write_text("\n".join([*uses, "Słychać bicie dzwonów."]))
    build_index([tmp_path / "a.txt"], tmp_path / "index", "pl")
    found = find_evidence(Corpus([tmp_path / "index"]), [form], MarkerSet("pl", ["przysłowiowy"]))
    assert (found.frequency, {line.text for line in found.concordance}) == (4, set(uses))
