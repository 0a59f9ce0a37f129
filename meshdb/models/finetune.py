"""The fine-tuning loop: its batches, its schedule, and a checkpoint after each epoch."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from meshdb.errors import ModelError
from meshdb.models.stepper import Stepper
from meshdb.models.tokenizer import Tokenizer
from meshdb.models.tokens import Integers, Tokens
from meshdb.models.training import CHECKPOINT, TrainingSet, announce_duration
from meshdb.progress import progress_bar

log = logging.getLogger(__name__)

WARM_UP_SHARE = 0.2
GROUP_BATCHES = 50
TOKENISE_BLOCK = 8192


@dataclass(frozen=True)
class Recipe:
    epochs: int
    learning_rate: float
    batch_size: int
    seed: int


def fine_tune(model: Any, tokenizer: Tokenizer, examples: TrainingSet, recipe: Recipe, folder: Path) -> None:
    """Train `model` in place. Every random choice follows from the seed and the epoch, so resuming changes nothing."""
    tokens = _tokenise(tokenizer, examples)
    stepper = Stepper(model.train(), tokenizer, recipe.batch_size)
    batches = length_grouped_batches(tokens.lengths, recipe.batch_size, np.random.default_rng(recipe.seed))
    step_seconds = _time_a_step(stepper, tokens, examples, batches)

    checkpoint = folder / f"{CHECKPOINT}.safetensors"
    run = examples.fingerprint((recipe, tokenizer.max_tokens, model.name_or_path))
    finished = _restore(stepper, checkpoint, run)
    steps = recipe.epochs * len(batches)
    seconds = step_seconds * (steps - finished * len(batches))
    announce_duration(len(examples), "CPU" if model.device.type == "cpu" else "GPU", seconds)

    with progress_bar("Training", (recipe.epochs - finished) * len(examples), "articles") as bar:
        for epoch in range(finished, recipe.epochs):
            random = np.random.default_rng([recipe.seed, epoch])
            torch.manual_seed(int(random.integers(2**63)))
            batches = length_grouped_batches(tokens.lengths, recipe.batch_size, random)
            for step, rows in enumerate(batches, start=epoch * len(batches)):
                rate = recipe.learning_rate * rate_share(step, steps)
                stepper.step(tokens.take(rows), examples.targets[rows], rate)
                bar.update(len(rows))
            if not all(weight.detach().sum().isfinite() for weight in model.parameters()):
                raise ModelError(f"training diverged in epoch {epoch + 1}; lower the learning rate")
            if epoch + 1 < recipe.epochs:
                _save(stepper, checkpoint, run, epoch + 1)


def length_grouped_batches(lengths: Integers, size: int, random: np.random.Generator) -> list[Integers]:
    """Every row once, in shuffled batches of rows that are of like length and so need little padding."""
    shuffled = random.permutation(len(lengths))
    order = shuffled[np.lexsort((-lengths[shuffled], np.arange(len(lengths)) // (size * GROUP_BATCHES)))]
    batches = np.split(order, range(size, len(order), size))
    return [batches[index] for index in random.permutation(len(batches))]


def rate_share(step: int, steps: int) -> float:
    """Rises linearly to 1 over the warm-up, then falls linearly toward 0."""
    warm_up = max(1.0, WARM_UP_SHARE * steps)
    return min(1.0, (step + 1) / warm_up, (steps - step) / max(1.0, steps - warm_up))


def _tokenise(tokenizer: Tokenizer, examples: TrainingSet) -> Tokens:
    parts = []
    with progress_bar("Tokenising", len(examples), "articles") as bar:
        for start in range(0, len(examples), TOKENISE_BLOCK):
            parts.append(tokenizer(examples.texts.slice(start, TOKENISE_BLOCK).combine_chunks()))
            bar.update(len(parts[-1]))
    return Tokens.concatenate(parts)


def _time_a_step(stepper: Stepper, tokens: Tokens, examples: TrainingSet, batches: list[Integers]) -> float:
    """The median time of a few steps at a learning rate of zero, which leave the weights as they were."""
    seconds: list[float] = []
    for rows in batches[:15]:
        started = time.perf_counter()
        stepper.step(tokens.take(rows), examples.targets[rows], rate=0.0)
        if torch.accelerator.is_available():
            torch.accelerator.synchronize()
        seconds.append(time.perf_counter() - started)
        if sum(seconds[1:]) > 3:
            break
    stepper.forget()
    return float(np.median(seconds[1:] or seconds))


@contextmanager
def saving(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # safetensors and tokenizers do not report a full disk as an OSError
        raise ModelError(f"cannot write to {folder} ({error}); make room and train again to resume") from error


def _save(stepper: Stepper, checkpoint: Path, run: str, epochs: int) -> None:
    partial = checkpoint.with_suffix(".partial")
    try:
        with saving(checkpoint.parent):
            save_file(stepper.state(), partial, {"run": run, "epochs": str(epochs)})
        partial.replace(checkpoint)
    finally:
        partial.unlink(missing_ok=True)


def _restore(stepper: Stepper, checkpoint: Path, run: str) -> int:
    """Take up this run's checkpoint, if there is one, and return the number of epochs that it had finished."""
    try:
        saved: Any = safe_open(checkpoint, "pt")
    except (FileNotFoundError, SafetensorError):
        return 0
    if saved.metadata()["run"] != run:
        return 0
    for name, tensor in stepper.state().items():
        tensor.copy_(saved.get_tensor(name))
    log.info("Resuming after epoch %s", saved.metadata()["epochs"])
    return int(saved.metadata()["epochs"])
