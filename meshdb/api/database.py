"""The object that `meshdb.open` returns."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.checking import CheckVerbs
from meshdb.api.embedding import EmbeddingVerbs
from meshdb.api.querying import QueryVerbs
from meshdb.api.running import RunVerbs
from meshdb.api.weak import WeakVerbs

if TYPE_CHECKING:
    from meshdb.demo.run import DemoResult


class MeshDB(RunVerbs, QueryVerbs, EmbeddingVerbs, WeakVerbs, CheckVerbs):
    """A warehouse, with the same verbs as the command line."""

    def demo(self, into: str | Path = "meshdb-demo") -> DemoResult:
        """Run everything on a synthetic corpus, in a warehouse of its own. Returns found beside planted."""
        from meshdb.demo.run import run_demo

        return run_demo(type(self)(into, memory_limit=self.warehouse.memory_limit, threads=self.warehouse.threads))
