"""meshdb export"""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from meshdb.errors import InputError, WarehouseError
from meshdb.progress import progress_bar
from meshdb.publish.credit import provenance
from meshdb.publish.export.datasets import Dataset, choose_datasets
from meshdb.publish.export.folder import MANIFEST, WRITER, checksum, refuse_to_overwrite, replacing_export
from meshdb.publish.export.lineage import columns_read, text_columns
from meshdb.publish.export.tables import WRITERS, Types, column_types, write_dataset
from meshdb.publish.templates import render
from meshdb.stages.prerequisites import cause_of_empty, cause_of_empty_query
from meshdb.warehouse import Session

log = logging.getLogger(__name__)
README = "README.md"


@dataclass(frozen=True)
class ExportOptions:
    names: Sequence[str] = ()
    query: str | None = None
    format: str = "parquet"
    text: bool = False
    allow_stale: bool = False


def export(session: Session, folder: Path, options: ExportOptions) -> dict[str, Any]:
    """Returns the manifest. One session reads everything, so that the files agree with each other."""
    if options.format not in WRITERS:
        raise InputError(f"there is no format {options.format!r}; choose {' or '.join(WRITERS)}")
    if not session.value("SELECT count(*) FROM stored_files"):
        raise WarehouseError("nothing is loaded; run `meshdb load FILE...`, or check --warehouse")
    datasets = choose_datasets(options.names, options.query, options.text)
    manifest = {"written_by": WRITER, "format": options.format, "includes_text": options.text, **provenance(session)}
    stale = [result for result in manifest["results"] if result["state"] == "stale"]
    # The views hide every other stale result. A stale model's scores stay, since they may have taken days.
    stale_models = sorted({result["subject"] for result in stale if result["stage"] in ("train", "predict")})
    entries = {dataset.name: _planned(session, dataset, options, stale_models) for dataset in datasets}
    left_out = {}

    with replacing_export(folder) as new, progress_bar("exporting", len(datasets), " views") as bar:
        single_files = [f"{each.name}.{options.format}" for each in datasets if not each.is_by_year]
        refuse_to_overwrite(folder, [MANIFEST, README, *single_files])
        for dataset in datasets:
            entry = entries[dataset.name]
            types = {column["name"]: column["type"] for column in entry["columns"]}
            written = write_dataset(session, dataset, types, new, options.format)
            entry["rows"] = sum(written.values())
            entry["files"] = [{"path": path.relative_to(new).as_posix(), "rows": n} for path, n in written.items()]
            if not entry["rows"] and (cause := _cause(session, dataset)):
                if options.names or options.query:
                    raise WarehouseError(f"{dataset.name} has no rows: {cause}")
                left_out[dataset.name] = cause
                del entries[dataset.name]
            bar.update()
        manifest |= {"datasets": entries, "left_out": left_out}
        (new / README).write_text(render("export_readme.md", stale=stale, **manifest), "utf-8")
        paths = [README, *(file["path"] for entry in entries.values() for file in entry["files"])]
        manifest["sha256"] = {path: checksum(new / path) for path in paths}
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", "utf-8")

    for name, entry in entries.items():
        if entry["withheld"]:
            log.warning(
                "%s is without %s, which may be under copyright; --text adds it", name, ", ".join(entry["withheld"])
            )
    for cause in dict.fromkeys(left_out.values()):
        log.warning("left out %s: %s", ", ".join(name for name in left_out if left_out[name] == cause), cause)
    if stale:
        log.warning("the manifest lists stale results: %s", ", ".join(f"{r['stage']} {r['subject']}" for r in stale))
    return manifest


def _planned(session: Session, dataset: Dataset, options: ExportOptions, stale_models: list[str]) -> dict[str, Any]:
    types = column_types(session, dataset.source)
    withheld = [] if options.text else text_columns(session, dataset.source, types)
    if len(withheld) == len(types):
        raise InputError(f"{dataset.name} holds only abstracts or their sentences; allow them with --text")
    stale = _stale_models_in(session, dataset, types, stale_models)
    if stale and not options.allow_stale:
        raise WarehouseError(
            f"{dataset.name} has rows of the stale model {', '.join(stale)}; `meshdb status` says how to refresh it, "
            "and --allow-stale exports it marked as stale"
        )
    columns = [
        {"name": name, "type": kind, "meaning": dataset.meanings.get(name)}
        for name, kind in types.items()
        if name not in withheld
    ]
    entry = {"grain": dataset.grain, "columns": columns, "withheld": withheld, "stale_models": stale}
    return entry | ({"query": dataset.query} if dataset.query else {})


def _stale_models_in(session: Session, dataset: Dataset, types: Types, stale_models: list[str]) -> list[str]:
    if not stale_models or dataset.name == "models":
        return []
    if "model" in types:
        query = f"SELECT DISTINCT model FROM {dataset.source} WHERE list_contains(?, model::VARCHAR) ORDER BY model"
        return session.column(query, [stale_models])
    return stale_models if ("scored_texts", "scores") in columns_read(session, f"FROM {dataset.source}") else []


def _cause(session: Session, dataset: Dataset) -> str | None:
    return cause_of_empty_query(session, dataset.query) if dataset.query else cause_of_empty(session, [dataset.name])
