"""Static word vectors from a checkpoint's input embedding matrix. Neither torch nor transformers is imported."""

from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from unsrl_cli.errors import UnsrlError
from unsrl_cli.neural.pretrained import Checkpoint

MAX_SUBWORDS_PER_WORD = 16
MAX_WORD_LENGTH = 100
_MATRIX_KEY = "embeddings.word_embeddings.weight"  # A checkpoint with a task head prefixes it.
_VECTOR_NORM = 10  # About that of a contextual vector, so that one learning rate suits both.
_MAX_CACHED_WORD_COUNT = 1 << 15


class WordEmbeddings:
    """`get_vector(form)` is the mean of the form's subword embeddings, scaled to `_VECTOR_NORM` and cached."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(checkpoint.directory / "tokenizer.json"))
            weights = safe_open(checkpoint.directory / "model.safetensors", "numpy")
            keys = weights.keys()
            matrix_key = next((key for key in keys if key.endswith(_MATRIX_KEY)), _MATRIX_KEY)
            self._matrix = weights.get_slice(matrix_key)  # Memory-mapped; up to 384 MB.
        except Exception as error:  # tokenizers raises bare Exception.
            raise UnsrlError(
                f"the encoder {checkpoint.name} cannot be loaded ({str(error).partition('\n')[0]:.120}). "
                "Give --encoder a complete copy of it, with tokenizer.json and model.safetensors."
            ) from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A word spelled [SEP] is an ordinary word.
        self._unknown_id = self._tokenizer.token_to_id("[UNK]") or 0
        self.get_vector = lru_cache(_MAX_CACHED_WORD_COUNT)(self._compute_vector)

    def _compute_vector(self, form: str) -> NDArray[np.float16]:
        subword_ids = self._tokenizer.encode(form[:MAX_WORD_LENGTH], add_special_tokens=False).ids
        total = reduce(np.add, [self._matrix[i] for i in subword_ids[:MAX_SUBWORDS_PER_WORD] or [self._unknown_id]])
        vector: NDArray[np.float16] = (total * (_VECTOR_NORM / np.sqrt(total @ total))).astype(np.float16)
        return vector
