"""The spaCy component `unsrl`, which sets `doc._.frames`. spaCy imports this module through an entry point."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

lazy from unsrl_cli.api import Labeller
lazy from unsrl_cli.formats.spacy_doc import split_sentences

# `Doc.user_data` holds plain values under this key, since spans would not survive `to_bytes` or `n_process`.
_DATA_KEY = "unsrl_frames"


@dataclass(frozen=True)
class Frame:
    predicate: Token
    lemma: str
    particle: str | None
    sense: str
    negated: bool
    modal: str | None
    arguments: list[Span]  # Each one's `label_` is its role.
    argument_fields: list[dict[str, Any]]  # Each argument as JSON Lines has it.


class RoleLabeller:
    def __init__(self, labeller: Labeller) -> None:
        self.labeller = labeller
        Doc.set_extension("frames", getter=_get_frames, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            sentences = iter(self.labeller.label(batch))
            for doc in batch:
                doc.user_data[_DATA_KEY] = [
                    {**frame, "predicate": tokens[frame["predicate"] - 1].i}
                    for tokens, sentence in zip(split_sentences(doc), sentences, strict=False)
                    for frame in sentence["frames"]
                ]
                yield doc


def _get_frames(doc: Doc) -> list[Frame]:
    frames = []
    for values in doc.user_data.get(_DATA_KEY, ()):
        fields = list(values["arguments"])
        spans = [doc.char_span(item["start_char"], item["end_char"], item["role"]) for item in fields]
        frames.append(
            Frame(**values | {"predicate": doc[values["predicate"]], "arguments": spans}, argument_fields=fields)
        )
    return frames


@Language.factory("unsrl", requires=["token.dep", "token.head", "token.tag", "token.lemma"], assigns=["doc._.frames"])
def create_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    device: str = "auto",
    encoder: str | None = None,
    confidence: bool = False,
    copulas: bool = False,
    lexicon: str | None = None,
    nominals: bool = False,
    labeled: str | None = None,
) -> RoleLabeller:
    """The parameters after `name` are the keys of `config`, and mean what they do for `Labeller`."""
    return RoleLabeller(
        Labeller(
            model,
            device=device,
            encoder=encoder,
            confidence=confidence,
            copulas=copulas,
            lexicon=lexicon,
            nominals=nominals,
            labeled=labeled,
        )
    )
