"""The object that `meshdb.open` returns."""

from meshdb.api.drifting import DriftVerbs
from meshdb.api.loading import LoadVerbs
from meshdb.api.modelling import ModelVerbs
from meshdb.api.querying import QueryVerbs


class MeshDB(LoadVerbs, QueryVerbs, ModelVerbs, DriftVerbs):
    """A warehouse, with the same verbs as the command line."""
