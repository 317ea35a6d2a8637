"""Labelling shards on a Dask cluster whose workers see the same files."""

import time
from collections.abc import Iterator
from typing import Any

from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.shards import Shard, ShardJobConfiguration, ShardResult, label_shard_remotely

CONNECT_TIMEOUT_SECONDS = 15
WORKER_TIMEOUT_SECONDS = 60
_POLL_INTERVAL_SECONDS = 0.2


def label_shards_with_dask(
    configuration: ShardJobConfiguration, shards: list[Shard], address: str
) -> Iterator[ShardResult]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise UnsrlError("--scheduler needs Dask. In unsrl's directory, run: pip install '.[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnsrlError(
            f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    with client:
        futures = {client.submit(label_shard_remotely, configuration, shard, pure=False): shard for shard in shards}
        completed_futures, last_worker_time = as_completed(futures, loop=client.loop), time.monotonic()
        while futures:
            for future in completed_futures.next_batch(block=False):
                yield _get_result(future, futures.pop(future), address)
            if not futures:
                break
            if _count_workers(client, address):
                last_worker_time = time.monotonic()
            elif time.monotonic() - last_worker_time > WORKER_TIMEOUT_SECONDS:
                raise UnsrlError(
                    f"the scheduler has had no workers for {WORKER_TIMEOUT_SECONDS} s. Start some with "
                    f"`dask worker {address}`, and run this again."
                )
            time.sleep(_POLL_INTERVAL_SECONDS)


def _count_workers(client: Any, address: str) -> int:
    try:
        return len(client.nthreads(callback_timeout=CONNECT_TIMEOUT_SECONDS))
    except Exception:  # A closed connection, a timeout, or a client that has shut itself down.
        raise _build_lost_scheduler_error(address) from None


def _get_result(future: Any, shard: Shard, address: str) -> ShardResult:
    if future.cancelled():
        raise _build_lost_scheduler_error(address)
    try:
        result: ShardResult = future.result()
    except Exception as error:  # A worker's exception, or Dask's KilledWorker.
        return ShardResult(shard, f"{shard.input_path}: failed on the cluster ({error!r:.200}).")
    return result


def _build_lost_scheduler_error(address: str) -> UnsrlError:
    return UnsrlError(f"the connection to the Dask scheduler at {address} was lost. Restart it, and run this again.")
