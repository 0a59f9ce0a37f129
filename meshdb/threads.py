"""How many cores the process uses."""

import os
import sys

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
