"""Relations whose function depends on the tokens around them, as TIGER's NK and OC do."""

import re
from functools import cache, lru_cache

import msgspec

from unsrl_cli.core.sentence import ROOT, Sentence
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.toml_files import convert_value

_MAX_CACHE_SIZE = 10_000
_SUBTYPE_SEPARATOR = re.compile("[:@]|_(?=(?:m|co|ap|pa)(?:_|$))")  # The suffixes are Prague's, as in Obj_M.


class _Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Gives `function` to a dependent with one of `relations`, if each pattern that is set matches its token."""

    relations: str
    function: Function
    dependent: str = ""
    head: str = ""
    child: str = ""  # Any child of the dependent.
    sibling: str = ""  # Any child of the head.


class RelationRules:
    """A scheme's `rules` array. The first rule that matches a token wins."""

    def __init__(self, array: object, location: str) -> None:
        self._rules = convert_value(array, list[_Rule], location)
        self.functions = frozenset(rule.function for rule in self._rules)
        self._get_rules = lru_cache(_MAX_CACHE_SIZE)(self._find_rules)

    def update_functions(self, sentence: Sentence, heads: list[int], functions: list[Function]) -> None:
        """Replace the item of `functions` for each token that a rule matches in the tree `heads`."""
        if not self._rules:
            return
        matcher = _TokenMatcher(sentence, heads)
        for index, relation in enumerate(sentence.relations):
            for rule in self._get_rules(relation) if heads[index] != ROOT else ():
                if matcher.matches_rule(index, rule):
                    functions[index] = rule.function
                    break

    def _find_rules(self, relation: str) -> list[_Rule]:
        variants = set(list_relation_variants(relation))
        return [rule for rule in self._rules if not variants.isdisjoint(rule.relations.lower().split())]


class _TokenMatcher:
    def __init__(self, sentence: Sentence, heads: list[int]) -> None:
        self._heads = heads
        self._children: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # `_children[ROOT]` is the last.
        self._attributes: list[frozenset[str]] = []
        self._child_cache: dict[tuple[int, str], bool] = {}  # Keeps sibling patterns linear in the number of children.
        for index, head in enumerate(heads):
            self._children[head].append(index)
            attributes = _build_attributes(
                sentence.upos_tags[index], sentence.tags[index], sentence.features[index], sentence.relations[index]
            )
            side = "side=left" if index < head else "side=right"
            self._attributes.append(attributes | {side, f"lemma={sentence.get_lemma(index)}"})

    def matches_rule(self, index: int, rule: _Rule) -> bool:
        head = self._heads[index]
        return (
            self._matches_pattern(index, rule.dependent)
            and self._matches_pattern(head, rule.head)
            and (not rule.child or self._has_child(index, rule.child))
            and (not rule.sibling or self._has_child(head, rule.sibling))
        )

    def _matches_pattern(self, index: int, pattern: str) -> bool:
        attributes = self._attributes[index]
        return all(attributes.isdisjoint(values) == is_negated for values, is_negated in _parse_pattern(pattern))

    def _has_child(self, index: int, pattern: str) -> bool:
        if (index, pattern) not in self._child_cache:
            self._child_cache[index, pattern] = any(self._matches_pattern(c, pattern) for c in self._children[index])
        return self._child_cache[index, pattern]


@lru_cache(_MAX_CACHE_SIZE)
def _build_attributes(upos: str, tag: str, features: str, relation: str) -> frozenset[str]:
    relations = (f"relation={variant}" for variant in list_relation_variants(relation))
    return frozenset(attribute.lower() for attribute in (upos, f"tag={tag}", *features.split("|"), *relations))


@cache
def _parse_pattern(pattern: str) -> list[tuple[frozenset[str], bool]]:
    """Return the attributes and the negation flag of each condition, as in "VERB|AUX !VerbForm=Inf|Part"."""
    conditions = []
    for condition in pattern.lower().split():
        name, separator, values = condition.removeprefix("!").rpartition("=")
        conditions.append((frozenset(name + separator + value for value in values.split("|")), condition[0] == "!"))
    return conditions


def list_relation_variants(relation: str) -> list[str]:
    """Return the lower-cased relation, then without a deep feature (`@x`), without a subtype, and split at hyphens."""
    relation = relation.lower()
    surface_relations = [relation.partition("@")[0]] if "@" in relation else []
    return [relation, *surface_relations, _SUBTYPE_SEPARATOR.split(relation)[0], *relation.split("-")]
