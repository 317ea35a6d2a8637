"""Writing argument embeddings as one .npy file, in constant memory."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from unsrl_cli.runtime.atomic_write import open_atomic


@contextmanager
def open_npy_writer(path: Path) -> Iterator[Callable[[list[bytes]], None]]:
    """Yield a function that appends float16 rows. They are spooled, because the header holds the row count."""
    row_count = width = 0
    with open_atomic(path) as stream, tempfile.TemporaryFile() as spool:

        def append_rows(rows: list[bytes]) -> None:
            nonlocal row_count, width
            row_count, width = row_count + len(rows), len(rows[0]) // 2 if rows else width
            spool.writelines(rows)

        yield append_rows
        header = {"descr": "<f2", "fortran_order": False, "shape": (row_count, width)}
        np.lib.format.write_array_header_1_0(stream, header)
        spool.seek(0)
        shutil.copyfileobj(spool, stream)
