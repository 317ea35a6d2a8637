"""Lang and Lapata's (2011) rules for finding arguments. They name LTH's relations, so they need LTH trees."""

from dataclasses import dataclass
from typing import Literal

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.errors import UnsrlError
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.stage import Stage
from unsrl_cli.syntax.tree import Tree

_EXCLUDED_DOWNWARD_RELATIONS = frozenset("IM COORD P SUB PRT".split())
_EXCLUDED_UPWARD_RELATIONS = frozenset("IM COORD P SUB OBJ PMOD ADV ROOT TMP SBJ OPRD".split())
_AUXILIARIES = frozenset("be am is are was were been being 's 're 'm have has had having 've 'd do does did".split())


@dataclass(frozen=True)
class LangLapataSettings:
    version: Literal["2011", "2014"] = "2014"


class LangLapataRules(Stage[LangLapataSettings]):
    """Only words that rule 3, 6 or 7 could keep are tried. No path of theirs has a step that rule 4 forbids."""

    Settings = LangLapataSettings
    needs_training = False

    def apply(self, batch: Batch) -> None:
        for tree, frames in batch.group_frames_by_tree().items():
            sentence, scheme = tree.sentence, tree.syntax.scheme.name
            if scheme != "lth":
                raise UnsrlError(
                    f"{sentence.get_location()}: Lang and Lapata's rules need CoNLL-2009 (LTH) trees, and these "
                    f"are {scheme}. Use --rules grammar or --rules munir."
                )
            evaluator = _RuleEvaluator(tree, self.settings.version == "2011")
            for frame in frames:
                frame.set_argument_indices(evaluator.find_arguments(frame.predicate_index))


class _RuleEvaluator:
    def __init__(self, tree: Tree, is_2011_version: bool) -> None:
        self.tree, self.is_2011_version = tree, is_2011_version
        self.heads, self.tags = tree.sentence.heads, tree.sentence.tags
        self.relations = [relation.upper() for relation in tree.sentence.relations]
        self.children: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for index, head in enumerate(self.heads):
            self.children[head].append(index)

    def find_arguments(self, verb_index: int) -> set[int]:
        chain = self._find_verb_chain(verb_index)
        candidates = {
            child
            for chain_index in chain
            for child in self.children[chain_index]
            if self.relations[child] not in _EXCLUDED_DOWNWARD_RELATIONS
        }
        for chain_index in chain:
            if self.relations[chain_index] not in _EXCLUDED_UPWARD_RELATIONS and (
                chain_index != verb_index or not self.is_2011_version or self.relations[chain_index] == "VC"
            ):
                candidates.add(self.heads[chain_index])
        non_auxiliaries = {
            index for index in candidates - {ROOT, verb_index} if not self._is_auxiliary(index)
        }  # Rules 2 and 5 to 7.
        return {
            index for index in non_auxiliaries | self._find_nearest_subject(verb_index) if not self._is_discarded(index)
        }

    def _is_discarded(self, index: int) -> bool:
        """Rule 1."""
        if self.tags[index] == "CC" or self.tree.upos_tags[index] == "PUNCT":
            return True
        return self.is_2011_version and (
            self.tags[index] == "DT" or (self.tags[index] == "TO" and self._has_child(index, "IM"))
        )

    def _find_nearest_subject(self, verb_index: int) -> set[int]:
        """Rule 3."""
        subject = next((index for index in range(verb_index - 1, -1, -1) if self.relations[index] == "SBJ"), None)
        ancestor = verb_index
        while subject is not None and ancestor != ROOT:
            if ancestor == self.heads[subject]:
                return {subject}
            ancestor = self.heads[ancestor]
        return set()

    def _find_verb_chain(self, verb_index: int) -> list[int]:
        while self.relations[verb_index] == "VC" and self.heads[verb_index] != ROOT:
            verb_index = self.heads[verb_index]
        chain = [verb_index]
        for chain_index in chain:
            chain += [child for child in self.children[chain_index] if self.relations[child] == "VC"]
        return chain

    def _is_auxiliary(self, index: int) -> bool:
        return self._has_child(index, "VC") and self.tags[index] != "MD" and self.tree.get_form(index) in _AUXILIARIES

    def _has_child(self, index: int, relation: str) -> bool:
        return any(self.relations[child] == relation for child in self.children[index])
