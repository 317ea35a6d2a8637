"""The time and peak memory of a command."""

import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float  # Of the largest process.
    output_tail: bytes


def measure_command(*command):
    # A child's peak memory starts at its parent's, so the parent must be a new, small process.
    with ProcessPoolExecutor(1, get_context("spawn")) as parent:
        return parent.submit(run_and_measure, list(map(str, command))).result()


def run_and_measure(command):
    start_time, output_tail = time.perf_counter(), b""
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    while block := process.stdout.read(1 << 20):
        output_tail = block
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start_time
    if status:
        raise RuntimeError(f"wait status {status} from: {shlex.join(command)}")
    print(f"{seconds:7.2f} s", *(Path(word).name for word in command[1:]), file=sys.stderr, flush=True)
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output_tail)
