"""The shape of every model step. A stage runs it, a UDF registers it, and Ray maps it."""

from collections.abc import Callable

import pyarrow as pa

BatchFunction = Callable[[pa.RecordBatch], pa.RecordBatch]
