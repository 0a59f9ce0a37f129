"""Turning a snapshot's headings into small integers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from meshdb.warehouse import Session

_BLANK = 0  # the id of a heading with neither name nor UI; no label has it


class LabelCoder:
    """Gives each spelling an id. Only one load runs at a time, so nobody else takes the ids that it hands out."""

    def __init__(self, session: Session, snapshot: str) -> None:
        stored = session.rows(
            "SELECT name, ui, label_id FROM labels JOIN stored_snapshots USING (snapshot_id) WHERE snapshot = ?",
            [snapshot],
        )
        self._ids: dict[tuple[str | None, str | None], int] = {(name, ui): id_ for name, ui, id_ in stored}
        self._ids[None, None] = _BLANK
        self.last_id: int = session.value("SELECT greatest(max(label_id), 0) FROM labels")
        self._keys = pa.array([], pa.string())
        self._key_ids = np.empty(0, np.int64)

    def labels(self) -> pa.Table:
        names, uis = zip(*self._ids, strict=True)
        columns = {"name": pa.array(names, pa.string()), "ui": pa.array(uis, pa.string())}
        return pa.table({"label_id": list(self._ids.values()), **columns})

    def encode(self, batch: pa.RecordBatch) -> tuple[pa.Array, pa.Array]:
        """Each record's distinct label ids, and those of its major topics (NULL where the source does not say)."""
        names = batch["names"]
        keys = names.flatten().fill_null("")
        if batch["uis"].null_count < len(batch):
            keys = pc.binary_join_element_wise(keys, _beside(names, batch["uis"]).fill_null(""), "\0")
        ids = self._ids_of(keys)
        rows = pc.list_parent_indices(names).to_numpy()
        majors = pa.nulls(len(batch), pa.list_(pa.int32()))
        if batch["major"].null_count < len(batch):
            is_major = _beside(names, batch["major"]).fill_null(False).to_numpy(zero_copy_only=False)
            majors = pc.if_else(batch["major"].is_null(), majors, _lists(rows[is_major], ids[is_major], len(batch)))
        return _lists(rows, ids, len(batch)), majors

    def _ids_of(self, keys: pa.Array) -> NDArray[np.int64]:
        places = pc.index_in(keys, self._keys)
        if places.null_count:
            unseen = keys.filter(places.is_null())
            encoded = unseen.dictionary_encode()
            new_places = pc.add(encoded.indices, pa.scalar(len(self._keys), pa.int32()))
            places = pc.replace_with_mask(places, places.is_null(), new_places)
            self._key_ids = np.append(self._key_ids, [self._id_of(key) for key in encoded.dictionary.to_pylist()])
            self._keys = pa.concat_arrays([self._keys, encoded.dictionary])
        ids: NDArray[np.int64] = self._key_ids[places.to_numpy()]
        return ids

    def _id_of(self, key: str) -> int:
        name, _, ui = key.partition("\0")
        spelling = (" ".join(name.split()) or None, ui or None)
        if spelling not in self._ids:
            self.last_id += 1
            self._ids[spelling] = self.last_id
        return self._ids[spelling]


def _beside(names: pa.Array, parallel: pa.Array) -> pa.Array:
    """A parallel list column's values, one for each name; NULL where its whole list is."""
    has_list = parallel.is_valid().take(pc.list_parent_indices(names))
    return pc.replace_with_mask(pa.nulls(len(has_list), parallel.type.value_type), has_list, parallel.flatten())


def _lists(rows: NDArray[np.int64], ids: NDArray[np.int64], count: int) -> pa.Array:
    pairs = np.sort((rows << 32 | ids)[ids != _BLANK])
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    offsets = np.searchsorted(pairs >> 32, np.arange(count + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pairs.astype(np.int32))
