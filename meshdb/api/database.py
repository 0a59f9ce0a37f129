"""The object that `meshdb.open` returns."""

from meshdb.api.drifting import DriftVerbs
from meshdb.api.embedding import EmbeddingVerbs
from meshdb.api.loading import LoadVerbs
from meshdb.api.modelling import ModelVerbs
from meshdb.api.querying import QueryVerbs
from meshdb.api.weak import WeakVerbs


class MeshDB(LoadVerbs, QueryVerbs, ModelVerbs, DriftVerbs, EmbeddingVerbs, WeakVerbs):
    """A warehouse, with the same verbs as the command line."""
