"""Combining the lexicon's role probabilities with those of the earlier scorer, which knows the tree but no roleset."""

import numpy as np

from unsrl_cli.lexicon.frame_files import Roleset
from unsrl_cli.lexicon.instances import Phrase, PhraseType
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.supervision.role_features import NUMBERED_ROLES
from unsrl_cli.stages.supervision.role_model import LABELS

_PRIOR_FLOOR = 0.01
_COMPLEMENT_COLUMNS = slice(1, len(NUMBERED_ROLES))  # A1 and above.
_PERIPHERAL_TYPES = frozenset((PhraseType.OBLIQUE, PhraseType.ADVERB, PhraseType.CLAUSE))
_FUNCTION_TAGS_BY_COLUMN = {
    LABELS.index(f"AM-{name}"): ("DIR", "GOL") if name == "DIR" else (name,)
    for name in ("LOC", "DIR", "GOL", "MNR", "EXT", "PRP", "COM", "PRD", "CAU")
}


def combine_probabilities(prior: Matrix, lexicon_probabilities: Matrix, phrase: Phrase, roleset: Roleset) -> Matrix:
    """Return the normalized geometric mean of two distributions over `LABELS`, after adapting `prior` in place."""
    is_peripheral = phrase.type in _PERIPHERAL_TYPES
    if is_peripheral:  # Grammar can tell that such a phrase is a complement, but not which number it has.
        shares = lexicon_probabilities[_COMPLEMENT_COLUMNS] + 1e-12
        prior[_COMPLEMENT_COLUMNS] = prior[_COMPLEMENT_COLUMNS].sum() * shares / shares.sum()
    if phrase.follows_predicate and (is_peripheral or phrase.type is PhraseType.INFINITIVE):
        _share_with_numbered_roles(prior, roleset)
    combined: Matrix = np.sqrt((prior + _PRIOR_FLOOR) * lexicon_probabilities)
    combined /= combined.sum()
    return combined


def _share_with_numbered_roles(prior: Matrix, roleset: Roleset) -> None:
    """Move half of each adjunct's probability to the numbered roles of the same function: AM-LOC to "stay"'s A3."""
    labels = NUMBERED_ROLES[_COMPLEMENT_COLUMNS]
    roles = [(LABELS.index(label), role.function_tag) for label, role in roleset.roles.items() if label in labels]
    for adjunct_column, function_tags in _FUNCTION_TAGS_BY_COLUMN.items():
        if columns := [column for column, function_tag in roles if function_tag in function_tags]:
            prior[adjunct_column] /= 2
            prior[columns] += prior[adjunct_column] / len(columns)
