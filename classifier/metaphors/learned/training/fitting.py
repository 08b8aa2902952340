"""The training loop and its loss."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from classifier.metaphors.learned.reader import METAPHOR, NOVELTY, SALIENCE
from classifier.metaphors.learned.training.batches import ROWS, Prepared, batches, schedule
from classifier.metaphors.learned.training.data import Mark
from classifier.metaphors.learned.training.network import Network
from classifier.progress import Progress

LEARNING_RATE, WARM_UP_STEPS = 7e-4, 50
SALIENCE_WEIGHT, CROWD_WEIGHT, LIVE_WEIGHT = 0.4, 0.8, 1.0
DOUBT = 0.01
"""No label is taken as certain, which keeps the logits within reach of a project's training."""
LEANING = 0.4
"""Toward metaphor. Most taught words are literal, and held-out F is best with this much."""


def train(
    lessons: Sequence[Prepared], layers: int, epochs: float, progress: Progress
) -> dict[str, NDArray[np.float16]]:
    torch.manual_seed(0)
    network = Network(layers)
    rows = schedule(lessons, epochs, Random(0))
    steps = math.ceil(len(rows) / ROWS)
    optimiser = torch.optim.AdamW(
        network.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True
    )
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    for step, batch in enumerate(batches(rows)):
        progress("Training", step, steps)
        torch.autograd.backward(_loss(network(batch), batch.marks))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
    trained = network.trained()
    trained["output.bias"][METAPHOR] += LEANING
    return trained


def _loss(logits: Tensor, marks: Sequence[Mark]) -> Tensor:
    """Each output learns from the marks that know its answer."""
    facts = [(m.weight, m.metaphor, m.salient, m.live, m.crowd_novelty) for m in marks]
    columns = torch.from_numpy(np.array(facts, np.float32)).T  # None becomes NaN.
    weight, metaphor, salient, live, crowd = columns

    def entropy(output: int, truth: Tensor) -> Tensor:
        soft = truth.nan_to_num().clamp(DOUBT, 1 - DOUBT)
        losses = functional.binary_cross_entropy_with_logits(
            logits[:, output], soft, reduction="none"
        )
        return losses * ~truth.isnan()

    distance = functional.huber_loss(
        logits[:, NOVELTY], crowd.nan_to_num(), reduction="none", delta=2
    )
    total = (
        weight * (entropy(METAPHOR, metaphor) + SALIENCE_WEIGHT * entropy(SALIENCE, salient))
        + LIVE_WEIGHT * entropy(NOVELTY, live)
        + CROWD_WEIGHT * distance * ~crowd.isnan()
    )
    return total.sum() / 100
