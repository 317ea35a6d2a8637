"""The role inventory, in CoNLL-2009's spelling."""

import re
from typing import Final

UNLABELLED: Final = "ARG"  # An identified argument with no role yet.
NO_ROLE: Final = "_"

# Saved models index their outputs by this order: append only.
ROLES: Final = (
    *("A0", "A1", "A2", "A3", "A4"),
    *(f"AM-{name}" for name in "TMP LOC MNR ADV DIS MOD NEG PRP CAU DIR EXT GOL COM PRD".split()),
    *("AM-PRR", "C-A1", "C-A2"),
)
_LONG_SPELLING = re.compile(r"^([RC]-)?ARG(?=\d|[AM]\b)")
_UNNAMED_ROLE = re.compile(r"ARG|C\d+")


def normalize_role(role: str) -> str:
    """Return `role` in CoNLL-2009's spelling: `ARG0` is `A0`, and `R-ARGM-TMP` is `R-AM-TMP`."""
    return _LONG_SPELLING.sub(r"\1A", role)


def is_named_role(role: str) -> bool:
    """Return False for `ARG` and for a cluster number such as `C3`."""
    return not _UNNAMED_ROLE.fullmatch(role)
