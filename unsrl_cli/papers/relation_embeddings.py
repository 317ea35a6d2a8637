"""Dependency-biased embeddings: each relation is a matrix that transforms a word vector (Munir et al., eq. 5 to 8)."""

import torch
from torch import Tensor, nn

from unsrl_cli.runtime.progress import Reporter
from unsrl_cli.stages.batch import Frame
from unsrl_cli.syntax.arguments import ArgumentSyntax
from unsrl_cli.syntax.functions import Function

MIN_LABEL_COUNT = 5
NEGATIVE_COUNT = 5
PADDING = -1  # A context position outside the sequence.
_MIN_RECOMMENDED_FRAMES = 500


class RelationMatrices(nn.Module):
    def __init__(self, label_count: int, width: int) -> None:
        super().__init__()
        self.matrices = nn.Parameter(torch.eye(width).repeat(label_count, 1, 1))

    def forward(self, label_ids: Tensor, vectors: Tensor) -> Tensor:
        """Return tanh(M_label v), for `label_ids` [rows] and `vectors` [rows, ..., width]."""
        order = label_ids.argsort(stable=True)
        unique_ids, counts = label_ids[order].unique_consecutive(return_counts=True)
        groups = zip(vectors[order].split(counts.tolist()), self.matrices[unique_ids].unbind(), strict=True)
        return torch.cat([group @ matrix.T for group, matrix in groups])[order.argsort()].tanh()


class NegativeSampler:
    """Draws negatives from the unigram distribution of `observed_ids`, raised to the power 0.75."""

    def __init__(self, observed_ids: Tensor) -> None:
        self._weights = observed_ids.bincount().float() ** 0.75

    def sample_candidates(self, true_ids: Tensor) -> Tensor:
        """Return [rows, 1 + `NEGATIVE_COUNT`] ids, with the true one first."""
        negatives = self._weights.multinomial(len(true_ids) * NEGATIVE_COUNT, True)
        return torch.cat([true_ids[:, None], negatives.view(len(true_ids), -1)], 1)


def compute_negative_sampling_loss(targets: Tensor, contexts: Tensor) -> Tensor:
    """Return the mean of -log σ(f·g) - Σ log σ(-f_neg·g). `targets` is [rows, 1 + negatives, width], true first."""
    scores = (targets * contexts[:, None]).sum(2)
    return -(nn.functional.logsigmoid(scores[:, 0]) + nn.functional.logsigmoid(-scores[:, 1:]).sum(1)).mean()


def get_path_labels(frame: Frame, token_indices: list[int]) -> list[str]:
    """Return the first relation on each token's path to the predicate: `SBJ⁻¹` going up, `VC` going down."""
    sentence = frame.tree.sentence
    downward_labels, index = {frame.predicate_index: "self"}, frame.predicate_index
    while sentence.heads[index] >= 0:
        downward_labels[sentence.heads[index]], index = sentence.relations[index], sentence.heads[index]
    return [downward_labels.get(index) or f"{sentence.relations[index]}⁻¹" for index in token_indices]


def list_argument_labels(frames: list[Frame]) -> list[str]:
    return [label for frame in frames for label in get_path_labels(frame, frame.argument_indices)]


def get_filler_index(argument: ArgumentSyntax) -> int:
    """Return the argument's head token or, for a preposition, its noun."""
    is_preposition = argument.tree.functions[argument.token_index] is Function.PREPOSITION
    return argument.content_index if is_preposition else argument.token_index


def list_window_positions(position: int, length: int, radius: int) -> list[int]:
    """Return the `2 * radius` positions around `position`, with `PADDING` for each outside `length`."""
    window = range(position - radius, position + radius + 1)
    return [other if 0 <= other < length else PADDING for other in window if other != position]


def warn_if_few_predicates(frames: list[Frame], reporter: Reporter) -> None:
    if len(frames) < _MIN_RECOMMENDED_FRAMES:
        reporter.report_note(
            f"This recipe learns from the input, which has few predicates ({len(frames)}): expect poor vectors."
        )
