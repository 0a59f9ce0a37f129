import json

import pytest

from tests.dumps import run_cli
from tests.examples import SEARCH, example_db

pytestmark = pytest.mark.xdist_group("examples")


@pytest.fixture
def example(tmp_path_factory):
    return example_db(tmp_path_factory)


def test_each_planted_event_is_found_in_its_year(example, tmp_path):
    (tmp_path / "search.txt").write_text(SEARCH)
    done = run_cli(example, "check", tmp_path / "search.txt", "--format", "json")
    assert done.exit_code == 3
    found = {(row["descriptor"], row["finding"], row["year"]): row for row in json.loads(done.stdout)}
    assert found["Zika Virus", "introduced late", 2017]["related"] == ["Arboviruses"]
    assert found["Apoptosis", "split", 2020]["related"] == ["Ferroptosis"]
    assert "still finds them" in found["Apoptosis", "split", 2020]["detail"]
    assert found["Cognitive Dysfunction", "renamed", 2017]["term"] == "Mild Cognitive Impairment"
    assert "indexing" in found["Base Sequence", "drifted", 2017]["detail"]


def test_a_quiet_search_exits_zero_and_since_hides_old_news(example, tmp_path):
    (tmp_path / "list.txt").write_text("Neoplasms\nCognitive Dysfunction\n")
    assert "1 of 2 terms" in run_cli(example, "check", tmp_path / "list.txt", "--since", 2017).stdout
    assert run_cli(example, "check", tmp_path / "list.txt", "--since", 2020).exit_code == 0


def test_terms_are_matched_as_pubmed_matches_them(example):
    checked = example.check(["antibodies monoclonal", "*Iron/blood", "neoplas*", "D990001", "Asthmaa"], since=2030)
    assert checked["descriptor"].to_list() == ["Antibodies, Monoclonal", "Iron", "Neoplasms", "Humans", None]
    assert checked.row(-1)[3:6] == ("unknown", None, ["Asthma"])


def test_stale_alerts_are_found_again_rather_than_passed(tmp_path_factory, tmp_path):
    db = example_db(tmp_path_factory, tmp_path / "copy")
    db.config(years="2016-2017")
    assert db.check(["Base Sequence"]).select("finding", "year").rows() == [("drifted", 2017)]
