"""Reading year subsets out of the warehouse as sparse matrices, one short connection at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from meshdb.drift.counts import incidence
from meshdb.errors import WarehouseError
from meshdb.warehouse import Session, Warehouse

OF_METHOD = "($method::VARCHAR IS NULL OR indexing_method = $method)"
_RECORDS = f"FROM year_records SEMI JOIN (FROM year_parts WHERE year = $year) USING (part) WHERE {OF_METHOD}"
_INPUTS = "SELECT inputs FROM alert_inputs WHERE stage = 'alerts'"


class Subsets:
    """Descriptors are numbered by name, so that the order of loading breaks no tie."""

    def __init__(self, warehouse: Warehouse, session: Session, indexing_method: str | None) -> None:
        self._warehouse, self._method = warehouse, indexing_method
        self.inputs: str = session.value(_INPUTS)
        labels = session.frame(
            "SELECT label_id, descriptor, ui, (dense_rank() OVER (ORDER BY descriptor) - 1)::INTEGER AS id "
            "FROM label_descriptors WHERE is_known"
        )
        self.descriptors = labels.select("id", "descriptor", "ui").unique().sort("id")
        of_articles = labels.filter(pl.col("label_id") >= 0)
        self._id_of_label = np.zeros(of_articles["label_id"].to_numpy().max() + 1, np.int32)
        self._id_of_label[of_articles["label_id"].to_numpy()] = of_articles["id"].to_numpy()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._warehouse.read() as session:
            if session.value(_INPUTS) != self.inputs:
                raise WarehouseError("the warehouse changed while its years were being compared; run the command again")
            yield session

    def headings(self, year: int) -> csr_array:
        """The year's articles by descriptors."""
        with self.reading() as session:
            found = session.arrow(f"SELECT labels {_RECORDS}", {"year": year, "method": self._method})
        return incidence(found["labels"], self._id_of_label, len(self.descriptors))

    def headings_and_texts(self, year: int, with_abstracts: bool) -> tuple[csr_array, pl.DataFrame]:
        """The same, with each article's pmid and text."""
        text = "concat_ws(' | ', title, abstract)" if with_abstracts else "title"
        with self.reading() as session:
            found = session.arrow(
                f"SELECT labels, pmid, {text} AS text FROM ({_RECORDS}) LEFT JOIN texts USING (pmid, text_id)",
                {"year": year, "method": self._method},
            )
        texts = pl.DataFrame(found.select(["pmid", "text"]))
        return incidence(found["labels"], self._id_of_label, len(self.descriptors)), texts

    def numbered(self, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """The frame with ids in place of the names in these columns; NULL for a descriptor that no article has."""
        names, ids = self.descriptors["descriptor"], self.descriptors["id"]
        return frame.with_columns(pl.col(columns).replace_strict(names, ids, default=None))

    def named(self, findings: pl.DataFrame) -> pl.DataFrame:
        """The findings with names and UIs in place of ids."""
        for name, ui in ("descriptor", "ui"), ("neighbor", "neighbor_ui"), ("source", "source_ui"):
            rows = self.descriptors.select(pl.all().gather(findings[name]))
            findings = findings.with_columns(rows["descriptor"].alias(name), rows["ui"].alias(ui))
        return findings
