"""The identification network of Munir, Zhao and Li (2021): figure 1 and eq. 1 to 4."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from unsrl_cli.neural.layers import BiLstm, apply_dropout

_WORD_SIZE, _TAG_SIZE, _FLAG_SIZE, _CHARACTER_SIZE = 100, 32, 16, 32


@dataclass
class NetworkInput:
    """One row per frame. Each distinct form is encoded once, and `forms` points to its row of `spellings`."""

    words: Tensor  # [frames, words], as are the next five.
    lemmas: Tensor
    tags: Tensor
    forms: Tensor
    flags: Tensor
    targets: Tensor
    lengths: Tensor
    spellings: list[tuple[Tensor, Tensor]]  # Forms of similar length: their characters, and how many each has.

    @property
    def mask(self) -> Tensor:
        return torch.arange(self.words.shape[1], device=self.words.device) < self.lengths[:, None]


class MunirNetwork(nn.Module):
    def __init__(self, sizes: list[int], hidden: int, dropout_rate: float) -> None:
        super().__init__()
        words, lemmas, tags, characters = sizes
        self.words, self.lemmas = nn.Embedding(words, _WORD_SIZE), nn.Embedding(lemmas, _WORD_SIZE)
        self.tags, self.flags = nn.Embedding(tags, _TAG_SIZE), nn.Embedding(2, _FLAG_SIZE)
        self.characters = nn.Embedding(characters, _CHARACTER_SIZE)
        self.spelling = BiLstm(_CHARACTER_SIZE, _WORD_SIZE // 2)
        self.sentence = BiLstm(3 * _WORD_SIZE + _TAG_SIZE + _FLAG_SIZE, hidden)
        self.distil = nn.Linear(2 * hidden, hidden)
        self.classifier, self.adversary = nn.Linear(hidden, 2), nn.Linear(hidden, 2)
        self.dropout_rate = dropout_rate

    def forward(self, inputs: NetworkInput, dropout_generator: torch.Generator | None = None) -> Tensor:
        """Return h of eq. 2 for each real word, as [words, hidden]."""
        character_vectors = nn.functional.embedding(
            inputs.forms, torch.cat([self._encode_characters(*group) for group in inputs.spellings])
        )
        parts = self.words(inputs.words), self.lemmas(inputs.lemmas), character_vectors, self.tags(inputs.tags)
        embedded = torch.cat(
            [*(apply_dropout(part, self.dropout_rate, dropout_generator) for part in parts), self.flags(inputs.flags)],
            2,
        )
        states = (
            self.sentence(embedded, inputs.lengths).flatten(0, 1).index_select(0, inputs.mask.flatten().nonzero()[:, 0])
        )
        return torch.tanh(self.distil(apply_dropout(states, self.dropout_rate, dropout_generator)))

    def _encode_characters(self, characters: Tensor, lengths: Tensor) -> Tensor:
        states = self.spelling(self.characters(characters), lengths)
        last = states[torch.arange(len(lengths), device=lengths.device), lengths - 1]
        return torch.cat([last[:, : _WORD_SIZE // 2], states[:, 0, _WORD_SIZE // 2 :]], 1)

    def compute_loss(self, hidden: Tensor, targets: Tensor, zeta: float, adversary: str, logarithm: bool) -> Tensor:
        """Return eq. 4: the loss of the silver label under p, and ζ times that of its opposite under p'."""

        def compute_cross_entropy(scores: Tensor, labels: Tensor) -> Tensor:
            return nn.functional.nll_loss(scores.log_softmax(1) if logarithm else scores.softmax(1), labels)

        scores = self.classifier(hidden)
        classifier_loss = compute_cross_entropy(scores, targets)
        if adversary == "off":
            return classifier_loss
        if adversary == "reversal":  # The same values, with the gradient's sign flipped.
            return classifier_loss + zeta * compute_cross_entropy(self.adversary(2 * hidden.detach() - hidden), targets)
        return classifier_loss + zeta * compute_cross_entropy(
            scores if adversary == "shared" else self.adversary(hidden), 1 - targets
        )
