from itertools import islice
from random import Random

import numpy as np
import pytest
from safetensors.numpy import save_file

torch = pytest.importorskip("torch", reason="the `train` extra is not installed")

from classifier.metaphors.counts.table import load_table  # noqa: E402
from classifier.metaphors.learned.build import build  # noqa: E402
from classifier.metaphors.learned.clues import Analyser  # noqa: E402
from classifier.metaphors.learned.files import ENCODER  # noqa: E402
from classifier.metaphors.learned.pieces import Splitter  # noqa: E402
from classifier.metaphors.learned.reader import Reader  # noqa: E402
from classifier.metaphors.learned.training import batches, data, network, written  # noqa: E402
from classifier.metaphors.wordnet.lexicon import load_lexicon  # noqa: E402
from classifier.text import word_spans  # noqa: E402


def test_the_8_bit_graph_computes_what_was_trained_on_packed_rows(tmp_path):
    texts = [sentence.text for sentence in islice(written.written_sentences(), 12)]
    texts.append(" ".join(texts[:8]))
    analyses = Analyser(Splitter(ENCODER.fetch()), load_lexicon(), load_table()).analyse(texts)
    lessons = [
        data.Lesson("", text, tuple(data.Mark(span, False, 1, 0) for span in word_spans(text)), "")
        for text in texts
    ]
    rows = batches.schedule(list(map(batches.prepare, lessons, analyses)), 1, Random(0))
    [batch] = batches.batches(rows)
    torch.manual_seed(0)
    model = network.Network(layers=2).eval()
    for change in model.changes:
        torch.nn.init.normal_(change.left, std=0.05)

    save_file(model.trained(), tmp_path / "parameters")
    build(tmp_path, tmp_path / "parameters")
    readings = Reader(tmp_path, tmp_path / "parameters").read(texts)

    found = np.concatenate([readings[one.lesson.text].logits for row in rows for one in row])
    expected = model(batch).detach().numpy()
    assert np.abs(found - expected).mean() < 0.05 * expected.std(axis=0).mean()
