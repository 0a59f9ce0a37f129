from xml.etree import ElementTree

import pytest
from scipy.stats import binomtest

from meshdb.errors import InputError, WarehouseError
from meshdb.publish.charts import CHARTS
from tests.dumps import rows, run_cli
from tests.examples import MARKUP

pytestmark = pytest.mark.xdist_group("examples")


@pytest.mark.parametrize("name", CHARTS)
def test_each_chart_saves_as_svg_with_marks_and_shows_in_a_notebook(example, tmp_path, name):
    descriptor = MARKUP if CHARTS[name].is_of_descriptor else None
    chart = example.chart(name, descriptor, output=tmp_path / "chart.svg")
    drawing = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert any(len(group) for group in drawing.iter() if "role-mark" in group.get("class", ""))
    assert descriptor is None or descriptor in "".join(drawing.itertext()).replace("\u200b", "")
    shown = chart._repr_mimebundle_()["text/html"]
    assert "</script><b>" not in shown


def test_the_command_saves_a_png_and_explains_a_mistake(example, db, tmp_path):
    run_cli(example, "chart", "usage", "mild cognitive impairment", "--output", tmp_path / "usage.png")
    assert (tmp_path / "usage.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="needs a descriptor"):
        example.chart("usage")
    with pytest.raises(WarehouseError, match="meshdb load"):
        db.chart("distribution")


def test_neighbors_are_the_macros_closest_without_the_most_used(example):
    expected = rows(
        example,
        "SELECT neighbor FROM neighbors('Asthma', 2020) WHERE neighbor IN "
        "(SELECT descriptor FROM descriptor_counts WHERE year = 2020 AND rank > 10) ORDER BY rank LIMIT 5",
    )
    assert example.chart("neighbors", "Asthma").data.filter(year=2020).select("neighbor").rows() == expected


def test_f1_intervals_are_wilsons_for_the_jaccard_index(example):
    query = "SELECT tp, fp + fn, f1_low, f1_high FROM f1_intervals JOIN f1_scores USING (model, year, descriptor)"
    found = rows(example, query)
    assert any(errors for _, errors, *_ in found)
    for hits, errors, *interval in found:
        ends = binomtest(hits, hits + errors).proportion_ci(method="wilson")
        assert interval == pytest.approx([2 * end / (1 + end) for end in ends], abs=1e-4)
