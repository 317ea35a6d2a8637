"""The probability of one role's instances, with its filler distribution θ and repeat probability ψ integrated out."""

from collections import Counter
from dataclasses import dataclass, field
from math import lgamma, log
from typing import Literal

from unsrl_cli.errors import UnsrlError
from unsrl_cli.papers.argument_keys import KeyDefinition
from unsrl_cli.stages.stage import require_positive


@dataclass(frozen=True)
class BayesSettings:
    model: Literal["coupled", "factored"] = "coupled"
    keys: KeyDefinition = "arc"
    alpha: float = 1
    beta: float = 1e-3
    eta0: float = 1e-3
    eta1: float = 1e-10
    temperature: float = 1  # Divides the coupled model's log-likelihood, and not its log-prior.
    presence: Literal["learned", "coin", "off"] = "learned"
    rounds: int = 2
    clamp: bool = True
    priors: bool = True
    epsilon: float = 0.01
    gamma: float = 0.1

    def __post_init__(self) -> None:
        require_positive(self, "alpha", "beta", "eta0", "eta1", "temperature", "epsilon", "gamma")
        if max(self.epsilon, self.gamma) >= 1:
            raise UnsrlError("--set epsilon and gamma are probabilities: give numbers below 1.")


@dataclass
class Role:
    """The instances of some keys and, for a named role, the labelled instances clamped to it."""

    keys: frozenset[int] = frozenset()
    fillers: Counter[str] = field(default_factory=Counter)
    frame_bits: int = 0  # One bit for each frame that has an instance.
    clamped_counts: Counter[int] = field(default_factory=Counter)  # By key.

    def __add__(self, other: Role) -> Role:
        return self.merge_with_fillers(other, self.fillers + other.fillers)

    def merge_with_fillers(self, other: Role, fillers: Counter[str]) -> Role:
        clamped_counts = self.clamped_counts + other.clamped_counts
        return Role(self.keys | other.keys, fillers, self.frame_bits | other.frame_bits, clamped_counts)


def _compute_log_beta(first: float, second: float) -> float:
    return lgamma(first) + lgamma(second) - lgamma(first + second)


@dataclass(frozen=True)
class Likelihood:
    """The log-likelihood of a role of one verb."""

    settings: BayesSettings
    base_distribution: dict[str, float]  # H, the relative frequency of each filler in the corpus.
    frame_count: int
    key_count: int
    epsilon: float  # The probability of a random key, which is 0 unless labels are clamped.

    def __call__(self, role: Role) -> float:
        filler_terms = sum(self._compute_filler_term(*item) for item in role.fillers.items())
        return filler_terms + self._compute_structure_terms(role, role.fillers.total())

    def compute_merge_gain(self, first: Role, second: Role) -> float:
        """Return the log-likelihood change from merging two roles. Only the fillers that they share matter."""
        gain = 0.0
        for filler in first.fillers.keys() & second.fillers.keys():
            counts = first.fillers[filler], second.fillers[filler]
            gain += self._compute_filler_term(filler, sum(counts))
            gain -= sum(self._compute_filler_term(filler, count) for count in counts)
        first_size, second_size = first.fillers.total(), second.fillers.total()
        gain += self._compute_structure_terms(first.merge_with_fillers(second, Counter()), first_size + second_size)
        return (
            gain - self._compute_structure_terms(first, first_size) - self._compute_structure_terms(second, second_size)
        )

    def _compute_filler_term(self, filler: str, count: int) -> float:
        pseudocount = self.settings.beta * self.base_distribution[filler]
        return lgamma(pseudocount + count) - lgamma(pseudocount)

    def _compute_structure_terms(self, role: Role, instance_count: int) -> float:
        """Return the Dirichlet process's normalizer, and the terms for keys, repeats and presence."""
        settings, present_count = self.settings, role.frame_bits.bit_count()
        total = lgamma(settings.beta) - lgamma(settings.beta + instance_count)

        mismatched_count = sum(count for key, count in role.clamped_counts.items() if key not in role.keys)
        random_key_probability = self.epsilon / self.key_count
        if role.keys:
            key_probability = (1 - self.epsilon) / len(role.keys) + random_key_probability
            total += (instance_count - mismatched_count) * log(key_probability)
        if mismatched_count:
            total += mismatched_count * log(random_key_probability)

        total += _compute_log_beta(settings.eta0 + present_count, settings.eta1 + (instance_count - present_count))
        total -= _compute_log_beta(settings.eta0, settings.eta1)

        if settings.presence == "coin":
            total -= self.frame_count * log(2)
        elif settings.presence == "learned":
            total += _compute_log_beta(1 + present_count, 1 + self.frame_count - present_count)
        return total
