"""Running a batch function on a pool of Ray actors. Ray is imported here alone, and only when it is asked for."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow as pa

from meshdb.errors import InputError, MeshdbError, ModelError
from meshdb.models.batches import BatchFunction
from meshdb.threads import usable_threads

log = logging.getLogger(__name__)

# Some seconds of a base-size encoder's work, which is what a killed worker loses.
_GPU_BLOCK_ROWS = 4096
_CPU_BLOCK_ROWS = 32
_MOST_CPUS_AN_ACTOR = 4
# A local cluster stays on loopback. Even with usage statistics off, Ray asks the clouds' metadata addresses over
# plain HTTP which cloud it is on; the proxy sends that nowhere, and leaves HTTPS model downloads alone.
_LOCAL_ONLY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "http_proxy": "http://127.0.0.1:9",
    "no_proxy": "localhost,127.0.0.1",
}


class _Worker:
    """Loads the model on its first batch, so that a failure to load fails the job rather than restart the actor."""

    def __init__(self, make_function: Callable[[], BatchFunction]) -> None:
        self._make_function = make_function
        self._function: BatchFunction | None = None

    def __call__(self, block: pa.Table) -> pa.Table:
        self._function = self._function or self._make_function()
        return pa.Table.from_batches([self._function(batch) for batch in block.combine_chunks().to_batches()])


def mapped_on_ray(make_function: Callable[[], BatchFunction], source: Path, address: str) -> Iterator[pa.RecordBatch]:
    """The function's output for every row of a Parquet file, in any order. Ray redoes the blocks of a lost worker."""
    with _cluster(address, usable_threads()) as ray:
        resources = ray.cluster_resources()
        gpus, cpus = int(resources.get("GPU", 0)), int(resources.get("CPU", 1))
        # Ray reads the file in tasks of its own, so the actors reserve no CPU; their number shares out the cores.
        actors = gpus or max(min(cpus, 2), cpus // _MOST_CPUS_AN_ACTOR)
        cores = str(max(1, cpus // actors))
        log.info("running on %d Ray worker(s)%s", actors, " with a GPU each" if gpus else "")
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        rows = _GPU_BLOCK_ROWS if gpus else _CPU_BLOCK_ROWS
        outputs = (
            ray.data.read_parquet(str(source), partitioning=None)
            .repartition(target_num_rows_per_block=rows)
            .map_batches(
                _Worker,
                fn_constructor_args=(make_function,),
                batch_size=rows,
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(size=actors),
                num_cpus=0,
                num_gpus=1 if gpus else 0,
                runtime_env={"env_vars": {"OMP_NUM_THREADS": cores}},
            )
        )
        for table in outputs.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from table.to_batches()


@contextmanager
def _cluster(address: str, threads: int) -> Iterator[Any]:
    from unittest.mock import patch

    with patch.dict(os.environ, _LOCAL_ONLY if address == "local" else {}):
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise InputError("--ray needs Ray; in meshdb's folder, run: pip install '.[ray]'") from error
        is_ours = not ray.is_initialized()
        if is_ours:
            # Ray reads the variable when it is imported, which may have been before now.
            import_module("ray._private.ray_constants").ENABLE_RAY_CLUSTER = address != "local"  # type: ignore[attr-defined]
            local: dict[str, Any] = {"num_cpus": threads, "include_dashboard": False} if address == "local" else {}
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)
            except (ConnectionError, ValueError) as error:
                raise InputError(
                    f"no Ray cluster answers at {address}; check `ray status`, or use --ray local"
                ) from error
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    try:
        yield ray
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        reason = str(cause).strip().splitlines()[-1]
        hint = "" if isinstance(cause, MeshdbError) else "; each node needs meshdb, and the warehouse at the same path"
        raise ModelError(f"a Ray worker failed: {reason}{hint}") from error
    finally:
        if is_ours:
            ray.shutdown()
