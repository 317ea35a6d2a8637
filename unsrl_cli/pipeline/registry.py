"""Every method by kind and name. The first of a kind is its default. A method is imported only when it is used."""

from collections.abc import Callable
from typing import Any, Literal

lazy from unsrl_cli.papers.lang_lapata.rules import LangLapataRules
lazy from unsrl_cli.papers.lang_lapata.split_merge import SplitMergeClusterer
lazy from unsrl_cli.papers.luan import AsymdepEmbedder, SymdepEmbedder
lazy from unsrl_cli.papers.munir.clusterer import MunirClusterer
lazy from unsrl_cli.papers.munir.embedder import MunirEmbedder
lazy from unsrl_cli.papers.munir.identifier import MunirIdentifier
lazy from unsrl_cli.papers.munir.rules import MunirRules
lazy from unsrl_cli.papers.skipgram import DependencyEmbedder, WindowEmbedder
lazy from unsrl_cli.papers.syntactic_function import SyntacticFunctionClusterer
lazy from unsrl_cli.papers.titov_klementiev.clusterer import BayesClusterer
lazy from unsrl_cli.stages.embedding.embedder import DefaultEmbedder
lazy from unsrl_cli.stages.identification.identifier import NeuralIdentifier
lazy from unsrl_cli.stages.identification.rules import GrammarRules
lazy from unsrl_cli.stages.roles.classifier import RoleClassifier
lazy from unsrl_cli.stages.stage import Stage
lazy from unsrl_cli.stages.supervision.annotations import AnnotationMemory
lazy from unsrl_cli.stages.supervision.argument_adapter import ArgumentAdapter
lazy from unsrl_cli.stages.supervision.lexicon_labeller import LexiconLabeller
lazy from unsrl_cli.stages.supervision.role_adapter import RoleAdapter

type StageKind = Literal[
    "rules", "identifier", "argument-adapter", "embedder", "clusterer", "lexicon", "role-adapter", "annotations"
]

# Kinds are in the order in which they run. The lambdas defer the lazy imports.
METHODS: dict[StageKind, dict[str, Callable[[], type[Stage[Any]]]]] = {
    "rules": {"grammar": lambda: GrammarRules, "munir": lambda: MunirRules, "lang-lapata": lambda: LangLapataRules},
    "identifier": {"fast": lambda: NeuralIdentifier, "munir": lambda: MunirIdentifier},
    "argument-adapter": {"default": lambda: ArgumentAdapter},
    "embedder": {
        "fast": lambda: DefaultEmbedder,
        "munir": lambda: MunirEmbedder,
        "symdep": lambda: SymdepEmbedder,
        "asymdep": lambda: AsymdepEmbedder,
        "dependency": lambda: DependencyEmbedder,
        "window": lambda: WindowEmbedder,
    },
    "clusterer": {
        "roles": lambda: RoleClassifier,
        "munir": lambda: MunirClusterer,
        "bayes": lambda: BayesClusterer,
        "split-merge": lambda: SplitMergeClusterer,
        "syntactic": lambda: SyntacticFunctionClusterer,
    },
    "lexicon": {"default": lambda: LexiconLabeller},
    "role-adapter": {"default": lambda: RoleAdapter},
    "annotations": {"default": lambda: AnnotationMemory},
}
# The stages of `--lexicon` and `--labeled`, each with the kind of stage whose output it corrects.
SUPERVISED_KINDS: dict[StageKind, StageKind] = {
    "argument-adapter": "identifier",
    "lexicon": "clusterer",
    "role-adapter": "clusterer",
    "annotations": "clusterer",
}
RECIPES: dict[str, dict[StageKind, str]] = {
    "fast": {"rules": "grammar", "identifier": "fast", "embedder": "fast", "clusterer": "roles"},
    "munir": {"rules": "munir", "identifier": "munir", "embedder": "munir", "clusterer": "munir"},
}


def get_stage_class(kind: StageKind, name: str) -> type[Stage[Any]]:
    return METHODS[kind][name]()
