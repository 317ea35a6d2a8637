"""`label --out-dir`: each file to its own output."""

import logging
from pathlib import Path

from unsrl_cli.cli.filter_runner import FilterRequest
from unsrl_cli.cli.output import build_writer
from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.model import Model
from unsrl_cli.pipeline.shard_manifest import open_shard_manifest
from unsrl_cli.pipeline.shards import ShardJobConfiguration, label_shards_locally
from unsrl_cli.pipeline.streaming import report_skipped_sentences
from unsrl_cli.runtime.atomic_write import remove_stale_temporary_files
from unsrl_cli.runtime.progress import format_count
lazy from unsrl_cli.pipeline.dask_backend import label_shards_with_dask


def run_shards(request: FilterRequest, model_directory: Path, output_directory: Path, scheduler: str | None) -> None:
    runtime, writer = request.build_runtime(), build_writer(request.writing)
    model, reporter = Model.load(model_directory, runtime=runtime), runtime.reporter
    input_options = model.adapt_input_options(request.build_input_options(writer))
    configuration = ShardJobConfiguration.create(
        model_directory, input_options, request.prediction_options, writer, runtime
    )
    with open_shard_manifest(output_directory) as manifest:
        shards = manifest.assign_outputs(request.files or [], configuration)
        pending = [shard for shard in shards if not manifest.is_complete(shard)]
        manifest.record_shards(list(filter(manifest.is_complete, shards)), is_complete=True)  # Their paths may be new.
        manifest.record_shards(pending, is_complete=False)
        remove_stale_temporary_files(output_directory, [shard.output_path.name for shard in pending])
        if scheduler and pending:
            logging.disable()  # Dask logs each lost connection with a traceback.
            results = label_shards_with_dask(configuration, pending, scheduler)
        else:
            results = label_shards_locally(model, configuration, pending)
        failure_count = skipped_count = 0
        for result in reporter.track_progress(results, "Files", len(pending)):
            skipped_count += report_skipped_sentences(result.skipped_errors, reporter)
            if result.error:
                failure_count += 1
                reporter.report_warning(result.error)
            else:
                manifest.record_shards([result.shard], is_complete=True)
    if skipped_count:
        reporter.report_warning(f"Skipped {format_count(skipped_count, 'malformed sentence')}.")
    if failure_count:
        raise UnsrlError(
            f"{failure_count:,} of {format_count(len(shards), 'file')} failed. Fix them and run this again."
        )
    reporter.report_note(
        f"Labelled {format_count(len(pending), 'file')} into {output_directory}, "
        f"and skipped {len(shards) - len(pending):,} complete ones."
    )
