"""Kills each writing command at random moments and fills the disk under it, then checks that nothing was lost.

    python -m tests.faults --kills 200 --disk /mnt/small    (a file system of about 100 MB, such as a tmpfs)

Without --disk, a limit on file size stands in for a full disk.
"""

import argparse
import hashlib
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import meshdb
from meshdb.demo.corpus import Corpus
from tests.dumps import rows

# Forked from a process that has done the slow imports, so that a random moment falls within the work.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["meshdb.commands.app", "meshdb.models.bert", "meshdb.models.finetune", "meshdb.models.linear", "sklearn.ensemble",
     "sklearn.mixture", "transformers.models.bert.modeling_bert", "polars", "altair", "meshdb.stages.load.run"]
)  # fmt: skip
# Each runs on what the ones before it made.
COMMANDS = {
    "load a dump": "load {input}/synthetic_allMeSH_2019.json",
    "load another": "load {input}/synthetic_allMeSH_2020.json",
    "load releases": "load {input}/synthetic_d2019.bin {input}/synthetic_d2020.bin",
    "config": "config keep_top=200 neighbors=8",
    "train linear": "train --classifier linear",
    "train bert": "train --encoder {input}/tiny --epochs 3",
    "predict": "predict --model linear",
    "predict --from": "predict --from {input}/theirs.csv",
    "drift": "drift",
    "embed": "embed --encoder {input}/tiny --years 2015-2016",
    "weak label": "weak label --encoder {input}/tiny --old 2019 --new 2020",
    "weak evaluate": "weak evaluate",
    "weak backtest": "weak backtest --encoder {input}/tiny --method terms --descriptor D990077",
    "export": "export {warehouse}/out year_sizes f1_scores",
    "report": "report --output {warehouse}/report.html",
    "verify --mend": "verify --mend",
    "drop model": "drop model tiny",
    "drop index": "drop index {input}/tiny",
    "drop snapshot": "drop snapshot bioasq-2019",
}
# A text or a vector counts only once a record or a label uses it, so these may be partly filled.
TOPPED_UP = {"texts", "embedded_texts", "vector_shards", "stored_indexes", "runs"}
VARYING = {"runs": "finished", "embedded_texts": "first_vector", "stored_indexes": "used"}


def run_command(words, errors, file_limit):
    from meshdb.commands import main
    from meshdb.stages import kept

    kept.LEAST_ARTICLES = 0
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(errors.fileno(), 2)
    sys.argv = ["meshdb", "--threads", "1", *words]
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    main()


def attempt(words, stop_after=None, stop_with=signal.SIGKILL, file_limit=None):
    """Returns the exit status and stderr."""
    reading, writing = PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=run_command, args=(words, writing, file_limit))
    process.start()
    writing.close()
    process.join(stop_after)
    if process.is_alive():
        os.kill(process.pid, stop_with)
    with open(reading.fileno(), closefd=False) as errors:
        said = errors.read()
    process.join()
    return process.exitcode, said


def contents(folder):
    """The rows of every table, and the exported files, without what varies between two unbroken runs."""
    with meshdb.open(folder).warehouse.read() as session:
        found = {}
        for table in session.column("SELECT table_name FROM duckdb_tables()"):
            columns = f"* EXCLUDE ({VARYING[table]})" if table in VARYING else "*"
            ordered = f"SELECT hash(rounded) FROM (SELECT {columns} FROM {table}) AS rounded"
            if table == "vector_shards":
                ordered = "SELECT unnest(range(first_vector, first_vector + vectors)) FROM vector_shards"
            found[table] = Counter(session.column(ordered))
    found["export"] = {file.name: hashlib.md5(file.read_bytes()).digest() for file in folder.glob("out/*.parquet")}
    found["report"] = [file.read_bytes().rstrip().endswith(b"</html>") for file in folder.glob("report.html")]
    return found


def litter(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    return [name for name in names if name.startswith("work/") or ("/." in f"/{name}" and ".locks" not in name)]


@dataclass
class Step:
    command: str
    start: Path  # the warehouse before the command
    before: dict
    after: dict
    files: int  # under models/ and indexes/, after it
    seconds: float


def stored_files(folder):
    return sum(1 for _ in folder.glob("models/*")) + sum(1 for _ in folder.glob("indexes/*/*"))


def prepare(scratch, names):
    """Runs the commands unbroken, and keeps the warehouse as it was before each."""
    from meshdb.demo.encoder import write_tiny_bert

    corpus, warehouse, steps = Corpus(articles_a_year=150), scratch / "unbroken", {}
    corpus.write(scratch / "input")
    write_tiny_bert(scratch / "input" / "tiny", corpus.words(), seed=0)
    lines = (f"{pmid},{headings[0]},0.9\n" for pmid, _, _, headings in corpus.articles)
    (scratch / "input" / "theirs.csv").write_text("pmid,descriptor,score\n" + "".join(lines))
    warehouse.mkdir()
    before = contents(warehouse)
    attempt(["--help"])
    for name in names:
        command = COMMANDS[name].replace("{input}", str(scratch / "input"))
        start, started = shutil.copytree(warehouse, scratch / f"before {name}"), time.monotonic()
        status, said = attempt(words_of(command, warehouse))
        assert status == 0, said
        seconds = time.monotonic() - started
        steps[name] = Step(command, start, before, contents(warehouse), stored_files(warehouse), seconds)
        before = steps[name].after
    return steps


def words_of(command, warehouse):
    return ["--warehouse", str(warehouse), *command.replace("{warehouse}", str(warehouse)).split()]


def check_recovery(step, warehouse):
    found = contents(warehouse)
    for table, present in found.items():
        before, after = step.before[table], step.after[table]
        if table in TOPPED_UP:
            assert (before & after) <= present <= (before | after), f"{table} lost or gained rows"
        elif present or not table.startswith("kept_"):  # without kept rows the views count for themselves
            assert present in (before, after), f"{table} is half made"
    db = meshdb.open(warehouse)
    if db.warehouse.database.exists():
        assert db.verify().to_dicts() == []
        assert rows(db, "SELECT count(*) FROM results")
    status, said = attempt(words_of(step.command, warehouse))
    assert status == 0 or (step.command.startswith("drop") and "there is no" in said), said
    found = contents(warehouse)
    differing = [table for table in found if found[table] != step.after[table]]
    assert differing == [], f"{differing} differ from an unbroken run's"
    assert litter(warehouse) == []
    assert stored_files(warehouse) == step.files


def kill_once(step, scratch, chance):
    """Returns whether the signal came before the command had ended."""
    warehouse = shutil.copytree(step.start, scratch / "killed")
    stop_with = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT])
    status, _ = attempt(words_of(step.command, warehouse), chance.uniform(0.05, 1) * step.seconds, stop_with)
    check_recovery(step, warehouse)
    shutil.rmtree(warehouse)
    return status != 0


def fill_once(step, scratch, room, disk=None):
    """Returns whether the command ran out of room."""
    warehouse = shutil.copytree(step.start, (disk or scratch) / "filled")
    if disk:
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
    status, said = attempt(words_of(step.command, warehouse), file_limit=None if disk else room)
    if disk:
        (disk / "ballast").unlink()
    assert status == 0 or ("error: " in said and "Traceback" not in said), said
    check_recovery(step, warehouse)
    shutil.rmtree(warehouse)
    return status != 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--disk", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=COMMANDS, action="append", help="give this command its share of the kills")
    options = parser.parse_args()
    chance, failures = random.Random(options.seed), 0
    with tempfile.TemporaryDirectory() as folder:
        steps = prepare(Path(folder), COMMANDS)
        for number, (name, step) in enumerate(steps.items()):
            if options.only and name not in options.only:
                continue
            kills = len(range(number, options.kills, len(steps)))
            try:
                hits = tries = 0
                while hits < kills:
                    hits, tries = hits + kill_once(step, Path(folder), chance), tries + 1
                room = int(2 ** chance.uniform(13, 20))
                while not fill_once(step, Path(folder), room, options.disk):
                    assert room > 1, "it needs no room"
                    room = max(1, room // 8)
                print(f"{name:16}{hits} kills in {tries} tries; out of room with {room:,} bytes", flush=True)
            except AssertionError as error:
                failures += 1
                print(f"{name:16}FAILED: {error!r}", flush=True)
                sys.excepthook(*sys.exc_info())
                for left in (Path(folder, "killed"), (options.disk or Path(folder)) / "filled"):
                    shutil.rmtree(left, ignore_errors=True)
    sys.exit(failures)


if __name__ == "__main__":
    main()
