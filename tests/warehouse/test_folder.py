import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import duckdb
import pytest

import meshdb
from meshdb.errors import InputError, QueryError, WarehouseError
from meshdb.stages import predict as predict_stage
from meshdb.threads import Background
from meshdb.warehouse import Warehouse, folder
from tests.dumps import article, load_dump, rows, write_dump

HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
COUNT = "import duckdb, sys; print(duckdb.connect(sys.argv[1], read_only=True).sql('FROM snapshots').shape[0])"


def test_a_writer_waits_for_a_reader_and_names_it(db, caplog, monkeypatch):
    monkeypatch.setattr(folder, "_QUIET_WAIT_SECONDS", 0)
    command = [sys.executable, "-c", HOLD, db.warehouse.database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        monkeypatch.setattr(folder.time, "sleep", lambda seconds: reader.stdin.close())
        assert db.config(keep_top=7)["keep_top"] == 7
    assert f"(PID {reader.pid})" in caplog.text


def test_ctrl_c_stops_every_thread_of_a_query(db):
    endless = "SELECT count(DISTINCT hash(a.range, b.range) % 9) FROM many AS a, many AS b"
    script = (
        "import meshdb, os, signal, sys, threading; signal.signal(2, signal.default_int_handler)\n"
        "with meshdb.open(sys.argv[1], threads=4).warehouse.read() as session:\n"
        "    session.execute('CREATE TEMP TABLE many AS FROM range(1000000)')\n"
        "    threading.Timer(0.3, os.kill, [os.getpid(), 2]).start(); session.rows(sys.argv[2])"
    )
    done = subprocess.run([sys.executable, "-c", script, db.warehouse.folder, endless], capture_output=True, timeout=30)
    assert done.stderr.rstrip().endswith(b"KeyboardInterrupt")


def test_ctrl_c_ends_a_wait_on_another_thread(db):
    def interrupted_while_waiting():
        with Background() as writer:
            writer.start(replace(db.warehouse, abandoned=writer.abandoned).write().__enter__)
            raise KeyboardInterrupt

    command = [sys.executable, "-c", HOLD, db.warehouse.database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        impatience = threading.Timer(20, reader.kill)
        impatience.start()
        with pytest.raises(KeyboardInterrupt):
            interrupted_while_waiting()
        impatience.cancel()
        assert reader.poll() is None


def test_others_read_and_write_while_a_stage_computes(studied, monkeypatch):
    real, seen = predict_stage.load_predictor, []

    def loaded_after_visitors(*arguments):
        seen.append(subprocess.check_output([sys.executable, "-c", COUNT, studied.warehouse.database], text=True))
        studied.config(neighbors=4)
        return real(*arguments)

    studied.train("linear", name="second", seed=1)
    monkeypatch.setattr(predict_stage, "load_predictor", loaded_after_visitors)
    assert len(studied.predict("second")) == 4
    assert seen == ["1\n"]


def test_two_writers_and_a_reader_at_once(tmp_path):
    dumps = [
        write_dump(tmp_path / f"allMeSH_{year}.json", [article(n, year - 1, [f"T{year}"]) for n in range(1, 500)])
        for year in (2014, 2015)
    ]
    command = [sys.executable, "-c", "import meshdb, sys; meshdb.open(sys.argv[1]).load(sys.argv[2])", tmp_path / "w"]
    db, done, sizes = meshdb.open(tmp_path / "w"), threading.Event(), set()

    def watch():
        while not done.wait(0.2):
            if db.warehouse.database.exists():
                sizes.update(rows(db, "SELECT count(*) FROM headings"))

    with ThreadPoolExecutor() as pool:
        watching = pool.submit(watch)
        statuses = list(pool.map(subprocess.call, [[*command, dump] for dump in dumps]))
        done.set()
        watching.result()
    assert statuses == [0, 0]
    assert sizes <= {(0,), (499,), (998,)}
    assert rows(db, "SELECT descriptor, count(*) FROM headings GROUP BY ALL ORDER BY ALL") == [
        ("T2014", 499),
        ("T2015", 499),
    ]
    assert db.verify().is_empty()


def test_a_moved_warehouse_works_whatever_its_folder_is_called(studied, tmp_path):
    moved = meshdb.open(shutil.move(studied.warehouse.folder, tmp_path / "it's [new] year=2020 ü"))
    load_dump(moved, 2017, [article(9, 2016, ["Bone"], "A study of bone.")])
    moved.predict()
    assert rows(moved, "SELECT descriptor FROM predictions WHERE pmid = 9 AND score > 0.5") == [("Bone",)]


def test_a_read_only_warehouse_answers_and_refuses_changes(studied, monkeypatch):
    if os.geteuid() == 0:  # root may write anywhere
        monkeypatch.setattr(Warehouse, "is_writable", False)
    studied.warehouse.database.chmod(0o444)
    before = studied.warehouse.database.read_bytes()
    assert len(studied.drift().f1_outliers) == 12
    assert studied.verify().is_empty()
    with pytest.raises(WarehouseError, match="read-only"):
        studied.config(keep_top=5)
    assert studied.warehouse.database.read_bytes() == before


def test_limits_reach_duckdb_and_torch(db):
    script = (
        "import meshdb, sys; db = meshdb.open(sys.argv[1], memory_limit='512MiB', threads=1); import torch, pyarrow; "
        "print(*db.sql(\"SELECT current_setting('memory_limit'), current_setting('threads')\").row(0), "
        "torch.get_num_threads(), pyarrow.cpu_count())"
    )
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", script, db.warehouse.folder], text=True, env=environment)
    assert printed == "512.0 MiB 1 1 1\n"
    with pytest.raises(InputError, match="--memory-limit"):
        meshdb.open(db.warehouse.folder, memory_limit="plenty").status()


def test_a_query_loads_no_extension_by_itself(db):
    with pytest.raises(QueryError, match="httpfs"):
        db.sql("FROM read_csv('http://127.0.0.1:9/data.csv')")


def test_a_file_that_is_no_warehouse_is_refused_and_left_alone(tmp_path):
    with duckdb.connect(tmp_path / "mesh.duckdb") as connection:
        connection.execute("CREATE TABLE mine AS SELECT 1")
    with pytest.raises(WarehouseError, match="not written by meshdb"):
        meshdb.open(tmp_path).config(keep_top=5)
    (tmp_path / "mesh.duckdb").write_text("not a database")
    with pytest.raises(WarehouseError, match="cannot open"):
        meshdb.open(tmp_path).status()
