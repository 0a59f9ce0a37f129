import pytest

from meshdb.stages import kept
from tests.dumps import article, load_dump, rows
from tests.formats import Descriptor, write_name_ui

VIEWS = ["cooccurrence_sets", "year_sizes", "f1_scores"]
COUNTS = ["neighbor_sets", "year_coverage", "f1_counts"]


@pytest.fixture
def large(studied, monkeypatch):
    monkeypatch.setattr(kept, "LEAST_ARTICLES", 0)
    studied.config(keep_top=300)
    return studied


def answers(db):
    with db.warehouse.read() as session:
        return [session.rows(f"FROM {view}") for view in VIEWS]


def counted_afresh(db):
    with db.warehouse.write(transaction=False) as session:
        session.execute("BEGIN; " + "".join(f"DELETE FROM kept_{name}; " for name in COUNTS))
        return [session.rows(f"FROM {view}") for view in VIEWS]  # never committed


def sizes(db, prefix):
    return rows(db, "SELECT " + ", ".join(f"(SELECT count(*) FROM {prefix}_{name})" for name in COUNTS))[0]


def test_a_small_study_keeps_nothing(studied):
    assert sizes(studied, "kept") == (0, 0, 0)


def test_kept_counts_follow_each_change(large, tmp_path):
    names = write_name_ui(tmp_path / "names_2017.txt", [Descriptor("D000001", "Bone")])
    changes = [
        lambda: large.config(neighbors=2, threshold=0.6),
        lambda: load_dump(large, 2017, [article(7, 2015, ["Bone", "Fever"], "A study of bone.")]),
        lambda: large.predict(),
        lambda: large.load(names),
        lambda: large.train("linear", name="second", seed=1),
        lambda: large.drop("second"),
    ]
    before = answers(large)
    for change in changes:
        change()
        now = answers(large)
        assert now == counted_afresh(large) != before
        assert sizes(large, "kept") == tuple(map(len, now))
        before = now
    assert sizes(large, "unkept") == (0, 0, 0)


def test_settings_changed_by_hand_are_followed(large):
    for change in ["neighbors = 1", "drop_top = 2", "keep_top = 3", "threshold = 0.7", "last_year = 2015"]:
        large.config(min_f1=0.1)
        before = answers(large)
        large.sql(f"UPDATE settings SET {change}", write=True)
        assert answers(large) == counted_afresh(large) != before, change


def test_a_failure_to_count_does_not_fail_the_command(large, caplog):
    large.sql("CREATE OR REPLACE VIEW unkept_year_coverage AS SELECT error('no memory') AS inputs", write=True)
    assert large.config(neighbors=1)["neighbors"] == 1
    assert "not kept" in caplog.text
    assert rows(large, "SELECT max(rank) FROM cooccurrence_sets") == [(1,)]


def test_the_views_read_what_is_kept_and_mending_counts_it_again(large):
    right = answers(large)
    large.sql(
        "UPDATE kept_neighbor_sets SET articles = 0; UPDATE kept_year_coverage SET articles_study = 0; "
        "UPDATE kept_f1_counts SET tp = 0",
        write=True,
    )
    assert all(found != expected for found, expected in zip(answers(large), right, strict=True))
    large.verify(mend=True)
    assert answers(large) == right
