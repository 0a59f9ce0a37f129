"""Timing whole processes, start-up included, with their peak memory."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "benchmarks" / "data"
SHARED_DATA = ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.gigabytes:6.2f} GB"


def python(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):  # `check` exits with 3 when it has findings
        raise SystemExit(f"failed: {arguments}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))


def meshdb(warehouse: Path, *arguments: object) -> Cost:
    return python("cli.py", "--warehouse", warehouse, *arguments)


def typical(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


def _written_once(name: str, *options: object) -> Path:
    folder = DATA / name
    if not (folder / ".whole").exists():
        python(SHARED_DATA / "write_samples.py", folder, *options)
        (folder / ".whole").touch()
    return folder


def sample_files() -> Path:
    """A folder of nine dumps of real articles, and ten MeSH releases."""
    return _written_once("samples")


def large_dump(articles: int) -> Path:
    """Real abstracts paired at random with real label sets."""
    return _written_once(f"large-{articles}", "--large", articles) / "allMeSH_2020.json"
