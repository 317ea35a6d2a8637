"""Universal part-of-speech tags, and their inference from other tag sets."""

from functools import lru_cache

_PENN_TAGS_BY_UPOS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "TO POS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' ( ) -LRB- -RRB- HYPH NFP _SP",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS ADD GW XX",
}
UPOS_BY_PENN_TAG = {tag: upos for upos, tags in _PENN_TAGS_BY_UPOS.items() for tag in tags.split()}
UPOS_BY_SPELLING = {tag: tag for tag in (*_PENN_TAGS_BY_UPOS, "SCONJ")} | {"CONJ": "CCONJ", "SPACE": "PUNCT"}


@lru_cache(maxsize=1 << 14)
def infer_upos(tag: str) -> str:
    tag = tag.upper()
    # Nearly every other tag set starts its verbs with V and its nouns with N.
    return UPOS_BY_SPELLING.get(tag) or UPOS_BY_PENN_TAG.get(tag) or {"V": "VERB", "N": "NOUN"}.get(tag[0], "X")
