"""Ordered parallel maps in bounded memory."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process

from unsrl_cli.errors import UnsrlError

_MAX_DEFAULT_JOBS = 8
_worker_function: Callable[[Any], Any]  # Set only in worker processes.


def get_default_jobs() -> int:
    return min(os.process_cpu_count() or 1, _MAX_DEFAULT_JOBS)


def map_processes[T, R](function: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Yield `function(item)` for each item. Workers are forked, so they share the parent's loaded models."""
    items = iter(items)
    first_items = list(islice(items, 2))
    if jobs == 1 or len(first_items) < 2 or sys.platform != "linux":  # Elsewhere fork is unsafe or absent.
        yield from map(function, chain(first_items, items))
        return
    pool = ProcessPoolExecutor(jobs, get_context("fork"), _initialize_worker, (function,))
    try:
        yield from pool.map(_call_worker_function, chain(first_items, items), buffersize=2 * jobs)
        pool.shutdown()  # A later fork must not copy a lock that one of the pool's threads holds.
    except BrokenProcessPool:
        raise UnsrlError("a worker process was killed, perhaps for lack of memory. Try a lower --jobs.") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_threads[T, R](function: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Yield `function(item)` for each item. `function` should release the GIL, as torch does."""
    if jobs == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(function, items)
        pool.shutdown()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _initialize_worker(function: Callable[[Any], Any]) -> None:
    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles both.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent does: an orphaned worker would hold the command's stdout pipe open."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _call_worker_function(item: Any) -> Any:
    return _worker_function(item)
