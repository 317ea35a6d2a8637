"""A two-layer BERT with seeded random weights, so that tests need no download.

The models in tests/models record its fingerprint: its weights and vocabulary must never change.
"""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers.implementations import BertWordPieceTokenizer

WIDTH = 16
LAYER_COUNT = 2
_CHARACTERS = string.ascii_lowercase + string.digits
_VOCABULARY = [
    *"[PAD] [UNK] [CLS] [SEP] [MASK]".split(),
    *"the an and of to in on for with at by from it you he she we they was is not".split(),
    *_CHARACTERS,
    *string.punctuation,
    *(f"##{character}" for character in _CHARACTERS),
]


def list_weight_shapes():
    shapes = {
        "embeddings.word_embeddings.weight": (len(_VOCABULARY), WIDTH),
        "embeddings.position_embeddings.weight": (128, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
        "embeddings.LayerNorm.weight": (WIDTH,),
        "embeddings.LayerNorm.bias": (WIDTH,),
    }
    modules = "attention.self.query attention.self.key attention.self.value attention.output.dense"
    modules += " attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
    for layer in range(LAYER_COUNT):
        for module in modules.split():
            shapes[f"encoder.layer.{layer}.{module}.weight"] = (WIDTH,) if "LayerNorm" in module else (WIDTH, WIDTH)
            shapes[f"encoder.layer.{layer}.{module}.bias"] = (WIDTH,)
    return shapes


def write_tiny_encoder(directory):
    directory.mkdir(parents=True, exist_ok=True)
    random_state = np.random.RandomState(0)  # Its stream is frozen across numpy releases.
    weights = {}
    for name, shape in list_weight_shapes().items():
        scale = 1 if "word_embeddings" in name else 0.1
        weights[name] = random_state.normal(name.endswith("LayerNorm.weight"), scale, shape).astype(np.float32)
    save_file(weights, directory / "model.safetensors")
    config = {
        "model_type": "bert",
        "vocab_size": len(_VOCABULARY),
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": LAYER_COUNT,
        "num_attention_heads": 2,
        "max_position_embeddings": 128,
    }
    (directory / "config.json").write_text(json.dumps(config))
    (directory / "vocab.txt").write_text("\n".join(_VOCABULARY) + "\n")
    (directory / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer", "do_lower_case": true}')
    BertWordPieceTokenizer(str(directory / "vocab.txt")).save(str(directory / "tokenizer.json"))
    return directory
