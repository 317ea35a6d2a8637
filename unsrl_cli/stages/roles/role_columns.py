"""The columns of the role probability matrices.

Heuristics score all of `ROLES`. A network scores `BASIC_ROLES`, and the decoder receives `ROLE_NAMES`.
"""

import numpy as np

from unsrl_cli.core.roles import ROLES
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.syntax.functions import LinkType
from unsrl_cli.syntax.predicates import is_be

# A construction determines these roles. Each maps to the basic role that the phrase would otherwise have.
BASIC_ROLE_BY_CONSTRUCTION_ROLE = {"AM-PRR": "A1", "C-A1": "A1", "C-A2": "A2"}
BASIC_ROLES = ROLES[: -len(BASIC_ROLE_BY_CONSTRUCTION_ROLE)]
ROLE_NAMES = (*BASIC_ROLES, *(f"R-{role}" for role in BASIC_ROLES), *BASIC_ROLE_BY_CONSTRUCTION_ROLE)
_REDUCTION = np.array(
    [[BASIC_ROLE_BY_CONSTRUCTION_ROLE.get(role, role) == basic for basic in BASIC_ROLES] for role in ROLES], np.float32
)


def reduce_to_basic_roles(heuristic_probabilities: Matrix) -> Matrix:
    """Return [arguments, `BASIC_ROLES`] from [arguments, `ROLES`]."""
    probabilities: Matrix = heuristic_probabilities @ _REDUCTION
    return probabilities


def expand_to_role_names(frames: list[Frame], basic_probabilities: Matrix, heuristic_probabilities: Matrix) -> Matrix:
    """Return [arguments, `ROLE_NAMES`] from a scorer's [arguments, `BASIC_ROLES`] and the heuristics' distributions.

    The heuristics alone decide construction roles and the arguments of a copula, which a network may never have seen.
    """
    is_pronoun = np.array([a.link_type is LinkType.RELATIVE_PRONOUN for frame in frames for a in frame.arguments])
    is_copula = [f.clause.head_index != f.predicate_index or is_be(f.tree, f.predicate_index) for f in frames]
    uses_heuristics = np.repeat(is_copula, [len(frame.argument_indices) for frame in frames])
    uses_heuristics |= ~is_pronoun & (heuristic_probabilities.argmax(1) >= len(BASIC_ROLES))
    probabilities = np.pad(basic_probabilities, ((0, 0), (0, len(BASIC_ROLE_BY_CONSTRUCTION_ROLE))))
    probabilities[uses_heuristics] = heuristic_probabilities[uses_heuristics]
    basic, construction = np.hsplit(probabilities, [len(BASIC_ROLES)])
    mask = is_pronoun[:, None]
    return np.hstack([basic * ~mask, basic * mask, construction * ~mask])
