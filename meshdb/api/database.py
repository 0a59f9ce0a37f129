"""The object that `meshdb.open` returns."""

from meshdb.api.checking import CheckVerbs
from meshdb.api.demo import DemoVerbs
from meshdb.api.embedding import EmbeddingVerbs
from meshdb.api.querying import QueryVerbs


class MeshDB(DemoVerbs, QueryVerbs, EmbeddingVerbs, CheckVerbs):
    """A warehouse, with the same verbs as the command line."""
