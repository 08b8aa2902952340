"""MPNet's weights (Song et al. 2020), in the form that both training and the ONNX graph use."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from classifier.errors import UnavailableError
from classifier.metaphors.learned.files import BASE_FILE, ENCODER
from classifier.metaphors.learned.pieces import WINDOW
from classifier.resources.cache import verify

Floats = NDArray[np.float32]

WIDTH, HEADS, EPSILON = 768, 12, 1e-5
_FIRST_POSITION = 2
_PARTS = {
    "mix": "attention.attn.o",
    "mix_norm": "attention.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


@dataclass(frozen=True, slots=True)
class Base:
    pieces: Floats
    positions: Floats
    attention_bias: Floats
    """By head, attending place and attended place."""
    parts: dict[str, tuple[Floats, Floats]]
    """The weight and bias of each linear map and layer norm, under names such as "3.up"."""


def read_base(layers: int) -> Base:
    folder = ENCODER.fetch()
    remedy = f"{folder} must hold a copy of {ENCODER.repository}."
    for name, sha256 in ENCODER.files.items():
        if not (folder / name).is_file():
            raise UnavailableError(f"{name} is missing. {remedy}")
        # The trained parameters are changes to these very weights, and fit no others.
        verify(folder / name, sha256, remedy)
    return _arrange(folder / BASE_FILE, layers)


def _arrange(file: Path, layers: int) -> Base:
    stored = load_file(file)

    def part(*names: str) -> tuple[Floats, Floats]:
        return (
            np.concatenate([stored.pop(f"{name}.weight") for name in names]),
            np.concatenate([stored.pop(f"{name}.bias") for name in names]),
        )

    parts = {"norm": part("embeddings.LayerNorm")}
    for layer in range(layers):
        prefix = f"encoder.layer.{layer}"
        parts[f"{layer}.attend"] = part(*(f"{prefix}.attention.attn.{role}" for role in "qkv"))
        parts |= {f"{layer}.{ours}": part(f"{prefix}.{theirs}") for ours, theirs in _PARTS.items()}
    return Base(
        stored["embeddings.word_embeddings.weight"],
        stored["embeddings.position_embeddings.weight"][_FIRST_POSITION:][:WINDOW],
        stored["encoder.relative_attention_bias.weight"][_distance_buckets()].transpose(2, 0, 1),
        parts,
    )


def _distance_buckets() -> NDArray[np.int64]:
    """Sixteen for each direction: exact up to a distance of 8, and then logarithmic up to 128."""
    ahead = np.arange(WINDOW) - np.arange(WINDOW)[:, None]
    distance = np.abs(ahead)
    far = 8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(np.int64)
    buckets: NDArray[np.int64] = np.where(distance < 8, distance, far) + 16 * (ahead > 0)
    return buckets
