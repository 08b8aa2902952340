from collections import Counter
from random import Random

import pytest
from nltk.metrics.agreement import AnnotationTask

from classifier.agreement import cohen_kappa, fleiss_kappa, krippendorff_alpha


def rated(seed, people, missing=0.0):
    random = Random(seed)
    items = []
    for _ in range(60):
        truth = random.choice("aabc")
        labels = {
            p: random.choice([truth, truth, *"abc"])
            for p in range(people)
            if random.random() >= missing
        }
        items += [labels] * (len(labels) > 1)
    nltk = AnnotationTask(
        [(p, n, label) for n, item in enumerate(items) for p, label in item.items()]
    )
    return Counter(tuple(item.values()) for item in items), nltk


@pytest.mark.parametrize("seed", range(5))
def test_the_coefficients_equal_nltks(seed):
    ratings, nltk = rated(seed, 2)
    assert cohen_kappa(ratings) == pytest.approx(nltk.kappa())
    ratings, nltk = rated(seed, 4)
    # Fleiss' kappa is Scott's pi for many raters, which is NLTK's name for it.
    assert fleiss_kappa(ratings) == pytest.approx(nltk.pi())
    ratings, nltk = rated(seed, 5, missing=0.4)
    assert krippendorff_alpha(ratings) == pytest.approx(nltk.alpha())


@pytest.mark.parametrize("coefficient", [cohen_kappa, fleiss_kappa, krippendorff_alpha])
def test_with_no_items_or_a_single_label_agreement_is_undefined(coefficient):
    assert coefficient({}) is None
    assert coefficient({("a", "a"): 7}) is None
