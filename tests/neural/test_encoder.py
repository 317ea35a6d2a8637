import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from unsrl_cli.neural.encoder import ContextualEncoder, StaticEncoder, select_encoder
from unsrl_cli.neural.pretrained import find_checkpoint
from unsrl_cli.runtime.options import RuntimeOptions


@pytest.fixture
def encoder(tiny_encoder):
    return ContextualEncoder(find_checkpoint(str(tiny_encoder)), 1, RuntimeOptions())


def test_token_vector_is_mean_of_subword_states(encoder, tiny_encoder):
    words = ["Unaccusatives", "don't", "bite", "Ångström", "."]
    inputs = AutoTokenizer.from_pretrained(tiny_encoder)(words, is_split_into_words=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(tiny_encoder)(**inputs, output_hidden_states=True).hidden_states[1][0]
    expected = [states[[word_id == index for word_id in inputs.word_ids()]].mean(0) for index in range(len(words))]
    actual = encoder.encode_sentences([["A", "longer", "one"] * 9, words])[1]
    assert np.allclose(actual, np.stack(expected), atol=2e-3, rtol=1e-3)


def test_sentence_longer_than_window_is_fully_encoded(encoder):
    words = ["the", "cat", "sat", "."] * 300
    before, after = encoder.encode_sentences([words, [*words[:-3], "dog", "sat", "."]])
    assert len(before) == 1200
    assert np.allclose(before[:900], after[:900], atol=1e-2)
    assert not np.allclose(before[-3], after[-3], atol=1e-1)
    assert before[1101] @ before[5] > before[1101] @ before[7]


def test_static_vector_is_scaled_mean_of_input_embeddings(tiny_encoder):
    words = ["Unaccusatives", "don't", "Ångström", "[SEP]", "語"]
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder, split_special_tokens=True)
    matrix = AutoModel.from_pretrained(tiny_encoder).get_input_embeddings().weight.detach().numpy()
    means = np.stack([matrix[tokenizer.encode(word, add_special_tokens=False)].mean(0) for word in words])
    actual = StaticEncoder(find_checkpoint(str(tiny_encoder)), None, RuntimeOptions()).encode_words(words)
    assert np.allclose(actual, 10 * means / np.linalg.norm(means, axis=1, keepdims=True), atol=1e-2)


def test_word_without_subwords_gets_unknown_vector(tiny_encoder):
    encoder = StaticEncoder(find_checkpoint(str(tiny_encoder)), None, RuntimeOptions())
    assert np.array_equal(*encoder.encode_words(["\N{ZERO WIDTH SPACE}", "語"]))


@pytest.mark.parametrize(
    ("is_english", "layer_count", "is_own_encoder", "expected_layers"),
    [(True, None, False, None), (True, 1, False, 1), (False, None, False, None), (True, None, True, 3)],
)
def test_only_default_encoder_is_static(tiny_encoder, is_english, layer_count, is_own_encoder, expected_layers):
    runtime = RuntimeOptions(encoder=str(tiny_encoder) if is_own_encoder else None)
    assert select_encoder(is_english, layer_count, runtime).reference.layers == expected_layers
