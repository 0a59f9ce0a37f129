"""The failures that meshdb expects. Each message names the cause and the next step."""


class MeshdbError(Exception):
    """An expected failure; the command line prints it without a traceback."""


class InputError(MeshdbError):
    """A file or an option cannot be used as given."""


class WarehouseError(MeshdbError):
    """The warehouse cannot do what was asked in its present state."""


class QueryError(WarehouseError):
    """DuckDB refused a statement."""


class ModelError(MeshdbError):
    """A model cannot be loaded, trained or run."""
