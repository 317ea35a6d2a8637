"""Process-wide set-up. Only the executable calls it, so that the library changes nothing in a host process."""

import gc
import os
import signal
import sys
lazy import ctypes

_ENVIRONMENT = {
    # Cores are used one batch or one model at a time. That is faster for networks this small, lets workers be forked
    # safely, and keeps results independent of --jobs.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # oneDNN and torch's wrapper each cache kernels for 1,024 batch shapes, which would take a gigabyte.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32",
    "LRU_CACHE_CAPACITY": "32",
    "HF_HUB_VERBOSITY": "critical",
}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.


def configure_process() -> None:
    """Call this before numpy or torch is imported."""
    os.environ.update(_ENVIRONMENT)
    gc.set_threshold(200_000, 20, 50)  # Sentences are many small objects with no cycles; scanning them is wasted.
    for signal_number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # Windows has no SIGHUP.
        if signal.getsignal(signal_number) is signal.SIG_DFL:  # `nohup` ignores it.
            signal.signal(signal_number, lambda number, _: sys.exit(128 + number))
    if sys.platform == "linux" and "CS_GNU_LIBC_VERSION" in os.confstr_names:
        # By default glibc returns each batch's memory to the system and faults it in again: a third of torch's time.
        for parameter, value in ((_M_TRIM_THRESHOLD, 256 << 20), (_M_MMAP_THRESHOLD, 32 << 20), (_M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(parameter, value)
