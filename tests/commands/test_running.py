import meshdb
from tests.dumps import rows, run_cli, worded_articles, write_dump


def test_run_does_the_whole_study_and_then_skips_it(db, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: False)
    dump = write_dump(tmp_path / "allMeSH.json", worded_articles(range(2013, 2017), 60))
    db.config(drop_top=1)
    first = cli("run", f"{dump}=2017")
    assert first.exit_code == 0
    assert "no GPU" in first.stderr
    places = [first.stdout.index(title) for title in ("Table I.", "Table III.", "macro_f1", "Table II.", "Report:")]
    assert places == sorted(places)
    assert (db.warehouse.folder / "report.html").exists()
    assert rows(db, "SELECT DISTINCT model, year_from FROM f1_deltas ORDER BY ALL") == [
        ("linear", 2014),
        ("linear", 2015),
    ]
    second = cli("run", f"{dump}=2017")
    assert "already loaded" in second.stdout
    assert "model linear is current" in second.stderr
    assert "nothing new to score" in second.stderr


def test_run_refuses_a_mistaken_option_before_it_loads(db, cli, tmp_path):
    dump = write_dump(tmp_path / "allMeSH_2017.json", worded_articles([2016], 5))
    assert "no classifier 'lineer'" in cli("run", dump, "--classifier", "lineer").stderr
    assert rows(db, "FROM snapshots") == []


def test_the_demo_finds_what_it_planted_and_leaves_the_users_warehouse_alone(studied, tmp_path):
    before = studied.warehouse.database.read_bytes()
    assert "not the demo's" in run_cli(studied, "demo", "--into", studied.warehouse.folder).stderr
    done = run_cli(studied, "demo", "--into", tmp_path / "demo")
    assert "synthetic" in done.stdout
    assert studied.warehouse.database.read_bytes() == before
    demo = meshdb.open(tmp_path / "demo").demo(tmp_path / "demo")  # all is current by now
    assert demo.drift["cause"].to_list() == ["indexing", "literature", "indexing", "vocabulary", "vocabulary", None]
    assert all(new["right"] > 0.95 * max(new["planted"], new["model_labelled"]) for new in demo.weak_labels.to_dicts())
