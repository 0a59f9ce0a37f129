import inspect

import polars as pl
import pytest

from meshdb.api.database import MeshDB
from meshdb.errors import InputError


@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.lazy, pl.DataFrame.to_arrow])
def test_a_users_frame_joins_the_views(studied, convert):
    mine = convert(pl.DataFrame({"descriptor": ["Bone", "Nothing"], "weight": [2, 3]}))
    query = "SELECT descriptor, weight * $factor FROM mine JOIN study_descriptors USING (descriptor)"
    assert studied.sql(query, {"factor": 10}, mine=mine).rows() == [("Bone", 20)]


def test_a_frame_cannot_stand_in_for_the_warehouses_own_table(db):
    with pytest.raises(InputError, match="another name"):
        db.sql("FROM descriptors", Labels=pl.DataFrame({"a": [1]}))
    with pytest.raises(InputError, match="not a data frame"):
        db.sql("SELECT $year", year=2019)


def test_every_verb_is_documented_and_in_the_manual():
    from docs.generate import DOCS

    manual = (DOCS / "python.md").read_text("utf-8")
    for name, verb in inspect.getmembers(MeshDB, inspect.isfunction):
        assert name.startswith("_") or (inspect.getdoc(verb) and f"`{name}(" in manual), name


def test_a_script_of_several_queries_returns_the_last(db):
    assert db.sql("SELECT 1; SELECT 2").item() == 2
