"""The outlier stage: pick each model's most anomalous F1 changes, for each pair of years."""

from itertools import groupby

import pyarrow as pa

from meshdb.drift.outliers import most_anomalous
from meshdb.warehouse import Warehouse


def pick_outliers(warehouse: Warehouse) -> None:
    """Fill f1_outliers for the models whose F1 changes are new."""
    with warehouse.read() as session:
        due = dict(
            session.rows("SELECT model, f1_inputs FROM model_inputs ANTI JOIN current_outlier_runs USING (model)")
        )
        if not due:
            return
        deltas = session.records(
            "SELECT model, year_from, year_to, descriptor, ui, change FROM f1_deltas "
            "WHERE change IS NOT NULL AND list_contains(?, model) ORDER BY model, year_from",
            [list(due)],
        )
    picked = []
    for _, pair in groupby(deltas, key=lambda delta: (delta["model"], delta["year_from"])):
        by_name = {delta["descriptor"]: delta for delta in pair}
        ranking = most_anomalous({name: delta["change"] for name, delta in by_name.items()})
        picked += [by_name[name] | {"rank": rank} for rank, name in enumerate(ranking, 1)]
    with warehouse.write() as session:
        for model, inputs in due.items():
            session.execute("DELETE FROM ranked_changes WHERE model = ?", [model])
            session.record_run("outliers", model, inputs)
        if picked:
            session.register("picked", pa.Table.from_pylist(picked))
            session.execute("INSERT INTO ranked_changes BY NAME FROM picked")
