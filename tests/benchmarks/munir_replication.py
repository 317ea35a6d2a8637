"""Regenerate the tables of docs/replication.md that need Munir's full ensemble or embeddings of all of EWT.

It takes several hours of one core, and resumes if it is interrupted.
"""

import json
from copy import copy
from statistics import mean

import published
from common import cache_result, get_ewt_path, publish_figure, score_output
from paper_runs import (
    CLUSTERING_COLUMNS,
    IDENTIFICATION_COLUMNS,
    SYNTAX_BY_PARSE,
    cluster_arguments,
    get_clustering_measures,
    get_retrieval_measures,
    identify_arguments,
    parse_corpus,
    publish_rows,
    run_command,
    train_reduced_network,
)

from unsrl_cli.cli.process import configure_process
from unsrl_cli.formats.writers import OutputWriter
from unsrl_cli.papers.munir.identifier import MunirIdentifier, MunirIdentifierSettings, compute_zeta
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.runtime.parallel import get_default_jobs
from unsrl_cli.stages.batch import concatenate_batches
from unsrl_cli.stages.stage import TrainingOptions

ADVERSARIES = {"gold": ("off", "literal", "shared", "reversal"), "auto": ("off", "literal")}
SEEDS = (0, 1, 2)


def list_arguments(batch):
    return {(frame, index) for frame in batch.frames for index in frame.argument_indices}


def train_ensemble(parse):
    """Return the output of `train-id --recipe munir`. Beside it, a .jsonl file has each model's dev F1 by epoch."""
    silver_path = identify_arguments(parse, "munir")
    dev_path = run_command("convert", get_ewt_path("lth", "dev"), "--syntax", SYNTAX_BY_PARSE[parse])

    def build(path):
        dev = concatenate_batches([chunk.batch for chunk in parse_corpus(dev_path)])
        gold_arguments = list_arguments(dev)

        def compute_dev_f1(identifier, network):
            single_model = copy(identifier)
            single_model.networks = [network]
            single_model.apply(dev)
            arguments = list_arguments(dev)
            return 200 * len(arguments & gold_arguments) / (len(arguments) + len(gold_arguments))

        def record_epoch(identifier, epoch):
            f1_scores = [compute_dev_f1(identifier, network) for network in identifier.networks]
            with path.with_name("curve.jsonl").open("a") as curve:
                print(json.dumps([epoch + 1, f1_scores]), file=curve)

        chunks, runtime = parse_corpus(silver_path), RuntimeOptions(jobs=get_default_jobs())
        options = TrainingOptions(runtime, checkpoint_directory=path.parent / "checkpoints", on_epoch_end=record_epoch)
        identifier = MunirIdentifier.fit([chunk.batch for chunk in chunks], MunirIdentifierSettings(), options)
        with path.open("wb") as output:
            for chunk in chunks:
                identifier.apply(chunk.batch)
                output.write(OutputWriter("conll09").format_records(chunk.get_predicted_annotation(), []))

    return cache_result("ensemble.conll", build, silver_path, dev_path)


def score_system(parse, identifier, embedder, method):
    """`identifier` is `network`, the name of a rule set, or None for gold arguments."""
    input_path = train_ensemble(parse) if identifier == "network" else identify_arguments(parse, identifier)
    return score_output(cluster_arguments(input_path, method, embedder), get_ewt_path("lth"))


def publish_settings():
    rows = []
    for setting, published_scores in published.TABLE_2.items():
        parse, arguments = setting.split("/")
        scores = score_system(parse, "network" if arguments == "auto" else None, "munir", "munir")
        rows.append([setting, *get_clustering_measures(scores["clustering"]), *published_scores["munir"]])
    publish_rows("munir-settings", ["Parse/arguments", *CLUSTERING_COLUMNS], rows)


def publish_seeds():
    rows = []
    for seeds in ("words", "keys"):
        scores = score_system("gold", None, "munir", f"munir --set seeds={seeds}")["clustering"]
        rows.append([f"`{seeds}`", scores["f1"], scores["v_measure"]])
    publish_rows("munir-seeds", ["`seeds`", "F1", "V-measure"], rows)


def publish_word_vectors():
    rows = []
    for embedder, published_scores in published.TABLE_3.items():
        for parse, published_measures in published_scores.items():
            scores = score_system(parse, None, embedder, "split-merge --lexical vectors")["clustering"]
            rows.append([f"`{embedder}`", parse, *get_clustering_measures(scores), *published_measures])
    publish_rows("word-vectors", ["Embedder", "Parse", *CLUSTERING_COLUMNS], rows)


def publish_ablations():
    rows = []
    for stages, published_measures in published.TABLE_4.items():
        scores = score_system("gold", *stages)
        measures = *get_clustering_measures(scores["clustering"]), *published_measures, scores["baseline"]["f1"]
        rows.append([*(stage and f"`{stage}`" for stage in stages), *measures])
    publish_rows("ablations", ["Identifier", "Embedder", "Clusterer", *CLUSTERING_COLUMNS, "SyntF F1"], rows)


def publish_verbs_and_roles():
    runs = {
        "split-merge": score_system("auto", "lang-lapata", None, "split-merge"),
        "munir": score_system("auto", "network", "munir", "munir"),
    }
    for marker, heading, table in (("verbs", "Verb", published.TABLE_5), ("roles", "Role", published.TABLE_6)):
        rows = []
        for name, published_scores in table.items():
            for method, run in runs.items():
                scores = run[marker].get(name, {})
                measures = get_clustering_measures(scores.get("clustering", scores))
                rows.append([name, f"`{method}`", *measures, *published_scores[method]])
        publish_rows(marker, [heading, "Method", *CLUSTERING_COLUMNS], rows)


def publish_identification():
    def score_identification(path):
        return score_output(path, get_ewt_path("lth"))["identification"]

    rows = [
        [parse, *get_retrieval_measures(score_identification(train_ensemble(parse))), *published_measures]
        for parse, published_measures in published.TABLE_7["network"].items()
    ]
    publish_rows("ensemble", ["Parse", *IDENTIFICATION_COLUMNS], rows)
    rows = []
    for parse, adversaries in ADVERSARIES.items():
        for adversary in adversaries:
            f1_scores = [
                score_identification(train_reduced_network(parse, s, adversary=adversary))["f1"] for s in SEEDS
            ]
            rows.append([parse, f"`{adversary}`", *(f"{statistic(f1_scores):.2f}" for statistic in (mean, min, max))])
    publish_rows("adversary", ["Parse", "`adversary`", "Mean F1", "Lowest F1", "Highest F1"], rows)


def draw_training_curves(*axes):
    for panel, parse in zip(axes, SYNTAX_BY_PARSE, strict=True):
        curve = dict(map(json.loads, train_ensemble(parse).with_name("curve.jsonl").read_text().splitlines()))
        for model_index, f1_scores in enumerate(zip(*curve.values(), strict=True)):
            first, last = (compute_zeta(model_index, epoch, 2) for epoch in (0, 1))
            panel.plot(list(curve), f1_scores, label=f"ζ {first:.3f} to {last:.3f}")
        panel.set(title=f"{parse} parses", xlabel="epoch", ylabel="identification F1 on dev")
        panel.legend()


if __name__ == "__main__":
    configure_process()
    publish_word_vectors()
    publish_seeds()
    publish_settings()
    publish_ablations()
    publish_verbs_and_roles()
    publish_identification()
    publish_figure("munir-epochs", draw_training_curves, panel_count=2)
