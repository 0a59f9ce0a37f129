"""Putting the report together."""

import re
from functools import cache
from pathlib import Path

import altair as alt
import vl_convert
from markupsafe import Markup, escape

from meshdb.errors import InputError, WarehouseError
from meshdb.files import replacing
from meshdb.publish.credit import provenance
from meshdb.publish.figures import CAUSES
from meshdb.publish.report.histories import descriptor_ids, packed_histories
from meshdb.publish.report.sections import chart_specs, findings, read_alerts, tables
from meshdb.publish.templates import ASSETS, render
from meshdb.stages.prerequisites import cause_of_empty
from meshdb.stages.settings import SETTINGS
from meshdb.stages.status import read_status
from meshdb.warehouse import Warehouse

_MOST_HISTORY_BYTES = 8_000_000  # with the charting library and the tables, under 10 MB
_MARK = b'<meta name="generator" content="meshdb'


def write_report(warehouse: Warehouse, path: Path) -> Path:
    if path.is_dir():
        path /= "report.html"
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if _MARK not in file.read(1000):
                raise InputError(f"{path} is not a meshdb report; move it, or choose another file with --output")
    with warehouse.read() as session:
        if cause := cause_of_empty(session, ["snapshots"]):
            raise WarehouseError(cause)
        ids, alerts = descriptor_ids(session), read_alerts(session)
        page = render(
            "report.html",
            **provenance(session),
            ids=ids,
            kinds=CAUSES,
            findings=findings(session, alerts),
            tables=tables(session),
            specs=chart_specs(session),
            histories=packed_histories(session, ids, alerts, _MOST_HISTORY_BYTES),
            causes={view: cause_of_empty(session, [view]) for view in ("f1_scores", "descriptor_changes")},
            next_steps=read_status(session).next_steps,
            meanings={name: setting.meaning for name, setting in SETTINGS.items()},
            with_commands=_with_commands,
            style=Markup((ASSETS / "report.css").read_text("utf-8")),
            scripts=[_vega(), Markup((ASSETS / "report.js").read_text("utf-8"))],
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_text(page, "utf-8")
    return path


def _with_commands(message: str) -> Markup:
    """A message whose commands are in backticks, as a sentence."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message[:1].upper() + message[1:]))))


@cache
def _vega() -> Markup:
    """Vega, Vega-Lite and vega-embed, as the installed vl-convert carries them."""
    version = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
    bundle = vl_convert.javascript_bundle(vl_version=version)  # type: ignore[call-arg]  # its snippet is optional
    return Markup(bundle.replace("</script", r"<\/script"))
