"""How many cores the process uses, and work on a second thread."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Self

# Read by OpenMP, the BLAS libraries, Arrow, polars and the tokenizers when they start.
_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS")


def limit_threads(threads: int) -> None:
    """Hold the numeric libraries to that many threads, whether or not they are loaded yet."""
    os.environ.update(dict.fromkeys(_VARIABLES, str(threads)))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(threads)
    if "pyarrow" in sys.modules:
        sys.modules["pyarrow"].set_cpu_count(threads)


def usable_threads() -> int:
    """The limit if there is one, else the cores that this process may run on."""
    from loky import cpu_count

    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) else int(cpu_count())


class Background:
    """Runs one job at a time beside the caller. A job's failure is raised by the next call, or on leaving the block."""

    def __init__(self) -> None:
        self.abandoned = Event()  # set once the caller has failed; a job that only waits should then give up
        self._thread = ThreadPoolExecutor(1)
        self._job: Future[object] | None = None

    def start(self, job: Callable[[], object]) -> None:
        self.wait()
        self._job = self._thread.submit(job)

    def wait(self) -> None:
        if self._job:
            self._job.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            if failure is None:
                self.wait()
        finally:
            self.abandoned.set()
            self._thread.shutdown()
