"""The stages agree with each other, and gold labels reach none of them."""

import base64
import random
from pathlib import Path

import numpy as np
import pytest
from support import (
    SAMPLE,
    SAMPLE_UD,
    format_rows,
    parse_role_cells,
    parse_rows,
    run_expecting_error,
    run_shell,
    run_successfully,
)

TEXT = SAMPLE.read_text("utf-8")


def test_label_matches_pipe(labelled_sample):
    process = run_shell(
        f"unsrl silver {SAMPLE} | unsrl train-id --save id | tee id.conll | unsrl embed | unsrl cluster"
    )
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout == labelled_sample
    assert run_successfully("predict-id", "--model", "id", SAMPLE) == Path("id.conll").read_text("utf-8")


def test_saved_model_reproduces_label_in_every_stage(model_directory, labelled_sample):
    assert run_successfully("label", SAMPLE, "--model", model_directory) == labelled_sample
    arguments = run_successfully("predict-id", SAMPLE, "--model", model_directory)
    assert (
        run_successfully(
            "cluster",
            "--model",
            model_directory,
            stdin=run_successfully("embed", "--model", model_directory, stdin=arguments),
        )
        == labelled_sample
    )
    assert run_successfully("cluster", "--model", model_directory, stdin=arguments) == labelled_sample


def test_model_trained_on_input_vectors_computes_missing_vectors():
    expected = run_successfully("cluster", "--save", "m", stdin=run_successfully("embed", SAMPLE))
    assert run_successfully("cluster", SAMPLE, "--model", "m") == expected


def shuffle_labels():
    sentences, random_generator = parse_rows(TEXT), random.Random(0)
    for columns in (slice(13, 14), slice(14, None)):
        positions = [(r, index) for s in sentences for r in s for index in range(len(r))[columns] if r[index] != "_"]
        for (row, index), value in zip(
            positions, random_generator.sample([r[index] for r, index in positions], len(positions)), strict=True
        ):
            row[index] = value
    return format_rows(sentences)


STAGES = ["silver", "train-id --save m", "label", "embed", "embed --recipe symdep"]
STAGES += [f"cluster --method {method}" for method in ("roles", "bayes", "split-merge", "syntactic")]


@pytest.mark.parametrize("command", STAGES)
def test_shuffling_labels_and_senses_changes_no_cell(command):
    assert parse_role_cells(shuffle_labels()) != parse_role_cells(TEXT)
    assert parse_role_cells(run_successfully(*command.split(), stdin=shuffle_labels())) == parse_role_cells(
        run_successfully(*command.split(), stdin=TEXT)
    )


@pytest.mark.parametrize("command", STAGES[:3])
def test_gold_arguments_change_no_cell(command):
    unannotated = format_rows([[row[:14] for row in sentence] for sentence in parse_rows(TEXT)])
    assert run_successfully(*command.split(), stdin=unannotated) == run_successfully(*command.split(), stdin=TEXT)


@pytest.mark.parametrize("command", ["silver", "embed", "cluster"])
def test_nominal_predicate_keeps_mark_and_loses_roles(command):
    columns = [
        column
        for sentence in parse_rows(run_successfully(command, SAMPLE))
        for predicate, column in zip(
            [row for row in sentence if row[12] == "Y"], list(zip(*sentence, strict=True))[14:], strict=True
        )
        if predicate[4].startswith("NN")
    ]
    assert [set(column) for column in columns] == [{"_"}, {"_"}]


def test_output_is_invariant_to_job_count_and_batch(model_directory, labelled_sample):
    assert run_successfully("label", "--model", model_directory, "--jobs", 2, stdin=TEXT * 3) == labelled_sample * 3
    assert run_successfully(
        "label", "--model", model_directory, stdin=format_rows(parse_rows(TEXT)[7:8])
    ) == format_rows(parse_rows(labelled_sample)[7:8])
    assert run_successfully("label", SAMPLE, "--jobs", 1) == labelled_sample


def test_corpus_larger_than_training_sample_is_fully_labelled(monkeypatch):
    monkeypatch.setattr("unsrl_cli.pipeline.sampling.SAMPLE_SENTENCE_COUNT", 500)
    result = run_successfully("cluster", "--method", "syntactic", stdin=TEXT * 9)
    assert result == format_rows(parse_rows(result)[:100]) * 9


@pytest.mark.parametrize("command", ["embed", "cluster"])
def test_input_without_arguments_suggests_silver(command):
    assert "unsrl silver" in run_expecting_error(command, SAMPLE_UD)


def test_export_rows_equal_cell_vectors_by_sentence_then_predicate_then_token():
    sentences = parse_role_cells(run_successfully("embed", SAMPLE, "--export", "vectors.npy"))
    cells = [cell for rows in sentences for column in zip(*rows, strict=True) for cell in column if cell != "_"]
    expected = [np.frombuffer(base64.b64decode(cell.partition("|v=")[2]), "<f2") for cell in cells]
    assert np.array_equal(np.load("vectors.npy"), expected)
