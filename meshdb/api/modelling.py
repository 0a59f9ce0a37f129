"""Training classifiers, and scoring the study years."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.errors import InputError
from meshdb.models.options import DEFAULT_CLASSIFIER_ENCODER, TrainOptions
from meshdb.stages.kept import keep_counts

if TYPE_CHECKING:
    import polars as pl


class ModelVerbs(Verbs):
    def train(
        self,
        classifier: str = "bert",
        *,
        encoder: str | Path | None = None,
        year: int | None = None,
        epochs: int | None = None,
        name: str | None = None,
        sample: int | None = None,
        holdout: float = 0.1,
        learning_rate: float | None = None,
        batch_size: int | None = None,
        max_tokens: int | None = None,
        seed: int = 0,
        keep_unless_stale: bool = False,
    ) -> pl.DataFrame:
        """Fit a classifier on the first study year, or on `year`. Returns its F1 on the held-out articles.

        A model of the same `name` is replaced; without a name, none with other options is. `keep_unless_stale`
        keeps a model whose own training articles are unchanged, even if the study has gained articles or descriptors.
        """
        from meshdb.stages.train import Selection, train

        options = replace(
            self._train_options(classifier, encoder, epochs),
            learning_rate=learning_rate,
            batch_size=batch_size,
            max_tokens=max_tokens,
            seed=seed,
        )
        name = train(
            self.warehouse, options, Selection(year, sample, holdout), name, keep_unless_stale=keep_unless_stale
        )
        keep_counts(self.warehouse)
        return self._frame(
            "SELECT model, trained_through AS year, training_articles, labels, articles AS held_out, "
            "macro_f1, micro_f1 FROM (FROM models WHERE model = $name) AS models "
            "LEFT JOIN (SELECT * RENAME (year AS trained_through) FROM f1_summary) USING (model, trained_through)",
            {"name": name},
        )

    @staticmethod
    def _train_options(classifier: str, encoder: str | Path | None, epochs: int | None) -> TrainOptions:
        if classifier == "linear" and encoder is not None:
            raise InputError("the linear classifier has no encoder; leave out --encoder, or use --classifier bert")
        return TrainOptions(classifier, DEFAULT_CLASSIFIER_ENCODER if encoder is None else str(encoder), epochs)

    def predict(
        self,
        model: str | None = None,
        *,
        sample: int | None = None,
        ray: str | None = None,
        from_file: str | Path | None = None,
        threshold: float | None = None,
        articles: str | Path | None = None,
        trained_through: int | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> pl.DataFrame:
        """Score the study years with one model or all, `sample` articles a year if given. Returns F1 by year.

        `ray` is the address of a Ray cluster to run on, or "local".
        With `from_file`, take in another system's predictions instead. `articles` tells which it was given:
        "listed" (those in the file), "study" (all with a study descriptor), "all", or a file of PMIDs.
        """
        if from_file is None:
            from meshdb.stages.predict import predict

            if any(option is not None for option in (threshold, articles, trained_through, encoding, columns or None)):
                raise InputError(
                    "--threshold, --articles, --trained-through, --encoding and --column go with --from FILE; "
                    "for trained models, use `meshdb config threshold=0.5`"
                )
            names = predict(self.warehouse, model, sample, ray)
        else:
            from meshdb.stages.imported import ImportOptions, import_predictions

            if sample is not None or ray is not None:
                raise InputError("--sample and --ray do not go with --from: the file is taken as it is")
            given = None if articles is None else str(articles)
            options = ImportOptions(threshold, given, trained_through, encoding, columns or {})
            names = [import_predictions(self.warehouse, Path(from_file).expanduser(), model, options)]
        keep_counts(self.warehouse)
        return self._frame("FROM f1_summary WHERE list_contains(?, model)", [names])
