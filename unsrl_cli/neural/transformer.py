"""Loading a checkpoint with transformers, and running it over subword ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from unsrl_cli.errors import UnsrlError
from unsrl_cli.neural.batching import group_by_length, pad_sequences
from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.pretrained import Checkpoint

_MIN_WINDOW_LENGTH, _MAX_WINDOW_LENGTH = 8, 256
_BATCH_SIZE = 64
_MAX_BATCH_SUBWORDS = 768  # Keeps a batch's activations in the CPU cache.


class Transformer:
    """The first `layer_count` layers of a checkpoint, or all of them for 0."""

    def __init__(self, checkpoint: Checkpoint, layer_count: int, device: torch.device) -> None:
        try:
            with use_seed(), _silence_transformers():
                tokenizer, self.model = _load_checkpoint(checkpoint, layer_count)
        except Exception as error:  # transformers, tokenizers and safetensors each have their own.
            raise UnsrlError(
                f"the encoder {checkpoint.name} cannot be loaded ({str(error).partition('\n')[0]:.120}). "
                "Give --encoder a BERT-like model with its config, tokenizer and safetensors files."
            ) from None
        self.model.to(device).eval()
        self.tokenizer, self.unknown_id = tokenizer.backend_tokenizer, tokenizer.unk_token_id or 0
        self.window_length = _get_window_length(self.model.config)
        encoding = self.tokenizer.encode("a")
        word_positions = [position for position, word_id in enumerate(encoding.word_ids) if word_id is not None]
        self._prefix_ids, self._suffix_ids = encoding.ids[: word_positions[0]], encoding.ids[word_positions[-1] + 1 :]

    def encode_windows(self, windows: list[list[int]]) -> list[NDArray[np.float32]]:
        """Return the [subwords, width] last hidden states of each window of subword ids."""
        sequences = [self._prefix_ids + window + self._suffix_ids for window in windows]
        lengths, device = list(map(len, sequences)), self.model.device
        states: dict[int, NDArray[np.float32]] = {}
        for indices in group_by_length(lengths, _BATCH_SIZE, max_tokens=_MAX_BATCH_SUBWORDS):
            ids = pad_sequences([sequences[index] for index in indices], device)
            mask = pad_sequences([[1] * lengths[index] for index in indices], device)
            with torch.inference_mode():
                output = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
            states.update(zip(indices, output[:, len(self._prefix_ids) :].cpu().numpy(), strict=True))
        return [states[index] for index in range(len(windows))]


@contextmanager
def _silence_transformers() -> Iterator[None]:
    """Suppress the load report and progress bar, then restore the caller's settings."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def _get_window_length(config: Any) -> int:
    max_positions: int = getattr(config, "max_position_embeddings", -1)  # XLNet's -1 means no limit.
    return min(_MAX_WINDOW_LENGTH, max_positions - 4) if max_positions > 0 else _MAX_WINDOW_LENGTH


def _load_checkpoint(checkpoint: Checkpoint, layer_count: int) -> tuple[Any, Any]:
    directory = checkpoint.directory
    options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    config = AutoConfig.from_pretrained(directory, **options)
    if config.is_encoder_decoder:
        raise ValueError("it is an encoder-decoder model")
    config.num_hidden_layers = min(layer_count or config.num_hidden_layers, config.num_hidden_layers)
    model, loading_info = AutoModel.from_pretrained(
        directory, config=config, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **options
    )
    if missing_keys := sorted(key for key in loading_info["missing_keys"] if not key.startswith("pooler.")):
        raise ValueError(f"its weights lack {len(missing_keys)} tensors, such as {missing_keys[0]}")
    if _get_window_length(config) < _MIN_WINDOW_LENGTH:
        raise ValueError(f"its max_position_embeddings is only {config.max_position_embeddings}")
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    tokenizer: Any = AutoTokenizer.from_pretrained(directory, add_prefix_space=True, **options)
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.encode_special_tokens = True  # A word spelled [SEP] is an ordinary word.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no vocabulary")
    return tokenizer, model
