import random
import re
import tomllib

import pytest
from grammar_support import build_tree, predict_phrases
from support import ROOT

from unsrl_cli.syntax.scheme import BUILT_IN_SCHEMES

WORDS = """she/PRP who/WP say/VBD take/VB seem/VBZ broken/VBN walk/NN time/NN by/IN to/TO and/CC but/CC not/RB now/RB
will/MD be/VBZ all/DT odd/JJ 5/CD ,/,""".split()


@pytest.mark.parametrize("scheme", BUILT_IN_SCHEMES)
@pytest.mark.parametrize("language", ["en", "other"])
def test_any_tree_gets_frames_with_unique_numbered_roles(scheme, language):
    table = tomllib.loads((ROOT / "unsrl_cli" / "syntax" / "schemes" / f"{scheme}.toml").read_text("utf-8"))
    lists = [*table["functions"].values(), *table.get("heads", {}).values()]
    lists = [relations.split() if isinstance(relations, str) else relations for relations in lists]
    random_generator, frame_count = random.Random(0), 0
    for _ in range(300):
        word_ids = random_generator.sample(range(1, 9), 8)
        heads = {word_id: random_generator.choice(word_ids[:rank] or [0]) for rank, word_id in enumerate(word_ids)}
        words = " ".join(
            f"{random_generator.choice(WORDS)}/{head}/{random_generator.choice(random_generator.choice(lists))}"
            for _, head in sorted(heads.items())
        )
        for frame in predict_phrases(build_tree(words, scheme, language), includes_copulas=True).values():
            numbered_roles = re.findall(r"(?:^|\| )(A\d):", frame)
            assert len(numbered_roles) == len(set(numbered_roles)), words
            frame_count += 1
    assert frame_count > 50
