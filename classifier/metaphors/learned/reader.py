"""The shipped model's reading of a text: the costly part, which no project's training changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
from cachetools import LRUCache
from numpy.typing import NDArray
from safetensors import safe_open

from classifier.errors import UnavailableError
from classifier.items import Reason
from classifier.metaphors.counts.table import load_table
from classifier.metaphors.learned.clues import Analyser, Analysis, Word
from classifier.metaphors.learned.files import GRAPH_FILE, PARAMETERS_FILE, TUNED_ENCODER
from classifier.metaphors.learned.mpnet import EPSILON, WIDTH, Floats
from classifier.metaphors.learned.pieces import Splitter
from classifier.metaphors.wordnet.lexicon import load_lexicon

METAPHOR, SALIENCE, NOVELTY = range(3)
"""The model's outputs. Salience is whether the word makes its whole sentence figurative."""

REMEMBERED_WORDS = 150_000
_PIECES_AT_ONCE, _PIECES_A_RUN = 8_000, 512


@dataclass(frozen=True, slots=True)
class Reading:
    """Its arrays have a row for each word."""

    words: tuple[Word, ...]
    features: NDArray[np.float16]
    """The last hidden layer, from which a project learns."""
    logits: Floats
    relations: tuple[Reason, ...]


class Reader:
    def __init__(self, folder: Path, parameters: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More cores are better spent on more workers.
        try:
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
            )
            splitter = Splitter(folder)
        except Exception as error:  # Neither library's errors have a narrower base.
            raise UnavailableError(
                f"Could not load {TUNED_ENCODER.title}. Delete {folder}, and Figura will build "
                f"it again. The cause: {error}"
            ) from error
        self._analyser = Analyser(splitter, load_lexicon(), load_table())
        with safe_open(parameters, "numpy") as stored:
            self._hidden, self._hidden_bias, self._output, self._output_bias = (
                stored.get_tensor(f"{layer}.{part}").astype(np.float32).T
                for layer in ("hidden", "output")
                for part in ("weight", "bias")
            )
        self.feature_count = len(self._hidden_bias)
        self._lock = Lock()
        self._remembered = LRUCache[str, Reading](
            REMEMBERED_WORDS, lambda reading: len(reading.words) + 1
        )

    def read(self, texts: Iterable[str]) -> dict[str, Reading]:
        """The texts must have passed the screen."""
        with self._lock:
            known = {text: self._remembered.get(text) for text in texts}
            readings = {text: reading for text, reading in known.items() if reading}
            # In order of length, so that windows of one length meet and run together.
            unread = sorted((text for text in known if text not in readings), key=len)
            waiting: dict[str, Analysis] = {}
            pieces = 0
            for text, analysis in zip(unread, self._analyser.analyse(unread), strict=True):
                waiting[text] = analysis
                pieces += len(analysis.pieces.ids)
                if pieces >= _PIECES_AT_ONCE or text == unread[-1]:
                    fresh = dict(zip(waiting, self._read([*waiting.values()]), strict=True))
                    readings |= fresh
                    self._remembered.update(fresh)
                    waiting, pieces = {}, 0
            return readings

    def _read(self, analyses: Sequence[Analysis]) -> Iterable[Reading]:
        windows = [analysis.pieces.windows() for analysis in analyses]
        vectors = self._encode({tuple(window) for own in windows for window in own})
        for analysis, own in zip(analyses, windows, strict=True):
            pieces = np.concatenate([vectors[tuple(window)][1:-1] for window in own])
            pooling = np.zeros((len(analysis.words), len(pieces)), np.float32)
            for row, places in zip(pooling, analysis.pieces.words.values(), strict=True):
                row[places.start : places.stop] = 1 / len(places)
            halves = (pooling @ pieces).reshape(-1, 2, WIDTH)
            halves -= halves.mean(axis=2, keepdims=True)
            halves /= np.sqrt(np.square(halves).mean(axis=2, keepdims=True) + EPSILON)
            inputs = np.hstack([halves.reshape(-1, 2 * WIDTH), analysis.clues])
            features = np.maximum(inputs @ self._hidden + self._hidden_bias, 0)
            logits = features @ self._output + self._output_bias
            yield Reading(analysis.words, features.astype(np.float16), logits, analysis.relations)

    def _encode(self, windows: Iterable[tuple[int, ...]]) -> dict[tuple[int, ...], Floats]:
        """Nothing is padded, so a window's vectors do not depend on its company."""
        by_length = defaultdict(list)
        for window in windows:
            by_length[len(window)].append(window)
        vectors: dict[tuple[int, ...], Floats] = {}
        for length, alike in by_length.items():
            count = _PIECES_A_RUN // length
            for start in range(0, len(alike), count):
                run = alike[start : start + count]
                [encoded] = self._session.run(None, {"ids": np.array(run, np.int64)})
                vectors.update(zip(run, encoded, strict=True))
        return vectors


_open = cache(Reader)


def load_reader() -> Reader:
    """The process's one reader, whose encoder is fetched and built first if it is missing."""
    return _open(TUNED_ENCODER.fetch(), PARAMETERS_FILE)
