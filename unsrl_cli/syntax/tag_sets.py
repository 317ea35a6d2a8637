"""Converting a treebank's own tags and features to those of Universal Dependencies."""

from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache

from unsrl_cli.core.sentence import BLANK, Sentence
from unsrl_cli.core.tags import UPOS_BY_SPELLING
from unsrl_cli.syntax.toml_files import convert_value, validate_keys

_MAX_CACHE_SIZE = 10_000


class TagSet:
    """A scheme's `[tags]` table: each key is a UPOS or a `Name=Value` feature, and lists the globs that imply it.

    A glob that contains `=` is matched against the token's features, and any other against its tag. Later keys win.
    """

    def __init__(self, table: object, location: str) -> None:
        entries = convert_value(table, dict[str, str | list[str]], location)
        validate_keys((key for key in entries if "=" not in key), set(UPOS_BY_SPELLING.values()), location)
        self._globs = {key: globs.split() if isinstance(globs, str) else globs for key, globs in entries.items()}
        self._convert_token = lru_cache(_MAX_CACHE_SIZE)(self._compute_token)

    def convert_sentence(self, sentence: Sentence) -> Sentence:
        """Return `sentence` with universal `upos_tags` and `features`. The argument is not modified."""
        if not self._globs:
            return sentence
        tokens = list(map(self._convert_token, sentence.tags, sentence.upos_tags, sentence.features, strict=True))
        return replace(sentence, upos_tags=[upos for upos, _ in tokens], features=[features for _, features in tokens])

    def _compute_token(self, tag: str, upos: str, features: str) -> tuple[str, str]:
        if tag in UPOS_BY_SPELLING:
            return upos, features
        input_features = [] if features == BLANK else features.split("|")
        features_by_name = {feature.partition("=")[0]: feature for feature in input_features}
        for key, globs in self._globs.items():
            if any(fnmatchcase(text, glob) for glob in globs for text in (input_features if "=" in glob else [tag])):
                if "=" in key:
                    features_by_name[key.partition("=")[0]] = key
                else:
                    upos = key
        return upos, "|".join(sorted(features_by_name.values())) or BLANK
