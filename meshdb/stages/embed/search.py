"""The embed stage, and the search for the sentences nearest to a text."""

import logging

import polars as pl
import pyarrow as pa

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.embed.encoders import encoder_name, latest_encoder
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.lookup import find_descriptor
from meshdb.stages.prerequisites import require
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.years import Years

log = logging.getLogger(__name__)


def embed(warehouse: Warehouse, encoder: str, years: Years | None, ray: str | None) -> tuple[str, int]:
    """Embed every wording of the articles of these years. Returns the index's identity and the texts added."""
    within = "true" if years is None else f"year BETWEEN {years[0]:d} AND {years[1]:d}"
    with warehouse.read() as session:
        require(session, "snapshots")
        if not session.value(f"SELECT count(*) FROM parts WHERE {within}"):
            raise WarehouseError("no loaded article is from those years; see `meshdb status`")
    index = SentenceIndex(warehouse, encoder, ray)
    wanted = f"CREATE TEMP VIEW wanted AS SELECT pmid, text_id FROM records WHERE {within}"
    return index.identity, index.add_wanted(lambda session: session.execute(wanted))


def search(
    warehouse: Warehouse, text: str, encoder: str | None, count: int, years: Years | None, descriptor: str | None
) -> pl.DataFrame:
    if not text.strip():
        raise InputError("the text to search for is empty")
    if count < 1:
        raise InputError("--top must be 1 or more")
    with warehouse.read() as session:
        require(session, "indexes")
        index = SentenceIndex(warehouse, encoder_name(encoder or latest_encoder(session)))
        label_ids = None
        if descriptor is not None:
            name = find_descriptor(session, descriptor).name
            label_ids = session.column("SELECT label_id FROM label_descriptors WHERE descriptor = ?", [name])
    store = index.store()
    if not len(store):
        raise WarehouseError(f"nothing is embedded with {index.encoder}; run `meshdb embed --encoder {index.encoder}`")
    log.info("searching %s sentences embedded with %s", f"{len(store):,}", index.encoder)
    allowed = index.allowed(store, years=years, label_ids=label_ids) if years or label_ids is not None else None
    query = index.embedder.embed([text])[0]
    first_year, last_year = years or (None, None)
    values = {"identity": index.identity, "count": count, "first_year": first_year, "last_year": last_year}
    wanted = count
    while True:  # some vectors may belong to dropped articles, or repeat a sentence in another wording
        numbers, cosines = store.search(query, wanted, allowed)
        with warehouse.read() as session:
            session.register("hits", pa.table({"vector": numbers, "cosine": cosines}))
            found = session.frame(stage_sql("found_sentences"), values)
        if len(found) == count or len(numbers) < wanted:
            break
        wanted *= 4
    if found.is_empty():
        log.warning("no embedded article passes the filters; `meshdb embed` adds the articles that the index lacks")
    return found
