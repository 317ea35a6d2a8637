"""UPOS and XPOS in CoNLL-2009, which has one tag column: POS holds XPOS, and FEAT gains `UPOS=VERB`."""

from functools import lru_cache

from unsrl_cli.core.sentence import BLANK
from unsrl_cli.core.tags import UPOS_BY_SPELLING, infer_upos

UPOS_PREFIX = "UPOS="


@lru_cache(maxsize=1 << 14)
def merge_tags(coarse_tag: str, fine_tag: str, feat_cell: str) -> tuple[str, str, str, str]:
    """Return the tag, the UPOS, the features and CoNLL-2009's FEAT cell of a token with two tag columns."""
    tag = coarse_tag if fine_tag == BLANK else fine_tag
    if fine_tag != BLANK and coarse_tag.upper() in UPOS_BY_SPELLING and UPOS_PREFIX not in feat_cell:
        feat_cell = ("" if feat_cell == BLANK else f"{feat_cell}|") + UPOS_PREFIX + coarse_tag
    features, upos = extract_upos(feat_cell)
    return tag, infer_upos(upos or tag), features, feat_cell


def extract_upos(feat_cell: str) -> tuple[str, str | None]:
    """Return the features of a FEAT cell without the UPOS, and the UPOS."""
    before, prefix, after = feat_cell.partition(UPOS_PREFIX)
    if not prefix:
        return feat_cell, None
    upos, _, remainder = after.partition("|")
    return (before + remainder).rstrip("|") or BLANK, upos
