import pytest
from grammar_support import build_tree

from unsrl_cli.syntax.head_lemma import get_head_lemma
from unsrl_cli.syntax.modality import analyze_modality

# The scheme, the sentence, and the expected polarity and modal of the verb that starts with "vot".
CASES = [
    ("ud2", "She/PRP/2/nsubj voted/VBD/0/root", False, None),
    ("ud2", "She/PRP/4/nsubj wo/MD/4/aux n't/RB/4/advmod vote/VB/0/root", True, "will"),
    ("ud2", "She/PRP/3/nsubj ’ll/MD/3/aux vote/VB/0/root", False, "will"),
    ("ud2", "No/DT/2/det senator/NN/3/nsubj voted/VBD/0/root", True, None),
    ("ud2", "Nobody/NN/2/nsubj came/VBD/0/root and/CC/4/cc voted/VBD/2/conj", True, None),
    ("ud2", "Neither/CC/2/cc:preconj Ada/NNP/5/nsubj nor/CC/4/cc Bo/NNP/2/conj voted/VBD/0/root", True, None),
    ("ud2", "She/PRP/3/nsubj neither/CC/3/cc:preconj spoke/VBD/0/root nor/CC/5/cc voted/VBD/3/conj", True, None),
    ("ud2", "She/PRP/3/nsubj neither/CC/3/cc:preconj voted/VBD/0/root nor/CC/5/cc spoke/VBD/3/conj", True, None),
    ("clearnlp", "She/PRP/3/nsubj neither/CC/3/preconj spoke/VBD/0/ROOT nor/CC/3/cc voted/VBD/3/conj", True, None),
    ("ud2", "She/PRP/4/nsubj no/RB/3/advmod longer/RBR/4/advmod votes/VBZ/0/root", True, None),
    ("clearnlp", "She/PRP/4/nsubj no/RB/3/neg longer/RBR/4/advmod votes/VBZ/0/ROOT", True, None),
    ("ud2", "She/PRP/4/nsubj not/RB/4/advmod only/RB/4/advmod voted/VBD/0/root", False, None),
    ("ud2", "She/PRP/2/nsubj spoke/VBD/0/root but/CC/5/cc never/RB/5/advmod voted/VBD/2/conj", True, None),
    ("ud2", "She/PRP/3/nsubj never/RB/3/advmod spoke/VBD/0/root but/CC/5/cc voted/VBD/3/conj", False, None),
    ("ud2", "Nobody/NN/4/nsubj but/IN/3/case Ada/NNP/1/nmod voted/VBD/0/root", False, None),
    ("ud2", "No/DT/2/det one/NN/5/nsubj who/WP/4/nsubj voted/VBD/2/acl:relcl left/VBD/0/root", False, None),
    ("ud2", "She/PRP/2/nsubj voted/VBD/0/root with/IN/5/case no/DT/5/det delay/NN/2/obl", False, None),
    ("ud2", "She/PRP/2/nsubj has/VBZ/0/root to/TO/4/mark vote/VB/2/xcomp", False, "have to"),
    ("ud2", "Nobody/NN/2/nsubj has/VBZ/0/root to/TO/4/mark vote/VB/2/xcomp", True, "have to"),
    ("ud2", "We/PRP/2/nsubj had/VBD/0/root to/TO/4/mark go/VB/2/xcomp and/CC/6/cc vote/VB/4/conj", False, "have to"),
    ("ud2", "She/PRP/2/nsubj ought/MD/0/root to/TO/4/mark vote/VB/2/xcomp", False, "ought"),
    ("ud2", "She/PRP/2/nsubj failed/VBD/0/root to/TO/4/mark vote/VB/2/xcomp", False, None),
    ("lth", "She/PRP/2/SBJ ca/MD/0/ROOT n't/RB/2/ADV vote/VB/2/VC", True, "can"),
    ("lth", "She/PRP/2/SBJ has/VBZ/0/ROOT to/TO/2/OPRD vote/VB/3/IM", False, "have to"),
]


@pytest.mark.parametrize("scheme, words, is_negated, modal", CASES)
def test_polarity_and_modal(scheme, words, is_negated, modal):
    index = next(index for index, word in enumerate(words.split()) if word.startswith("vot"))
    assert analyze_modality(build_tree(words, scheme), index) == (is_negated, modal)


def test_head_lemma_is_the_content_word_below_a_preposition():
    words = "It/PRP/2/SBJ ca/MD/0/ROOT be/VB/2/VC used/VBN/3/VC by/IN/4/LGS this/DT/7/NMOD License/NN/5/PMOD"
    tree = build_tree(words, "lth")
    assert [get_head_lemma(tree, 3, index) for index in (0, 1, 4)] == ["it", "can", "license"]
