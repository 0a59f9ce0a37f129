"""meshdb train and predict"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.loading import Columns, Encoding
from meshdb.commands.output import print_records
from meshdb.commands.shell import key_values
from meshdb.models.options import DEFAULT_CLASSIFIER_ENCODER

if TYPE_CHECKING:
    import polars as pl

Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster, or on a `local` one.")]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help=f"A Hugging Face encoder or a folder. Default: {DEFAULT_CLASSIFIER_ENCODER}."),
]
TrainingYear = Annotated[
    int | None, typer.Option(metavar="Y", help="The year to train on. Default: the study's first.")
]
Epochs = Annotated[int | None, typer.Option(metavar="N", help="Passes over the training articles.")]
Name = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="The model's name. Replaces a model of that name.")
]
TrainingSample = Annotated[int | None, typer.Option(metavar="N", help="Train on a seeded sample of N articles.")]

F1_FORMATS = dict.fromkeys(["macro_f1", "micro_f1"], "{:.3f}".format)


def train(
    db: MeshDB,
    classifier: Annotated[
        str, typer.Option(metavar="bert|linear", help="bert fine-tunes an encoder; linear needs no GPU.")
    ] = "bert",
    encoder: Encoder = None,
    year: TrainingYear = None,
    epochs: Epochs = None,
    name: Name = None,
    sample: TrainingSample = None,
    holdout: Annotated[float, typer.Option(metavar="SHARE", help="The share of articles to hold out.")] = 0.1,
    learning_rate: Annotated[float | None, typer.Option(metavar="RATE", help="Default: by the encoder's size.")] = None,
    batch_size: Annotated[int | None, typer.Option(metavar="N", help="Articles in a training step.")] = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="Tokens read of each abstract.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the sample, the split and the training.")] = 0,
) -> None:
    """Fit a classifier of the study descriptors, and report its F1 on held-out articles."""
    trained = db.train(
        classifier,
        encoder=encoder,
        year=year,
        epochs=epochs,
        name=name,
        sample=sample,
        holdout=holdout,
        learning_rate=learning_rate,
        batch_size=batch_size,
        max_tokens=max_tokens,
        seed=seed,
    )
    print_records(trained.to_dicts(), "F1 on the held-out articles", F1_FORMATS)


def predict(
    db: MeshDB,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to run (default: all), or the name for an import.")
    ] = None,
    sample: Annotated[int | None, typer.Option(metavar="N", help="Score a seeded sample of N articles a year.")] = None,
    ray: Ray = None,
    from_file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Take in another system's predictions.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="SCORE", help="With --from: the score from which a prediction counts.")
    ] = None,
    articles: Annotated[
        str | None,
        typer.Option(
            metavar="WHICH",
            help="With --from: the articles that the system was given: listed (in the file; the default), "
            "study (all with a study descriptor), all, or a file of PMIDs.",
        ),
    ] = None,
    trained_through: Annotated[
        int | None, typer.Option(metavar="YEAR", help="With --from: the last year that the system was trained on.")
    ] = None,
    encoding: Encoding = None,
    column: Columns = None,
) -> None:
    """Score the study years with trained models, or take in another system's predictions."""
    scores = db.predict(
        model,
        sample=sample,
        ray=ray,
        from_file=from_file,
        threshold=threshold,
        articles=articles,
        trained_through=trained_through,
        encoding=encoding,
        columns=key_values(column, "descriptor=Label"),
    )
    print_scores(scores)


def print_scores(scores: "pl.DataFrame") -> None:
    print_records(scores.to_dicts(), "F1 on the articles that each model did not train on", F1_FORMATS)
