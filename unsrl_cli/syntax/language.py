"""A language's word lists."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.syntax.toml_files import parse_toml, parse_word_lists, read_toml_text, validate_keys

ENGLISH = "en"
OTHER_LANGUAGE = "other"
_CASES_BY_CATEGORY = {
    "place": "Loc Ine Ade Sup Sub",
    "goal": "Dat Ill All Lat Ter",
    "source": "Abl Ela Del",
    "manner": "Ins Abe",
    "companion": "Com",
    "time": "Tem",
    "cause": "Cau",
    "benefit": "Ben",
    "likeness": "Ess Tra",
}
CUES_BY_CASE = {
    f"Case={case}": (f"{category}-marker",) for category, cases in _CASES_BY_CATEGORY.items() for case in cases.split()
}
_LANGUAGE_DIRECTORY = Path(__file__).parent / "languages"


@dataclass(frozen=True, slots=True)
class Language:
    is_english: bool
    uses_cue_words: bool
    word_lists: dict[str, frozenset[str]]  # Every list has an entry, empty if disabled or absent for this language.
    cues_by_word: dict[str, tuple[str, ...]]  # The names of the cue lists that contain each word.
    variants: tuple[Language, ...] = ()  # For `OTHER_LANGUAGE`: each language but English that has built-in lists.
    variant_indices_by_word: dict[str, list[int]] = field(default_factory=dict)
    custom_cue_words: frozenset[str] = frozenset()  # Those whose cues the user's file changed.

    def select_variant(self, sentence: Sentence) -> Language:
        """Return the variant that lists most of the sentence's words, or `self` if none lists any.

        Choosing by sentence, not by file, keeps a sentence's roles independent of its neighbours.
        """
        if not self.variants:
            return self
        counts = [0] * len(self.variants)
        korean_suffixes = (form[-1] for form in sentence.forms if "가" <= form[-1:] <= "힣")
        for word in {word.lower() for word in (*sentence.forms, *sentence.lemmas, *korean_suffixes)}:
            for index in self.variant_indices_by_word.get(word, ()):
                counts[index] += 1
        return self.variants[counts.index(max(counts))] if any(counts) else self


@cache
def load_language(code: str, uses_cue_words: bool = True, cue_words_text: str = "") -> Language:
    """Return the built-in lists for the language `code`, extended by `cue_words_text`, a user's TOML file."""
    code = code.lower().replace("_", "-").partition("-")[0]
    code = ENGLISH if code in ("eng", "english") else code
    built_in_codes = sorted(path.stem for path in _LANGUAGE_DIRECTORY.glob("*.toml"))
    english_table = _read_built_in_table(ENGLISH)
    word_lists = {name: frozenset[str]() for section in english_table.values() for name in section}
    built_in_table = _read_built_in_table(code) if code in built_in_codes else {}
    for table in (built_in_table, parse_toml(cue_words_text, "--cue-words")):
        validate_keys(table, english_table, "--cue-words")
        for section in english_table if uses_cue_words else ("grammar",):
            additions = parse_word_lists(table.get(section, {}), english_table[section], f"--cue-words: [{section}]")
            word_lists |= {name: word_lists[name].union(words) for name, words in additions.items()}
    cues_by_word: dict[str, tuple[str, ...]] = dict(CUES_BY_CASE)
    for name in english_table["cues"]:
        for word in word_lists[name]:
            cues_by_word[word] = (*cues_by_word.get(word, ()), name)
    variant_codes = [other for other in built_in_codes if other != ENGLISH] if code == OTHER_LANGUAGE else []
    variant_codes.sort(key=lambda other: other == "ca")  # Catalan shares many words, and must not win a tie.
    variants = tuple(load_language(other, uses_cue_words, cue_words_text) for other in variant_codes)
    variant_indices_by_word: dict[str, list[int]] = {}
    for index, variant in enumerate(variants):
        for word in frozenset[str]().union(*variant.word_lists.values()):
            variant_indices_by_word.setdefault(word, []).append(index)
    built_in_cues = load_language(code, uses_cue_words).cues_by_word if cue_words_text else cues_by_word
    custom_words = frozenset(word for word, cues in cues_by_word.items() if cues != built_in_cues.get(word))
    return Language(
        code == ENGLISH, uses_cue_words, word_lists, cues_by_word, variants, variant_indices_by_word, custom_words
    )


@cache
def _read_built_in_table(code: str) -> dict[str, Any]:
    path = _LANGUAGE_DIRECTORY / f"{code}.toml"
    return parse_toml(read_toml_text(path), path)
