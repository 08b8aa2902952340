"""The hub's encoder, the parameters that ship with Figura, and the model made from the two."""

import hashlib
from pathlib import Path

from classifier.resources.sources import Derived, HubModel

PARAMETERS_FILE = Path(__file__).with_name("parameters.safetensors")
BASE_FILE, TOKENISER_FILE, GRAPH_FILE = "model.safetensors", "tokenizer.json", "encoder.onnx"

ENCODER = HubModel(
    name="all-mpnet-base-v2",
    version="e8c3b32",
    title="the encoder (420 MB)",
    setting="FIGURA_ENCODER",
    repository="sentence-transformers/all-mpnet-base-v2",
    revision="e8c3b32edf5434bc2275fc9bab85f82640a19130",
    files={
        BASE_FILE: "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
        TOKENISER_FILE: "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
    },
)
TUNED_ENCODER = Derived(
    name="metaphor-encoder",
    # Named after the parameters, so that new ones never meet an encoder built from the old.
    version=f"{hashlib.sha256(PARAMETERS_FILE.read_bytes()).hexdigest()[:12]}-1",
    title="the metaphor model",
    builder="classifier.metaphors.learned.build",
    made_from=(ENCODER,),
)
