"""Regenerate the tables of docs/replication.md that take minutes. munir_replication.py has those that take hours."""

from statistics import fmean, harmonic_mean

import published
from common import decompress_data, get_ewt_path, score_output
from learning_curve import publish_learning_curve
from paper_runs import (
    CLUSTERING_COLUMNS,
    IDENTIFICATION_COLUMNS,
    SYNTAX_BY_PARSE,
    cluster_arguments,
    get_clustering_measures,
    get_retrieval_measures,
    identify_arguments,
    publish_rows,
    train_reduced_network,
)

FREQUENT_VERB_COUNT = 20
METHODS = ["syntactic", "syntactic --set keys=arc", "split-merge", "bayes"]
BAYES_SETTINGS = [
    "model=factored",
    "keys=relation",
    "temperature=5",
    "alpha=0.001",
    "alpha=0.001 model=factored",
    "alpha=0.001 temperature=5",
]


def compute_frequent_verb_f1(scores, system):
    verbs = [verb[system] for verb in list(scores["verbs"].values())[:FREQUENT_VERB_COUNT]]
    weights = [verb["arguments"] for verb in verbs]
    return harmonic_mean([fmean([verb[name] for verb in verbs], weights) for name in ("purity", "collocation")])


def publish_methods(marker, input_path, gold_path, methods):
    rows = []
    for method in methods:
        scores = score_output(cluster_arguments(input_path, method), gold_path)
        clustering = scores["clustering"]
        gain = clustering["f1"] - scores["baseline"]["f1"]
        frequent_gain = compute_frequent_verb_f1(scores, "clustering") - compute_frequent_verb_f1(scores, "baseline")
        measures = *get_clustering_measures(clustering), clustering["v_measure"]
        rows.append([f"`{method}`", *measures, f"{gain:+.1f}", f"{frequent_gain:+.1f}"])
    publish_rows(marker, ["`--method`", "PU", "CO", "F1", "V-measure", "Gain", "Gain, frequent verbs"], rows)


def publish_ewt_methods():
    variants = [" --set ".join(["bayes", *settings.split()]) for settings in BAYES_SETTINGS]
    publish_methods("ewt-methods", identify_arguments("gold"), get_ewt_path("lth"), METHODS + variants)


def publish_masc_methods():
    path = decompress_data("masc.lth.conll", "masc/spoken.lth.conll.gz")
    publish_methods("masc-methods", path, path, [*METHODS, "bayes --set model=factored", "munir"])


def publish_settings():
    rows = []
    for setting, published_scores in published.TABLE_2.items():
        parse, arguments = setting.split("/")
        input_path = identify_arguments(parse, "lang-lapata" if arguments == "auto" else None)
        for method in ("syntactic", "split-merge", "bayes"):
            scores = score_output(cluster_arguments(input_path, method), get_ewt_path("lth"))["clustering"]
            published_measures = published_scores.get(method, published.UNPUBLISHED)
            rows.append([setting, f"`{method}`", *get_clustering_measures(scores), *published_measures])
    publish_rows("settings", ["Parse/arguments", "`--method`", *CLUSTERING_COLUMNS], rows)


def publish_identification():
    rule_sets = ["lang-lapata", "lang-lapata --set version=2011", "munir"]
    rule_sets += ["munir --set reach=siblings", "munir --set literal=true"]
    rows = []
    for parse in SYNTAX_BY_PARSE:
        runs = [(f"`--rules {r}`", identify_arguments(parse, r), published.TABLE_7.get(r, {})) for r in rule_sets]
        for name, path, published_scores in [*runs, ("Munir's network, reduced", train_reduced_network(parse), {})]:
            measures = get_retrieval_measures(score_output(path, get_ewt_path("lth"))["identification"])
            rows.append([parse, name, *measures, *published_scores.get(parse, published.UNPUBLISHED)])
    publish_rows("identification", ["Parse", "Identifier", *IDENTIFICATION_COLUMNS], rows)


def publish_modals():
    inputs = {f"`--rules {r}`": identify_arguments("auto", r) for r in ("munir --set reach=siblings", "munir")}
    rows = []
    for name, path in (inputs | {"Munir's network, reduced": train_reduced_network("auto")}).items():
        scores = score_output(cluster_arguments(path, "split-merge"), get_ewt_path("lth"))["roles"]["AM-MOD"]
        rows.append([name, *get_clustering_measures(scores)])
    publish_rows("modals", ["Identifier", "PU", "CO", "F1"], rows)


if __name__ == "__main__":
    publish_ewt_methods()
    publish_settings()
    publish_identification()
    publish_modals()
    publish_learning_curve()
    publish_masc_methods()
