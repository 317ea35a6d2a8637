"""The figures that Munir, Zhao and Li (2021) print for CoNLL-2009 English: PU, CO and F1, or in Table 7 P, R and F1."""

UNPUBLISHED = (None, None, None)
TABLE_2 = {  # By parse/arguments, then method.
    "auto/auto": {"syntactic": (72.9, 73.9, 73.4), "split-merge": (81.9, 71.2, 76.2), "munir": (81.3, 74.8, 77.9)},
    "gold/auto": {"syntactic": (77.7, 80.1, 78.9), "split-merge": (84.0, 74.4, 78.9), "munir": (83.7, 78.8, 81.2)},
    "auto/gold": {"syntactic": (77.0, 71.0, 73.9), "split-merge": (86.5, 69.8, 77.3), "munir": (86.7, 72.6, 79.0)},
    "gold/gold": {"syntactic": (81.6, 77.5, 79.5), "split-merge": (88.7, 73.0, 80.1), "munir": (85.2, 79.4, 82.2)},
}
TABLE_3 = {  # By embedder, then parse.
    "dependency": {"auto": (81.2, 73.5, 77.2), "gold": (84.2, 78.8, 81.4)},
    "window": {"auto": (81.0, 72.5, 76.5), "gold": (84.8, 77.2, 80.8)},
}
TABLE_4 = {  # By identifier, embedder and clusterer.
    ("lang-lapata", None, "split-merge"): (84.0, 74.4, 78.9),
    ("network", None, "split-merge"): (81.2, 79.0, 80.1),
    ("network", "munir", "munir"): (83.7, 78.8, 81.2),
    ("network", "munir --set words=bilstm", "munir"): (None, None, 80.1),
    ("network", "symdep", "munir"): (84.2, 77.9, 80.9),
    ("network", "asymdep", "munir"): UNPUBLISHED,
}
TABLE_5 = {  # By verb, then method.
    "say": {"split-merge": (93.6, 81.7, 87.2), "munir": (93.8, 84.8, 89.1)},
    "make": {"split-merge": (73.3, 72.9, 73.1), "munir": (75.5, 73.2, 74.3)},
    "go": {"split-merge": (52.7, 51.9, 52.3), "munir": (53.2, 62.1, 57.3)},
    "increase": {"split-merge": (68.8, 71.4, 70.1), "munir": (75.7, 74.7, 75.2)},
    "know": {"split-merge": (63.7, 65.9, 64.8), "munir": (68.1, 67.7, 67.9)},
    "tell": {"split-merge": (77.5, 70.8, 74.0), "munir": (75.3, 77.1, 76.2)},
    "consider": {"split-merge": (79.2, 61.6, 69.3), "munir": (71.1, 72.5, 71.8)},
    "acquire": {"split-merge": (80.1, 76.6, 78.3), "munir": (80.3, 79.5, 79.9)},
    "meet": {"split-merge": (88.0, 69.7, 77.8), "munir": (80.7, 79.7, 80.2)},
    "send": {"split-merge": (83.6, 65.8, 73.6), "munir": (70.1, 67.7, 68.9)},
    "open": {"split-merge": (77.6, 62.2, 69.1), "munir": (71.9, 72.7, 72.3)},
    "break": {"split-merge": (68.7, 53.3, 60.0), "munir": (65.2, 64.8, 65.0)},
}
TABLE_6 = {  # By role, then method.
    "A0": {"split-merge": (79.0, 88.7, 83.6), "munir": (84.0, 86.4, 85.2)},
    "A1": {"split-merge": (87.1, 73.0, 79.4), "munir": (79.9, 80.3, 80.1)},
    "A2": {"split-merge": (82.8, 66.2, 73.6), "munir": (75.3, 70.6, 72.9)},
    "A3": {"split-merge": (79.6, 76.3, 77.9), "munir": (77.8, 78.6, 78.2)},
    "AM-ADV": {"split-merge": (78.8, 37.3, 50.6), "munir": (68.9, 48.9, 57.2)},
    "AM-CAU": {"split-merge": (84.8, 67.2, 75.0), "munir": (78.1, 70.9, 74.3)},
    "AM-DIR": {"split-merge": (71.0, 50.7, 59.1), "munir": (71.1, 52.3, 60.3)},
    "AM-EXT": {"split-merge": (90.4, 87.2, 88.8), "munir": (90.0, 90.2, 90.1)},
    "AM-LOC": {"split-merge": (82.6, 56.7, 67.3), "munir": (66.9, 65.9, 66.4)},
    "AM-MNR": {"split-merge": (81.5, 44.1, 57.2), "munir": (68.5, 51.0, 58.5)},
    "AM-TMP": {"split-merge": (80.1, 38.7, 52.2), "munir": (65.8, 44.4, 53.0)},
    "AM-MOD": {"split-merge": (90.4, 89.6, 90.0), "munir": (90.6, 92.2, 91.4)},
    "AM-NEG": {"split-merge": (49.6, 98.8, 66.1), "munir": (63.0, 71.5, 67.0)},
    "AM-DIS": {"split-merge": (62.2, 75.4, 68.2), "munir": (68.6, 69.4, 69.0)},
}
TABLE_7 = {  # By identifier, then parse.
    "lang-lapata": {"auto": (87.2, 86.8, None), "gold": (88.1, 87.9, None)},
    "munir": {"auto": (90.1, 79.6, 84.5), "gold": (91.0, 80.1, 85.2)},
    "network": {"auto": (92.3, 82.9, 87.3), "gold": (94.0, 83.2, 88.3)},
}
