"""What the model benchmarks share. They need only `meshdb.models`, so that they run on a bare GPU host."""

import argparse
import platform
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
import transformers
from numpy.typing import NDArray

from meshdb.models.devices import best_device, has_bfloat16
from meshdb.models.options import DEFAULT_CLASSIFIER_ENCODER
from meshdb.models.pretrained import Pretrained

Result = TypeVar("Result")

DEVICE = best_device()
ON_GPU = DEVICE.type == "cuda"
ARTICLES = Path(__file__).resolve().parents[2] / "shared" / "data" / "medline" / "articles.parquet"


def parser(description: str | None) -> argparse.ArgumentParser:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--texts", type=Path, default=ARTICLES, help="Parquet with `abstract`, or one abstract a line")
    options.add_argument("--model", default=DEFAULT_CLASSIFIER_ENCODER, help="a Hugging Face name or a folder")
    options.add_argument("--random-weights", action="store_true", help="read only its configuration and tokenizer")
    return options


def read_articles(path: Path) -> pa.Table:
    """Shuffled, so that any slice is a fair sample."""
    if path.suffix == ".parquet":
        articles = pq.read_table(path)
    else:
        articles = pa.table({"abstract": path.read_text(encoding="utf-8").splitlines()})
    if "title" not in articles.schema.names:
        articles = articles.append_column("title", pa.nulls(len(articles), pa.string()))
    return articles.take(np.random.default_rng(0).permutation(len(articles))).combine_chunks()


def with_labels(articles: pa.Table, count: int) -> tuple[pa.Table, NDArray[np.bool_]]:
    """The `count` descriptors after the ten most used, from the column `mesh`; random labels without that column."""
    if "mesh" in articles.schema.names:
        headings = articles["mesh"].to_pylist()
        ranked = Counter(name for names in headings for name in names).most_common(10 + count)[10:]
        positions = {name: position for position, (name, _) in enumerate(ranked)}
        targets = np.zeros((len(articles), count), dtype=np.bool_)
        for row, names in zip(targets, headings, strict=True):
            row[[positions[name] for name in names if name in positions]] = True
    else:
        targets = np.random.default_rng(0).random((len(articles), count)) < 0.02
    labels = pa.array([np.flatnonzero(row) for row in targets], pa.list_(pa.int32()))
    return articles.select(["title", "abstract"]).append_column("labels", labels), targets


def macro_f1(scores: NDArray[np.float32], targets: NDArray[np.bool_]) -> float:
    predicted = scores >= 0.3
    totals = predicted.sum(axis=0) + targets.sum(axis=0)
    return float((2 * (predicted & targets).sum(axis=0)[totals > 0] / totals[totals > 0]).mean())


def save_model(arguments: argparse.Namespace, auto_class: Any, folder: Path, labels: int = 2) -> str:
    source = Pretrained(arguments.model)
    source.config.num_labels = labels
    torch.manual_seed(0)
    model = auto_class.from_config(source.config) if arguments.random_weights else source.model(auto_class, True)
    model.float().save_pretrained(folder)
    source.tokenizer().save_pretrained(folder)
    return str(folder)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter() - started, result


def report(work: str, unit: str, ours: float, alternatives: dict[str, float]) -> None:
    cpu = f"{platform.machine()} CPU, {torch.get_num_threads()} threads, {'' if has_bfloat16(DEVICE) else 'no '}bf16"
    print(f"{work} on {torch.cuda.get_device_name() if ON_GPU else cpu}, torch {torch.__version__}")
    print(f"  {'meshdb':<56}{ours:>10,.1f} {unit}/s")
    for name, rate in alternatives.items():
        print(f"  {name:<56}{rate:>10,.1f} {unit}/s   meshdb is {ours / rate:.2f}x")
