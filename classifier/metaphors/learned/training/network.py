"""The model in PyTorch: a frozen encoder with low-rank changes (Hu et al. 2021), and a head."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from classifier.metaphors.learned.clues import CLUES
from classifier.metaphors.learned.mpnet import EPSILON, HEADS, WIDTH, Floats, read_base
from classifier.metaphors.learned.training.batches import Batch

RANK, HIDDEN = 12, 128
_CHANGE_SCALE = 2
_CLUE_SCALE = 3
"""There are few clues beside 1,536 numbers from the encoder, and they would learn too slowly."""


def _frozen(array: Floats) -> Tensor:
    return torch.from_numpy(array).bfloat16()


class _Linear(nn.Module):
    def __init__(self, weight: Floats, bias: Floats) -> None:
        super().__init__()
        self.weight, self.bias = _frozen(weight), _frozen(bias)
        outputs, inputs = weight.shape
        self.left = nn.Parameter(torch.zeros(outputs, RANK))
        self.right = nn.Parameter(torch.randn(RANK, inputs) * 0.6 / inputs**0.5)

    def forward(self, vectors: Tensor) -> Tensor:
        narrow = functional.linear(vectors, self.right.bfloat16())
        product = functional.linear(vectors, self.weight, self.bias)
        return product.addmm_(narrow, self.left.bfloat16().T, alpha=_CHANGE_SCALE)


class Network(nn.Module):
    def __init__(self, layers: int) -> None:
        super().__init__()
        base = read_base(layers)
        self._layers = layers
        self._pieces, self._positions = _frozen(base.pieces), _frozen(base.positions)
        self._bias = _frozen(base.attention_bias)
        self._norms = {
            name: (_frozen(weight), _frozen(bias))
            for name, (weight, bias) in base.parts.items()
            if name.endswith("norm")
        }
        self._maps = {
            name: _Linear(*part) for name, part in base.parts.items() if name not in self._norms
        }
        self.changes = nn.ModuleList(self._maps.values())
        self.hidden = nn.Linear(2 * WIDTH + CLUES, HIDDEN)
        self.output = nn.Linear(HIDDEN, 3)

    def forward(self, batch: Batch) -> Tensor:
        """For each taught word, the logits of metaphor, salience and novelty."""
        alone = self._pieces[batch.ids.flatten()]
        state = self._norm("norm", alone + self._positions[batch.positions.flatten()])
        apart = batch.sentences[:, None, :, None] != batch.sentences[:, None, None, :]
        bias = self._bias.masked_fill(apart, -1e4)
        for layer in range(self._layers):
            state = self._layer(layer, state, bias)
        halves = [
            functional.layer_norm(batch.pooling @ x.float(), (WIDTH,)) for x in (state, alone)
        ]
        inputs = torch.cat([*halves, _CLUE_SCALE * batch.clues], dim=1)
        inputs = functional.dropout(inputs, 0.2, self.training)
        logits: Tensor = self.output(functional.relu(self.hidden(inputs)))
        return logits

    def _layer(self, layer: int, state: Tensor, bias: Tensor) -> Tensor:
        joined = self._maps[f"{layer}.attend"](state).view(len(bias), -1, 3, HEADS, WIDTH // HEADS)
        query, key, value = (role.transpose(1, 2) for role in joined.unbind(2))
        seen = functional.scaled_dot_product_attention(query, key, value, bias)
        mixed = self._maps[f"{layer}.mix"](seen.transpose(1, 2).reshape(-1, WIDTH))
        state = self._norm(f"{layer}.mix_norm", state + mixed)
        wide = functional.gelu(self._maps[f"{layer}.up"](state))
        return self._norm(f"{layer}.down_norm", state + self._maps[f"{layer}.down"](wide))

    def _norm(self, name: str, vectors: Tensor) -> Tensor:
        return functional.layer_norm(vectors, (WIDTH,), *self._norms[name], eps=EPSILON)

    def trained(self) -> dict[str, NDArray[np.float16]]:
        """What ships, with the scales folded in."""
        hidden = self.hidden.weight.detach().clone()
        hidden[:, -CLUES:] *= _CLUE_SCALE
        tensors = {
            "hidden.weight": hidden,
            "hidden.bias": self.hidden.bias,
            "output.weight": self.output.weight,
            "output.bias": self.output.bias,
        }
        for name, part in self._maps.items():
            tensors |= {f"{name}.left": _CHANGE_SCALE * part.left, f"{name}.right": part.right}
        return {name: tensor.detach().half().numpy() for name, tensor in tensors.items()}
