"""Titov and Klementiev's learning curve: labels from one half of EWT, scores on the other."""

import random

import numpy as np
from common import (
    cache_result,
    format_settings,
    publish_figure,
    read_sentence_blocks,
    sample_labelled_sentences,
    score_output,
    write_sentence_blocks,
)
from paper_runs import identify_arguments, parse_corpus, publish_rows, run_command
from scipy.sparse import hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from unsrl_cli.formats.writers import OutputWriter
from unsrl_cli.papers.argument_keys import extract_instances
from unsrl_cli.pipeline.corpus import InputOptions
from unsrl_cli.pipeline.supervision import read_labelled_batch

SIZES = (30, 100, 300, 1000, 3000)
MEASURES = {"f1": "F1", "v_measure": "V-measure"}


def select_half(half_index):
    """Return a random half of EWT, with MaltParser's trees and gold roles."""
    source_path = identify_arguments("auto")

    def build(path):
        blocks = read_sentence_blocks(source_path)
        random.Random(0).shuffle(blocks)
        write_sentence_blocks(path, blocks[half_index::2])

    return cache_result(f"half-{half_index}.conll", build, source_path)


def identify_test_arguments():
    return run_command("silver --rules lang-lapata", select_half(1))


def run_bayes(size, **settings):
    options = ["--labeled", sample_labelled_sentences(select_half(0), size)] if size else []
    return run_command("cluster --method bayes", identify_test_arguments(), *options, *format_settings(**settings))


def extract_features(chunks):
    """Return the indicator features and the embedding of each argument."""
    frames = [frame for chunk in chunks for frame in chunk.batch.frames]
    indicators = [
        dict.fromkeys((i.key, f"{i.verb} {i.key}", f"verb {i.verb}", f"filler {i.filler}"), 1)
        for i in extract_instances(frames, "arc")
    ]
    embeddings = [np.frombuffer(embedding.data, "<f2") for frame in frames for embedding in frame.input_embeddings]
    return indicators, np.array(embeddings, np.float32)


def run_logistic_regression(size):
    labelled_path = sample_labelled_sentences(select_half(0), size)
    train_path = run_command("embed", sample_labelled_sentences(select_half(0), max(SIZES)))
    test_path = run_command("embed", identify_test_arguments())

    def build(path):
        gold_roles, vectorizer = read_labelled_batch(labelled_path, InputOptions()).roles, DictVectorizer()
        # A smaller sample is a prefix of the largest, which is embedded once.
        indicators, embeddings = (part[: len(gold_roles)] for part in extract_features(parse_corpus(train_path)))
        model = LogisticRegression(alpha=1 / 3, max_iter=150, tol=1e-3)
        model.fit(hstack([vectorizer.fit_transform(indicators), embeddings]), gold_roles)
        chunks = parse_corpus(test_path)
        indicators, embeddings = extract_features(chunks)
        roles = iter(model.predict(hstack([vectorizer.transform(indicators), embeddings])).tolist())
        with path.open("wb") as output:
            for chunk in chunks:
                for frame in chunk.batch.frames:
                    frame.set_roles([next(roles) for _ in frame.argument_indices])
                output.write(OutputWriter("conll09").format_records(chunk.get_predicted_annotation(), []))

    return cache_result("regression.conll", build, labelled_path, train_path, test_path)


def score_test_half(path, system="clustering"):
    return score_output(path, select_half(1), "--false-arguments", "matched")[system]


def publish_learning_curve():
    curves = {
        "SyntF": [score_test_half(run_bayes(0), "baseline")] * len(SIZES),
        "bayes, no labels": [score_test_half(run_bayes(0))] * len(SIZES),
        "bayes --labeled": [score_test_half(run_bayes(size)) for size in SIZES],
        "logistic regression": [score_test_half(run_logistic_regression(size)) for size in SIZES],
    }

    def draw_curves(*axes):
        for panel, (measure, title) in zip(axes, MEASURES.items(), strict=True):
            for name, points in curves.items():
                panel.semilogx(SIZES, [point[measure] for point in points], marker=".", label=name)
            panel.set(xlabel="labelled sentences", ylabel=title)
        axes[0].legend()

    publish_figure("learning-curve", draw_curves, panel_count=2)
    runs = [
        (0, "-", run_bayes(0)),
        (100, "Clamped labels and informed priors", run_bayes(100)),
        (1000, "Clamped labels and informed priors", run_bayes(1000)),
        (1000, "Clamped labels only (`priors=false`)", run_bayes(1000, priors=False)),
        (1000, "Informed priors only (`clamp=false`)", run_bayes(1000, clamp=False)),
    ]
    rows = [[size, name, *(score_test_half(path)[measure] for measure in MEASURES)] for size, name, path in runs]
    publish_rows("semi-supervised", ["Labelled sentences", "Used as", *MEASURES.values()], rows)
