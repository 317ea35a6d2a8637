"""Training the optional stages of `--lexicon` and `--labeled`, and reading the labelled file."""

from dataclasses import replace
from pathlib import Path

from unsrl_cli.core.roles import UNLABELLED
from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.parsing import parse_chunk
from unsrl_cli.pipeline.registry import METHODS, StageKind
from unsrl_cli.stages.batch import Batch, Frame, LabelledBatch, concatenate_batches
from unsrl_cli.stages.stage import TrainingOptions


def add_supervised_stages(methods: dict[StageKind, str], options: TrainingOptions) -> dict[StageKind, str]:
    """Return `methods` with the stages that learn from `options.lexicon` and `options.labelled`, in running order."""
    if methods.get("clusterer") != "roles":
        if options.lexicon:
            raise UnsrlError("--lexicon works only with the default method, roles.")
        return methods
    is_needed: dict[StageKind, object] = {
        "argument-adapter": options.labelled and "identifier" in methods,
        "lexicon": options.lexicon,
        "role-adapter": options.labelled,
        "annotations": options.labelled,
    }
    return {kind: methods.get(kind, "default") for kind in METHODS if is_needed.get(kind, kind in methods)}


def read_labelled_batch(path: Path, options: InputOptions) -> LabelledBatch:
    """Read the file given to `--labeled`. Its format and scheme may differ from the input's."""
    reading = replace(
        options.reading, format="auto", syntax="auto", skips_errors=False, reads_predicates=True, reads_arguments=True
    )
    scheme = options.scheme if Path(options.scheme).is_file() else "auto"
    options = replace(options, reading=reading, scheme=scheme, finds_unmarked_predicates=False)
    options = replace(options, includes_copulas=False, includes_nominals=False)
    chunks = list(map(parse_chunk, read_chunks([str(path)], options)))
    records, batch = [r for chunk in chunks for r in chunk.records], concatenate_batches([c.batch for c in chunks])
    arguments_by_predicate = {(r.sentence, p.predicate_index): p.arguments for r in records for p in r.propositions}
    roles = []
    for frame in batch.frames:
        arguments = arguments_by_predicate[frame.tree.sentence, frame.predicate_index]
        frame.set_argument_indices(argument.token_index for argument in arguments if argument.role != UNLABELLED)
        roles += [argument.role for argument in arguments if argument.role != UNLABELLED]
    if not roles:
        raise UnsrlError(f"{path}: no verb has a role. Give --labeled a file with predicates and their roles.")
    role_sets = [{argument.role for p in record.propositions for argument in p.arguments} for record in records]
    # If most sentences have no role, the file is partly annotated, and those sentences assert nothing.
    is_complete = 2 * sum(map(bool, role_sets)) >= len(records)
    propositions = {
        record.sentence: record.propositions
        for record, role_set in zip(records, role_sets, strict=True)
        if (role_set or is_complete) and UNLABELLED not in role_set
    }
    identified = Batch(batch.trees, [Frame(frame.tree, frame.predicate_index) for frame in batch.frames])
    return LabelledBatch(batch, roles, propositions, identified)
