"""What a user can choose about training, and the default models."""

import math
from dataclasses import dataclass

from meshdb.errors import InputError

# Each kind is a module with the functions of `classifiers.ClassifierKind`, imported on first use.
CLASSIFIERS = {"bert": "meshdb.models.bert", "linear": "meshdb.models.linear"}
DEFAULT_CLASSIFIER_ENCODER = "google-bert/bert-base-cased"
DEFAULT_EMBEDDING_ENCODER = "dmis-lab/biobert-v1.1"


@dataclass(frozen=True)
class TrainOptions:
    """None stands for the default that suits the classifier and the size of its encoder."""

    classifier: str = "bert"
    encoder: str = DEFAULT_CLASSIFIER_ENCODER
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    max_tokens: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.classifier not in CLASSIFIERS:
            raise InputError(f"there is no classifier {self.classifier!r}; choose one of {', '.join(CLASSIFIERS)}")
        if not self.encoder.strip():
            raise InputError("the encoder is empty; give the name of a Hugging Face model, or a folder")
        # An encoder wraps the text in two tokens of its own, so it reads no word with fewer than three.
        for name, least in (("epochs", 1), ("batch_size", 1), ("max_tokens", 3), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and value >= least):
                raise InputError(f"{name.replace('_', ' ')} must be a whole number of {least} or more, not {value!r}")
        if self.learning_rate is not None and not 0 < self.learning_rate < math.inf:
            raise InputError(f"learning rate must be a number above 0, not {self.learning_rate!r}")
