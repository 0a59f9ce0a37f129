"""The real pipeline on a synthetic corpus."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.running import RunVerbs
from meshdb.api.weak import WeakVerbs
from meshdb.errors import InputError

if TYPE_CHECKING:
    from meshdb.demo.findings import DemoResult

log = logging.getLogger(__name__)


class DemoVerbs(RunVerbs, WeakVerbs):
    def demo(self, into: str | Path = "meshdb-demo") -> DemoResult:
        """Run everything on a synthetic corpus, in a warehouse of its own. Returns found beside planted."""
        from threadpoolctl import threadpool_limits

        from meshdb.demo.corpus import NEW_RELEASE, Corpus
        from meshdb.demo.encoder import write_tiny_bert
        from meshdb.demo.findings import compare

        db = DemoVerbs(into, memory_limit=self.warehouse.memory_limit, threads=self.warehouse.threads)
        folder = db.warehouse.folder
        inputs = folder / "synthetic-input"
        if folder.is_dir() and any(folder.iterdir()) and not inputs.is_dir():
            raise InputError(f"{folder} holds files that are not the demo's; give the demo an empty folder with --into")
        corpus = Corpus()
        log.info("writing %s synthetic articles and their vocabulary to %s", f"{len(corpus.articles):,}", inputs)
        db.load(corpus.write(inputs))
        encoder = write_tiny_bert(inputs / "tiny-bert", corpus.words(), corpus.seed)
        # A model this small gains nothing from threads, and on a busy machine they only wait for each other.
        with threadpool_limits(1):
            db.train(encoder=encoder, epochs=20, learning_rate=3e-3, batch_size=32)
        db.predict("tiny-bert")
        found = db.drift()
        db.weak_label(encoder=encoder, old=NEW_RELEASE, new=NEW_RELEASE + 1)
        db.weak_backtest(["hosts", "combined"], encoder=encoder, since=NEW_RELEASE)
        weak_labels = db._frame("SELECT descriptor, pmid FROM weak_labels")
        return compare(corpus, found, weak_labels, db.report(folder / "report.html"))
