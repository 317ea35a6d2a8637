import tomllib

import pytest
from grammar_support import build_tree, predict_phrases
from support import ROOT

from unsrl_cli.syntax.language import load_language

LANGUAGE_PATHS = sorted((ROOT / "unsrl_cli" / "syntax" / "languages").glob("??.toml"))
CASES = {
    "a Finnish negative auxiliary": (
        "Hän/PRON/3/nsubj ei/AUX/3/aux//Polarity=Neg syö/VERB/0/root lihaa/NOUN/3/obj",
        {"syö": "A0:Hän | AM-NEG:ei | A1:lihaa"},
    ),
    "a Korean negative auxiliary and a suffixed postposition": (
        "학교에서/NOUN/3/obl/학교 밥을/NOUN/3/obj 먹지/VERB/0/root 않다/AUX/3/aux/않",
        {"먹지": "AM-LOC:학교에서 | A1:밥을 | AM-NEG:않다"},
    ),
    "a Japanese passive with a compound agent marker": (
        "本/NOUN/6/nsubj は/ADP/1/case 母/NOUN/6/obl に/ADP/3/case よっ/VERB/4/fixed "
        "書か/VERB/0/root れ/AUX/6/aux/れる",
        {"書か": "A1:本 は | A0:母 に よっ"},
    ),
    "a Japanese passive with a date": (
        "橋/NOUN/5/nsubj は/ADP/1/case 年/NOUN/5/obl に/ADP/3/case 作ら/VERB/0/root れ/AUX/5/aux/れる",
        {"作ら": "A1:橋 は | AM-TMP:年 に"},
    ),
    "a Chinese prenominal relative with an object gap": (
        "他/PRON/2/nsubj 写/VERB/4/acl:relcl 的/PART/2/mark:rel 书/NOUN/0/root",
        {"写": "A0:他 | A1:书"},
    ),
    "a Chinese prenominal relative with a subject gap": (
        "写/VERB/4/acl:relcl 书/NOUN/1/obj 的/PART/1/mark:rel 人/NOUN/0/root",
        {"写": "A1:书 | A0:人"},
    ),
    "a Japanese nominalizer fills no gap": (
        "子供/NOUN/3/nsubj が/ADP/1/case 走る/VERB/4/acl こと/NOUN/0/root",
        {"走る": "A0:子供 が"},
    ),
    "a Turkish relative with a genitive subject": (
        "Ali'nin/PROPN/2/nmod:poss yazdığı/VERB/3/acl kitap/NOUN/0/root",
        {"yazdığı": "A0:Ali'nin | A1:kitap"},
    ),
    "a Turkish light verb attached to its noun": (
        "Mektup/NOUN/2/nsubj teslim/NOUN/0/root edildi/VERB/2/compound:lvc/et/Voice=Pass",
        {"teslim": "A1:Mektup"},
    ),
    "a Korean sentence with no separate function word": (
        "학교에서/NOUN/2/obl/학교 논다/VERB/0/root",
        {"논다": "AM-LOC:학교에서"},
    ),
    "a Finnish impersonal passive has no agent": (
        "Hänestä/PRON/2/obl/hän/Case=Ela puhutaan/VERB/0/root//Voice=Pass",
        {"puhutaan": "A2:Hänestä"},
    ),
    "a Korean verbal noun": (
        "정부가/NOUN/3/nsubj 계획을/NOUN/3/obj 발표/NOUN/0/root",
        {"발표": "A0:정부가 | A1:계획을"},
    ),
    "a Czech past tense without an object": (
        "Pes/NOUN/2/nsubj štěkal/VERB/0/root//Tense=Past|VerbForm=Part|Voice=Act",
        {"štěkal": "A0:Pes"},
    ),
    "a reflexive passive": (
        "Dům/NOUN/3/nsubj se/PRON/3/expl:pass staví/VERB/0/root//VerbForm=Fin|Voice=Act",
        {"staví": "A1:Dům"},
    ),
    "an oblique argument after an object": (
        "Ella/PRON/2/nsubj acusa/VERB/0/root Juan/PROPN/2/obj de/ADP/5/case robo/NOUN/2/obl:arg",
        {"acusa": "A0:Ella | A1:Juan | A2:de robo"},
    ),
    "a Spanish complex preposition": (
        "Ella/PRON/2/nsubj canta/VERB/0/root a/ADP/6/case pesar/NOUN/3/fixed de/ADP/3/fixed ruido/NOUN/2/obl",
        {"canta": "A0:Ella | AM-ADV:a pesar de ruido"},
    ),
    "French hier": ("Il/PRON/2/nsubj chantait/VERB/0/root hier/ADV/2/advmod", {"chantait": "A0:Il | AM-TMP:hier"}),
    "German hier": ("Er/PRON/2/nsubj singt/VERB/0/root hier/ADV/2/advmod", {"singt": "A0:Er | AM-LOC:hier"}),
}


@pytest.mark.parametrize(("words", "expected"), CASES.values(), ids=CASES)
def test_construction_gets_expected_phrases(words, expected):
    assert predict_phrases(build_tree(words, language="other")) == expected


def test_ud1_negative_verb_is_not_a_predicate():
    tree = build_tree("Hän/PRON/3/nsubj ei/VERB/3/neg//Negative=Neg syö/VERB/0/root", "ud1", "other")
    assert predict_phrases(tree) == {"syö": "A0:Hän | AM-NEG:ei"}


def test_language_code_selects_only_its_lists():
    assert "par" in load_language("fr-CA").word_lists["agent-markers"]
    assert not load_language("nl").word_lists["agent-markers"]
    assert not load_language("fr", False).word_lists["time"]


@pytest.mark.parametrize("path", LANGUAGE_PATHS, ids=lambda path: path.stem)
def test_word_lists_stay_within_limits(path):
    table = tomllib.loads(path.read_text("utf-8"))
    words_by_section = {name: set(" ".join(lists.values()).split()) for name, lists in table.items()}
    assert len(set().union(*words_by_section.values())) <= 455  # It leaves 45 of 500 for language detection.
    assert len(words_by_section.get("verbs", ())) <= 60
    assert load_language(path.stem).cues_by_word.keys() >= words_by_section["cues"]
