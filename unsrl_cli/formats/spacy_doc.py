"""Reading the sentences of a parsed spaCy Doc."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from unsrl_cli.core.sentence import BLANK, ROOT, Sentence
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.tags import merge_tags
from unsrl_cli.formats.record import Record

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def read_doc(doc: Doc) -> Iterator[Record]:
    """Return each sentence's record, with offsets into `doc.text`."""
    return map(_build_record, split_sentences(doc))


def split_sentences(doc: Doc) -> Iterator[list[Token]]:
    """Yield the tokens of each sentence, without whitespace tokens."""
    if not doc.has_annotation("DEP"):
        raise UnsrlError("the spaCy Doc has no dependency tree. Use a pipeline with a parser, such as en_core_web_sm.")
    for span in doc.sents:
        if tokens := [token for token in span if not token.is_space]:
            yield tokens


def _build_record(tokens: list[Token]) -> Record:
    doc, index_by_position = tokens[0].doc, {token.i: index for index, token in enumerate(tokens)}
    merged = (merge_tags(token.pos_ or BLANK, token.tag_ or BLANK, str(token.morph) or BLANK) for token in tokens)
    tags, upos_tags, features, feat_cells = map(list, zip(*merged, strict=True))
    sentence = Sentence(
        forms=[token.text for token in tokens],
        lemmas=[token.lemma_.strip() or BLANK for token in tokens],
        upos_tags=upos_tags,
        tags=tags,
        features=features,
        heads=[_find_head(token, index_by_position) for token in tokens],
        relations=[token.dep_ or BLANK for token in tokens],
        offsets=[(token.idx, token.idx + len(token)) for token in tokens],
        no_space_after=frozenset(
            index
            for index, token in enumerate(tokens)
            if not token.whitespace_ and token.i + 1 < len(doc) and not doc[token.i + 1].is_space
        ),
        path="<Doc>",
    )
    return Record(sentence, feat_cells=feat_cells)


def _find_head(token: Token, index_by_position: dict[int, int]) -> int:
    """Return the index of the token's nearest ancestor in the sentence that is not whitespace."""
    return next((index_by_position[head.i] for head in token.ancestors if head.i in index_by_position), ROOT)
