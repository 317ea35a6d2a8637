"""One sentence for each construction in each scheme whose tree or tags differ from UD's."""

import pytest
from grammar_support import build_frames, build_tree, predict_phrases

from unsrl_cli.syntax.scheme_detection import detect_scheme

FIN, INF, PART = "mood=indicative", "mood=infinitive", "mood=pastparticiple"
TIGER = {
    "perfect with a dative": (
        "Ida/NE/2/SB hat/VAFIN/0/ROOT/haben ihm/PPER/5/DA Brot/NN/5/OA gegeben/VVPP/2/OC",
        {"gegeben": "A0:Ida | A2:ihm | A1:Brot"},
    ),
    "active with sein": ("Ida/NE/2/SB ist/VAFIN/0/ROOT/sein gelaufen/VVPP/2/OC", {"gelaufen": "A0:Ida"}),
    "passive in an auxiliary chain": (
        "Brot/NN/2/SB ist/VAFIN/0/ROOT/sein von/APPR/5/SBP Ida/NE/3/NK gebacken/VVPP/6/OC worden/VAPP/2/OC/werden",
        {"gebacken": "A1:Brot | A0:von Ida"},
    ),
    "future": (
        "Ida/NE/2/SB wird/VAFIN/0/ROOT/werden Brot/NN/4/OA backen/VVINF/2/OC",
        {"backen": "A0:Ida | A1:Brot"},
    ),
    "stative passive": ("Alles/PIS/2/SB ist/VAFIN/0/ROOT/sein bezahlt/VVPP/2/PD", {"bezahlt": "A1:Alles"}),
    "modal and negation": (
        "Ida/NE/2/SB darf/VMFIN/0/ROOT/dürfen es/PPER/5/OA nicht/PTKNEG/2/NG essen/VVINF/2/OC",
        {"essen": "A0:Ida | AM-MOD:darf | A1:es | AM-NEG:nicht"},
    ),
    "main verb haben": ("Ida/NE/2/SB hat/VAFIN/0/ROOT/haben Durst/NN/2/OA", {"hat": "A0:Ida | A1:Durst"}),
    "copula": ("Ida/NE/2/SB ist/VAFIN/0/ROOT/sein müde/ADJD/2/PD", {}),
    "flat prepositional phrase": (
        "Ida/NE/2/SB singt/VVFIN/0/ROOT an/APPR/2/MO einem/ART/3/NK kalten/ADJA/3/NK Montag/NN/3/NK",
        {"singt": "A0:Ida | AM-TMP:an einem kalten Montag"},
    ),
    "complement clause": (
        "Ida/NE/2/SB weiß/VVFIN/0/ROOT dass/KOUS/7/CP er/PPER/7/SB es/PPER/6/OA gemalt/VVPP/7/OC hat/VAFIN/2/OC/haben",
        {"weiß": "A0:Ida | A1:dass er es gemalt hat", "gemalt": "A0:er | A1:es"},
    ),
    "control": (
        "Er/PPER/2/SB versucht/VVFIN/0/ROOT Brot/NN/5/OA zu/PTKZU/5/PM backen/VVINF/2/OC",
        {"versucht": "A0:Er | A1:Brot zu backen", "backen": "A0:Er | A1:Brot"},
    ),
    "relative clause": (
        "Brot/NN/0/ROOT das/PRELS/4/OA er/PPER/5/SB gebacken/VVPP/5/OC hat/VAFIN/1/RC/haben",
        {"gebacken": "A1:Brot | R-A1:das | A0:er"},
    ),
    "CoNLL-2009's coordination": (
        "Er/PPER/2/SB kauft/VVFIN/0/ROOT Mehl/NN/2/OA und/KON/2/CD backt/VVFIN/2/CJ Brot/NN/5/OA",
        {"kauft": "A0:Er | A1:Mehl", "backt": "A0:Er | A1:Brot"},
    ),
    "spaCy's coordination": (
        "Er/PPER/2/sb kauft/VVFIN/0/ROOT Mehl/NN/2/oa und/KON/2/cd backt/VVFIN/4/cj Brot/NN/5/oa",
        {"kauft": "A0:Er | A1:Mehl", "backt": "A0:Er | A1:Brot"},
    ),
}
ANCORA = {
    "perfect with a dative": (
        f"Ana/n/3/suj ha/v/3/v/haber/{FIN} dado/v/0/sentence//{PART} pan/n/3/cd a/s/3/ci Luis/n/5/sn",
        {"dado": "A0:Ana | A1:pan | A2:a Luis"},
    ),
    "passive": (
        f"Todo/p/3/suj fue/v/3/v/ser/{FIN} pagado/v/0/sentence//{PART} por/s/3/cag Ana/n/4/sn",
        {"pagado": "A1:Todo | A0:por Ana"},
    ),
    "Catalan passive with no agent": (
        f"Això/p/4/suj va/v/4/v/anar/{FIN} ser/v/4/v/ser/{INF} pagat/v/0/sentence//{PART} ahir/r/4/cc",
        {"pagat": "A1:Això | AM-TMP:ahir"},
    ),
    "reflexive passive": (f"Se/p/2/pass venden/v/0/sentence//{FIN} casas/n/2/suj", {"venden": "A1:casas"}),
    "modal and negation": (
        f"Ana/n/4/suj no/r/4/mod puede/v/4/v/poder/{FIN} comer/v/0/sentence//{INF} pan/n/4/cd",
        {"comer": "A0:Ana | AM-NEG:no | AM-MOD:puede | A1:pan"},
    ),
    "copula": (f"Ana/n/2/suj es/v/0/sentence/ser/{FIN} alta/a/2/atr", {}),
    "prepositional phrase": (
        f"Ana/n/2/suj canta/v/0/sentence//{FIN} desde/s/2/cc el/d/5/spec lunes/w/3/sn",
        {"canta": "A0:Ana | AM-TMP:desde el lunes"},
    ),
    "control": (
        f"Ana/n/2/suj quiere/v/0/sentence//{FIN} comer/v/2/cd//{INF} pan/n/3/cd",
        {"quiere": "A0:Ana | A1:comer pan", "comer": "A0:Ana | A1:pan"},
    ),
    "relative clause": (
        f"pan/n/0/sentence que/p/3/cd//postype=relative compra/v/1/S//{FIN} Ana/n/3/suj",
        {"compra": "A1:pan | R-A1:que | A0:Ana"},
    ),
    "coordination": (
        f"Ana/n/2/suj compra/v/0/sentence//{FIN} pan/n/2/cd y/c/2/coord vende/v/2/S//{FIN} miel/n/5/cd",
        {"compra": "A0:Ana | A1:pan", "vende": "A0:Ana | A1:miel"},
    ),
    "participle tagged as an adjective": (
        "pan/n/0/sentence hecho/a/1/S//posfunction=participle por/s/2/cag Ana/n/3/sn",
        {"hecho": "A1:pan | A0:por Ana"},
    ),
    "EAGLES tags": (
        "Todo/pi0ms000/3/suj fue/vsis3s0/3/v/ser pagado/vmp00sm/0/sentence hoy/rg/3/cc",
        {"pagado": "A1:Todo | AM-TMP:hoy"},
    ),
}
PRAGUE = {
    "past tense with a dative": (
        "Já/P/3/Sb jsem/V/3/AuxV/být/SubPOS=B dal/V/0/Pred//SubPOS=p Evě/N/3/Obj//Cas=3 chléb/N/3/Obj//Cas=4",
        {"dal": "A0:Já | A2:Evě | A1:chléb"},
    ),
    "passive with an instrumental agent": (
        "Dům/N/3/Sb byl/V/3/AuxV/být/SubPOS=p postaven/V/0/Pred//SubPOS=s dědou/N/3/Obj//Cas=7",
        {"postaven": "A1:Dům | A0:dědou"},
    ),
    "reflexive passive": ("Dům/N/3/Sb se/P/3/AuxR staví/V/0/Pred//SubPOS=B", {"staví": "A1:Dům"}),
    "negated modal": (
        "Eva/N/2/Sb nesmí/V/0/Pred/smět/SubPOS=B|Neg=N jíst/V/2/Obj//SubPOS=f chléb/N/3/Obj",
        {"jíst": "A0:Eva | AM-NEG:nesmí | A1:chléb"},
    ),
    "copula": ("Eva/N/2/Sb je/V/0/Pred/být/SubPOS=B doma/D/2/Pnom", {}),
    "preposition and a second root": (
        "Eva/N/2/Sb zpívá/V/0/Pred//SubPOS=B v/R/2/AuxP pondělí/N/3/Adv ./Z/0/AuxK",
        {"zpívá": "A0:Eva | AM-TMP:v pondělí"},
    ),
    "subordinator": (
        "Eva/N/2/Sb ví/V/0/Pred//SubPOS=B ,/Z/4/AuxX že/J/2/AuxC Jan/N/6/Sb peče/V/4/Obj//SubPOS=B chléb/N/6/Obj",
        {"ví": "A0:Eva | A1:že Jan peče chléb", "peče": "A0:Jan | A1:chléb"},
    ),
    "relative clause": (
        "chléb/N/0/ExD který/P/3/Obj//SubPOS=4 peče/V/1/Atr//SubPOS=B Jan/N/3/Sb",
        {"peče": "A1:chléb | R-A1:který | A0:Jan"},
    ),
    "coordination with a shared subject and object": (
        "Jan/N/3/Sb peče/V/3/Pred_M//SubPOS=B a/J/0/Coord prodává/V/3/Pred_M//SubPOS=B chléb/N/3/Obj",
        {"peče": "A0:Jan | A1:chléb", "prodává": "A0:Jan | A1:chléb"},
    ),
    "coordinated prepositional phrases": (
        "Eva/N/2/Sb zpívá/V/0/Pred v/R/5/AuxP pondělí/N/3/Adv_Co a/J/2/Coord v/R/5/AuxP_M úterý/N/6/Adv",
        {"zpívá": "A0:Eva | AM-TMP:v pondělí a v úterý"},
    ),
    "positional tags": (
        "Dům/NNIS1-----A----/3/Sb byl/VpYS---XR-AA---/3/AuxV/být prodán/VsYS---XX-AP---/0/Pred",
        {"prodán": "A1:Dům"},
    ),
}
SUD = {
    "passive in an auxiliary chain": (
        "Hay/NOUN/2/subj@pass has/AUX/0/root been/AUX/2/comp:aux@tense eaten/VERB/3/comp:aux@pass "
        "by/ADP/4/comp:obl@agent goats/NOUN/5/comp:obj",
        {"eaten": "A1:Hay | A0:by goats"},
    ),
    "modal, negation and a prepositional phrase": (
        "We/PRON/2/subj must/AUX/0/root not/PART/2/mod sell/VERB/2/comp:aux hay/NOUN/4/comp:obj "
        "on/ADP/4/udep Monday/PROPN/6/comp:obj",
        {"sell": "A0:We | AM-MOD:must | AM-NEG:not | A1:hay | AM-TMP:on Monday"},
    ),
    "indirect object": (
        "We/PRON/2/subj gave/VERB/0/root them/PRON/2/comp:obl hay/NOUN/2/comp:obj",
        {"gave": "A0:We | A2:them | A1:hay"},
    ),
    "subordinator and copula": (
        "We/PRON/2/subj know/VERB/0/root that/SCONJ/2/comp:obj it/PRON/5/subj is/AUX/3/comp:obj dry/ADJ/5/comp:pred",
        {"know": "A0:We | A1:that it is dry"},
    ),
    "control": (
        "We/PRON/2/subj plan/VERB/0/root to/PART/2/comp:obl@x sell/VERB/3/comp:obj//VerbForm=Inf hay/NOUN/4/comp:obj",
        {"plan": "A0:We | A1:to sell hay", "sell": "A0:We | A1:hay"},
    ),
    "relative clause": (
        "hay/NOUN/0/root which/PRON/5/comp:obj//PronType=Rel we/PRON/4/subj have/AUX/1/mod@relcl sold/VERB/4/comp:aux",
        {"sold": "A1:hay | R-A1:which | A0:we"},
    ),
    "coordination": (
        "We/PRON/2/subj cut/VERB/0/root it/PRON/2/comp:obj and/CCONJ/5/cc sell/VERB/2/conj:coord hay/NOUN/5/comp:obj",
        {"cut": "A0:We | A1:it", "sell": "A0:We | A1:hay"},
    ),
}
LTP = {
    "two objects": ("我/r/2/SBV 送/v/0/HED 她/r/2/IOB 花/n/2/VOB", {"送": "A0:我 | A2:她 | A1:花"}),
    "passive with an agent": ("草/n/4/FOB 被/p/4/ADV 羊/n/2/POB 吃/v/0/HED 了/u/4/RAD", {"吃": "A1:草 | A0:被 羊"}),
    "passive with no agent": ("草/n/3/SBV 被/p/3/ADV 吃/v/0/HED 了/u/3/RAD", {"吃": "A1:草"}),
    "object after 把, and a resultative": (
        "羊/n/4/SBV 把/p/4/ADV 草/n/2/POB 吃/v/0/HED 完/v/4/CMP",
        {"吃": "A0:羊 | A1:把 草"},
    ),
    "modal and negation": (
        "羊/n/4/SBV 不/d/4/ADV 能/v/4/ADV 吃/v/0/HED 肉/n/4/VOB",
        {"吃": "A0:羊 | AM-NEG:不 | AM-MOD:能 | A1:肉"},
    ),
    "copula": ("他/r/2/SBV 是/v/0/HED 医生/n/2/VOB", {}),
    "preposition and localizer": (
        "羊/n/5/SBV 在/p/5/ADV 山/n/4/ATT 上/nd/2/POB 吃/v/0/HED 草/n/5/VOB",
        {"吃": "A0:羊 | AM-LOC:在 山 上 | A1:草"},
    ),
    "pivot": (
        "他/r/2/SBV 请/v/0/HED 我/r/2/DBL 喝/v/2/VOB 茶/n/4/VOB",
        {"请": "A0:他 | A1:我 | A2:喝 茶", "喝": "A0:我 | A1:茶"},
    ),
    "relative clause": ("他/r/2/SBV 买/v/4/ATT 的/u/2/RAD 书/n/0/HED", {"买": "A0:他 | A1:书"}),
    "coordination": (
        "他/r/2/SBV 买/v/0/HED 书/n/2/VOB 卖/v/2/COO 花/n/4/VOB",
        {"买": "A0:他 | A1:书", "卖": "A0:他 | A1:花"},
    ),
    "Chinese relation names": (
        "草/n/4/前置宾语 被/pbei/4/状中结构 羊/n/2/介宾关系 吃/v/0/核心关系 。/w/4/标点符号",
        {"吃": "A1:草 | A0:被 羊"},
    ),
}
CASES = {
    f"{scheme}: {name}": (scheme, *case)
    for scheme, cases in {"tiger": TIGER, "ancora": ANCORA, "prague": PRAGUE, "sud": SUD, "ltp": LTP}.items()
    for name, case in cases.items()
}


@pytest.mark.parametrize(("scheme", "words", "expected"), CASES.values(), ids=CASES)
def test_construction_gets_expected_phrases(scheme, words, expected):
    assert predict_phrases(build_tree(words, scheme, "en" if scheme == "sud" else "other")) == expected


@pytest.mark.parametrize(("scheme", "words"), [case[:2] for case in CASES.values()], ids=CASES)
def test_scheme_is_detected_from_one_sentence(scheme, words):
    assert detect_scheme([build_tree(words).sentence]) == scheme


def test_copula_is_a_predicate_on_request():
    tree = build_tree("Ida/NE/2/SB ist/VAFIN/0/ROOT/sein müde/ADJD/2/PD", "tiger", "de")
    assert predict_phrases(tree, includes_copulas=True) == {"ist": "A1:Ida | A2:müde"}


def test_marked_german_modal_has_arguments():
    tree = build_tree("Ida/NE/2/SB muss/VMFIN/0/ROOT/müssen gehen/VVINF/2/OC", "tiger", "de")
    assert build_frames(tree, [1])[0].argument_indices == [0, 2]
