"""Detecting the label scheme of a corpus, and of a sentence that departs from it."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from unsrl_cli.core.sentence import BLANK, ROOT, Sentence
from unsrl_cli.errors import UnsrlError, quote_text
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.relation_rules import list_relation_variants
from unsrl_cli.syntax.scheme import BUILT_IN_SCHEMES, Scheme, load_scheme

_MAX_UNKNOWN_RATIO = 0.1
_SPACY_SCHEME, _SPACY_ROOT_LABEL = "clearnlp", "ROOT"


def detect_scheme(sentences: list[Sentence]) -> str:
    """Return the name of the built-in scheme that covers the most relations."""
    relations = Counter(chain.from_iterable(map(_list_relations, sentences)))
    return _select_scheme(relations, any(_SPACY_ROOT_LABEL in sentence.relations for sentence in sentences)).name


def select_sentence_scheme(sentence: Sentence, corpus_scheme: Scheme) -> Scheme:
    """Return `corpus_scheme`, unless it lacks one of the sentence's relations and a built-in scheme has them all."""
    relations = frozenset(_list_relations(sentence))
    if not _find_unknown_relations(corpus_scheme, relations):
        return corpus_scheme
    return _find_covering_scheme(relations, _SPACY_ROOT_LABEL in sentence.relations) or corpus_scheme


@lru_cache(maxsize=1 << 12)
def _find_covering_scheme(relations: frozenset[str], has_spacy_root: bool) -> Scheme | None:
    scheme = _select_scheme(Counter(relations), has_spacy_root)
    return None if _find_unknown_relations(scheme, relations) else scheme


def _select_scheme(relations: Counter[str], has_spacy_root: bool) -> Scheme:
    """Rank by unknown relations, then by distinctive ones, then by order. Tied schemes read `relations` alike."""
    spellings = {spelling for relation in relations for spelling in list_relation_variants(relation)[:2]}
    # spaCy's root label tells it from UD where no other relation does; CoreNLP's UD shares that label.
    spacy_bonus = 3 if has_spacy_root and spellings.isdisjoint(("case", "obj")) else -1

    def rank_scheme(scheme: Scheme) -> tuple[int, int]:
        unknown_count = sum(relations[relation] for relation in _find_unknown_relations(scheme, relations))
        distinctive_count = len(spellings.intersection(scheme.distinctive_relations))
        return unknown_count, -distinctive_count - spacy_bonus * (scheme.name == _SPACY_SCHEME)

    return min(map(load_scheme, BUILT_IN_SCHEMES), key=rank_scheme)


def covers_relations(scheme: Scheme, sentences: list[Sentence]) -> bool:
    """Return True if `scheme` has every relation, those of roots included: the common case, checked quickly."""
    return not _find_unknown_relations(scheme, set().union(*(sentence.relations for sentence in sentences)))


def compute_unknown_ratio(sentence: Sentence, scheme: Scheme) -> float:
    relations = _list_relations(sentence)
    return len(_find_unknown_relations(scheme, relations)) / max(len(relations), 1)


def validate_scheme(corpus_scheme: Scheme, sentences: list[Sentence]) -> None:
    """Raise UnsrlError if more than `_MAX_UNKNOWN_RATIO` of the relations are in no scheme."""
    if covers_relations(corpus_scheme, sentences):
        return
    relation_count, unknown_relations = 0, Counter[str]()
    for sentence in sentences:
        relations = _list_relations(sentence)
        relation_count += len(relations)
        unknown_relations.update(_find_unknown_relations(select_sentence_scheme(sentence, corpus_scheme), relations))
    unknown_count = unknown_relations.total()
    if unknown_count > _MAX_UNKNOWN_RATIO * relation_count and (unknown_count > 1 or relation_count == 1):
        relation = unknown_relations.most_common(1)[0][0]
        location = next(sentence for sentence in sentences if relation in _list_relations(sentence)).get_location()
        if relation == BLANK:
            raise UnsrlError(f"{location}: the words have no relations. Run a dependency parser first.")
        raise UnsrlError(
            f"{location}: relations such as {quote_text(relation)} are not in the {corpus_scheme.name} label scheme. "
            f"Give --scheme one of {', '.join(BUILT_IN_SCHEMES)}, or a file that describes yours."
        )


def _list_relations(sentence: Sentence) -> list[str]:
    """Omit a root's label, which is arbitrary, unless the sentence is unparsed and every token is a root."""
    relations = [relation for relation, head in zip(sentence.relations, sentence.heads, strict=True) if head != ROOT]
    is_unparsed = not relations and sentence.relations.count(BLANK) > 1
    return sentence.relations if is_unparsed else relations


def _find_unknown_relations(scheme: Scheme, relations: Iterable[str]) -> list[str]:
    return [relation for relation in relations if scheme.get_function(relation) is Function.UNKNOWN]
