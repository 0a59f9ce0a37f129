"""A classifier trained on weak labels, saved as JSON and safetensors."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import xxhash
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from meshdb.errors import ModelError
from meshdb.weak.inputs import Arrays, Article, Floats, Target, name_vectors
from meshdb.weak.methods import METHODS

_SETTINGS = "weak.json"
_ARRAYS = "weak.safetensors"


@dataclass(frozen=True)
class WeakClassifier:
    method: str
    encoder: str
    identity: str | None  # the encoder's; None for a method that embeds nothing
    targets: Sequence[Target]
    arrays: Arrays

    def score(self, articles: Sequence[Article]) -> Floats:
        """A row for each article and a column for each target."""
        if not articles:
            return np.empty((0, len(self.targets)), np.float32)
        return METHODS[self.method].learner.score(self.targets, self.arrays, articles).astype(np.float32)

    def require_encoder(self, identity: str) -> None:
        if identity != self.identity:
            raise ModelError(f"{self.encoder} has changed since this classifier was trained; run `meshdb weak label`")

    def save(self, folder: Path) -> str:
        """Returns a digest of the files."""
        terms = [list(target.terms) for target in self.targets]
        settings = json.dumps(
            {"method": self.method, "encoder": self.encoder, "identity": self.identity, "terms": terms}
        )
        arrays = self.arrays | {"names": name_vectors(self.targets)}
        content = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
        folder.mkdir(exist_ok=True)
        (folder / _SETTINGS).write_text(settings)
        (folder / _ARRAYS).write_bytes(content)
        return xxhash.xxh3_128_hexdigest(settings.encode() + content)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            settings, arrays = json.loads((folder / _SETTINGS).read_bytes()), load_file(folder / _ARRAYS)
            targets = [Target(*pair) for pair in zip(settings["terms"], arrays.pop("names"), strict=True)]
            return cls(settings["method"], settings["encoder"], settings["identity"], targets, arrays)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise ModelError(
                f"the classifier in {folder} is damaged ({error}); drop the model, then run `meshdb weak label`"
            ) from error
