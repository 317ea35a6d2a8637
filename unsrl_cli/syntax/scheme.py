"""Label schemes: the function of each dependency relation."""

from functools import cache, lru_cache
from pathlib import Path

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.errors import UnsrlError
from unsrl_cli.syntax.functions import FUNCTION_OF_HEAD, Function
from unsrl_cli.syntax.prague import convert_prague_heads
from unsrl_cli.syntax.relation_rules import RelationRules, list_relation_variants
from unsrl_cli.syntax.tag_sets import TagSet
from unsrl_cli.syntax.toml_files import convert_value, parse_toml, parse_word_lists, read_toml_text, validate_keys

BUILT_IN_SCHEMES = ("ud2", "ud1", "clearnlp", "stanford", "lth", "sud", "tiger", "ancora", "prague", "ltp")
_FILE_KEYS = ("english", "functions", "heads", "hints", "prague-structure", "rules", "tags", "telltales")
_FUNCTION_KEYS = frozenset(Function) - {Function.UNKNOWN, *FUNCTION_OF_HEAD}
_FUNCTION_UNDER_HEAD: dict[str, Function] = {head: function for function, head in FUNCTION_OF_HEAD.items()}
_HINT_KEYS = frozenset("A2 AM-TMP AM-LOC AM-MNR AM-DIR AM-PRP AM-EXT AM-NEG".split())
_MAX_CACHE_SIZE = 10_000


class Scheme:
    """`get_function(relation)` and `get_role_hint(relation)` are cached per spelling."""

    def __init__(self, name: str, text: str, path: Path) -> None:
        table = parse_toml(text, path)
        validate_keys(table, _FILE_KEYS, f"{path}: the file")
        functions = parse_word_lists(table.get("functions"), _FUNCTION_KEYS, f"{path}: [functions]")
        heads = parse_word_lists(table.get("heads", {}), _FUNCTION_UNDER_HEAD, f"{path}: [heads]")
        hints = parse_word_lists(table.get("hints", {}), _HINT_KEYS, f"{path}: [hints]")
        self.name = name
        self.distinctive_relations: list[str] = table.get("telltales", [])
        self.may_be_english = convert_value(table.get("english", True), bool, f"{path}: english")
        self.tag_set = TagSet(table.get("tags", {}), f"{path}: [tags]")
        self._rules = RelationRules(table.get("rules", []), f"{path}: rules")
        self._is_prague = convert_value(table.get("prague-structure", False), bool, f"{path}: prague-structure")
        self.has_function_heads = bool(heads) or not self._rules.functions.isdisjoint(FUNCTION_OF_HEAD)
        self._functions = {relation: Function(key) for key, relations in functions.items() for relation in relations}
        self._functions |= {
            relation: _FUNCTION_UNDER_HEAD[key] for key, relations in heads.items() for relation in relations
        }
        self._role_hints = {relation: role for role, relations in hints.items() for relation in relations}
        self.get_function = lru_cache(_MAX_CACHE_SIZE)(self._find_function)
        self.get_role_hint = lru_cache(_MAX_CACHE_SIZE)(self._find_role_hint)

    def convert_relations(self, sentence: Sentence) -> tuple[list[int], list[Function]]:
        """Return each token's head and function. `sentence` must come from `tag_set.convert_sentence`."""
        heads, member_functions = convert_prague_heads(sentence) if self._is_prague else (sentence.heads, {})
        functions = list(map(self.get_function, sentence.relations))
        self._rules.update_functions(sentence, heads, functions)
        for index, function in member_functions.items():
            functions[index] = function
        return heads, functions

    def _find_function(self, relation: str) -> Function:
        candidates = [self._functions[name] for name in list_relation_variants(relation) if name in self._functions]
        if "-" in relation:  # In LOC-PRD and GAP-OBJ the grammatical function outranks the other tag.
            candidates.sort(key=lambda function: function in (Function.OTHER, Function.ADVERBIAL))
        return candidates[0] if candidates else Function.UNKNOWN

    def _find_role_hint(self, relation: str) -> str | None:
        """Return the role that a relation such as TMP or obl:tmod names."""
        return next(filter(None, map(self._role_hints.get, list_relation_variants(relation))), None)


def load_scheme(name: str) -> Scheme:
    """Return the built-in scheme `name`, or the one in the file at that path."""
    if name in BUILT_IN_SCHEMES:
        return _load_built_in_scheme(name)
    path = Path(name)
    if not path.is_file():
        raise UnsrlError(f"--scheme {name} is neither a file nor one of {', '.join(BUILT_IN_SCHEMES)}.")
    return _parse_scheme_file(path, read_toml_text(path))


@cache
def _load_built_in_scheme(name: str) -> Scheme:
    path = Path(__file__).parent / "schemes" / f"{name}.toml"
    return Scheme(name, read_toml_text(path), path)


@lru_cache(maxsize=8)
def _parse_scheme_file(path: Path, text: str) -> Scheme:
    return Scheme(path.stem, text, path)
