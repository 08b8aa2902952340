from collections import defaultdict
from pathlib import Path

import pytest

from classifier.metaphors.learned.training.data import read_lessons
from classifier.metaphors.learned.training.report import spearman
from classifier.metaphors.learned.training.written import written_sentences
from classifier.metaphors.master_list import model_label
from classifier.text import word_spans

TRAIN = Path(__file__).parents[6] / "shared/data/metaphors/train"


def test_every_written_sentence_labels_whole_words():
    for sentence in written_sentences():
        assert sentence.labels, sentence.text
        assert set(sentence.labels) <= set(word_spans(sentence.text)), sentence.text


def test_no_written_sentence_is_in_the_master_metaphor_list():
    assert [one.text for one in written_sentences() if model_label(one.text)] == []


@pytest.mark.skipif(not TRAIN.is_dir(), reason="the training sets are not here")
def test_cropping_and_framing_keep_each_mark_on_its_word_and_each_set_is_partly_held_out():
    sides = defaultdict(set)
    for lesson in read_lessons(TRAIN):
        sides[lesson.source].add(lesson.is_held_out)
        for mark in lesson.marks:
            word = lesson.text[slice(*mark.span)]
            assert word == word.strip() != ""
    assert all(both == {True, False} for both in sides.values())


def test_spearman_gives_ties_their_mean_rank():
    assert spearman([1, 2, 2, 30], [1, 2, 3, 4]) == pytest.approx(0.9**0.5)
