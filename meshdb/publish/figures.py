"""How each chart looks. The data is a frame, or a name that the report's page fills in."""

import json
from collections.abc import Callable
from typing import Any

import altair as alt
import polars as pl

Data = pl.DataFrame | alt.NamedData
Figure = alt.Chart | alt.LayerChart

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
CAUSES = {
    "vocabulary": {
        "title": "MeSH changed",
        "meaning": "NLM added, moved or redefined the descriptor or a relative, so the years are not comparable.",
        "color": "#d55e00",
    },
    "indexing": {
        "title": "Indexing changed",
        "meaning": "The heading moved but the articles' wording did not, so the trend is probably not in the science.",
        "color": "#e69f00",
    },
    "literature": {
        "title": "Literature changed",
        "meaning": "The articles' wording moved with the heading, so the trend is probably real in these articles.",
        "color": "#0072b2",
    },
    "undecided": {
        "title": "Cause unclear",
        "meaning": "The change is unlikely to be chance, but the texts do not show why.",
        "color": "#999999",
    },
}
_YEAR = alt.X("year:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=6))
_YEARS = alt.X("years:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=6))
_BY_MODEL = alt.Color("model:N", title="Model")


def _distribution(data: Data) -> Any:
    return (
        alt.Chart(data)
        .mark_bar()
        .encode(
            alt.X("new_neighbors:O", title="New neighbours", axis=alt.Axis(labelAngle=0)),
            alt.Y("share:Q", title="Share of study descriptors", axis=alt.Axis(format="%")),
            alt.XOffset("years:O"),
            alt.Color("years:O", title="Years", scale=alt.Scale(scheme="viridis")),
            tooltip=["years:O", "new_neighbors:O", "descriptors:Q", alt.Tooltip("share:Q", format=".1%")],
        )
    )


def _alerts(data: Data) -> Any:
    causes = alt.Scale(domain=list(CAUSES), range=[cause["color"] for cause in CAUSES.values()])
    titles = json.dumps({name: cause["title"] for name, cause in CAUSES.items()})
    return (
        alt.Chart(data)
        .mark_bar()
        .encode(
            _YEAR,
            alt.Y("descriptors:Q", title="Descriptors that changed", axis=alt.Axis(tickMinStep=1)),
            alt.Color("cause:N", title=None, scale=causes, legend=alt.Legend(labelExpr=f"{titles}[datum.value]")),
            tooltip=["year:O", "cause:N", "descriptors:Q"],
        )
    )


def _f1_trend(data: Data) -> Any:
    return (
        alt.Chart(data)
        .mark_bar()
        .encode(
            _YEARS,
            alt.Y("mean_change:Q", title="Mean change in F1", axis=alt.Axis(format="+.1~%")),
            alt.XOffset("model:N"),
            _BY_MODEL,
            tooltip=["model:N", "years:O", alt.Tooltip("mean_change:Q", format="+.2%")],
        )
    )


def _backtest(data: Data) -> Any:
    base = alt.Chart(data).encode(alt.Y("run:N", title=None, sort=None))
    title = "Macro-F1, with its 95% interval"
    points = base.mark_point(filled=True, size=90, opacity=1).encode(
        alt.X("macro_f1:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(tickCount=5)),
        tooltip=["run:N", alt.Tooltip("macro_f1:Q", format=".3f"), "descriptors:Q"],
    )
    return base.mark_rule().encode(alt.X("low:Q", title=title), alt.X2("high:Q")) + points


def _usage(data: Data) -> Any:
    return (
        alt.Chart(data)
        .mark_line(point=True)
        .encode(
            _YEAR,
            alt.Y("share:Q", title="Share of the year's articles", axis=alt.Axis(format=".3~p", tickCount=5)),
            tooltip=["year:O", alt.Tooltip("articles:Q", format=","), alt.Tooltip("share:Q", format=".3p")],
        )
    )


def _f1(data: Data) -> Any:
    base, title = alt.Chart(data).encode(_YEAR, alt.XOffset("model:N"), _BY_MODEL), "F1, with its 95% interval"
    line = base.mark_line(point=True).encode(
        alt.Y("f1:Q", title=title, scale=alt.Scale(domain=[0, 1])),
        tooltip=["model:N", "year:O", *(alt.Tooltip(f"{name}:Q", format=".2f") for name in ("f1", "low", "high"))],
    )
    return base.mark_rule(opacity=0.5, size=2).encode(alt.Y("low:Q", title=title), alt.Y2("high:Q")) + line


def _neighbors(data: Data) -> Any:
    order = alt.EncodingSortField("share", op="sum", order="descending")
    base = alt.Chart(data).encode(
        _YEAR,
        alt.Y("neighbor:N", title=None, sort=order),
        tooltip=["neighbor:N", "year:O", alt.Tooltip("share:Q", format=".0%", title="share of its articles")],
    )
    shade = alt.Color("share:Q", scale=alt.Scale(domain=[0, 1], range=["#e3f0f8", "#3f9bd0"]), legend=None)
    return base.mark_rect().encode(shade) + base.mark_text(fontSize=11).encode(alt.Text("share:Q", format=".0%"))


_FIGURES: dict[str, Callable[[Data], Figure]] = {
    "distribution": _distribution,
    "alerts": _alerts,
    "f1-trend": _f1_trend,
    "backtest": _backtest,
    "usage": _usage,
    "f1": _f1,
    "neighbors": _neighbors,
}


def figure(name: str, data: Data) -> Figure:
    styled: Figure = (
        _FIGURES[name](data)
        .properties(width=560)
        .configure(font="sans-serif", range={"category": _COLORS}, mark={"color": _COLORS[0]})
        .configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal", gridColor="#e8e8e8")
        .configure_legend(orient="bottom", labelFontSize=12, titleFontSize=12, titleFontWeight="normal")
        .configure_view(stroke=None, continuousHeight=220, step=22)
    )
    return styled
