"""Articles to stored sentence vectors: meshdb beside sentence-transformers, whose vectors go into a NumPy file."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel

from benchmarks.models_common import DEVICE, ON_GPU, parser, read_articles, report, save_model, timed
from benchmarks.models_stored import DESTINATION, embedded
from meshdb.models.devices import has_bfloat16
from meshdb.models.embedder import load_embedder
from meshdb.vectors.batches import embed_batch
from meshdb.vectors.spans import split_article


def alternatives() -> dict[str, tuple[torch.dtype, int]]:
    settings = {"defaults": (torch.float32, 32)}
    if ON_GPU:
        settings |= {f"fp16, batches of {size}": (torch.float16, size) for size in (256, 512, 1024)}
    elif has_bfloat16(DEVICE):
        settings["bf16"] = (torch.bfloat16, 32)
    return settings


def sentences_of(articles: pa.Table) -> list[str]:
    texts = zip(articles["title"].to_pylist(), articles["abstract"].to_pylist(), strict=True)
    return [sentence for text in texts for sentence in split_article(*text).sentences(*text)]


def with_theirs(model: SentenceTransformer, articles: pa.Table, size: int, path: Path) -> np.ndarray:
    vectors = model.encode(sentences_of(articles), batch_size=size)
    np.save(path, vectors)
    return vectors


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--articles", type=int, default=10_000 if ON_GPU else 120)
    arguments = options.parse_args()
    everything, spare = read_articles(arguments.texts), arguments.articles // 20 + 1
    # Warming up on other articles keeps the timed ones new to meshdb's memory of words.
    warm_up, articles = everything[:spare], everything[spare:][: arguments.articles]

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        name = save_model(arguments, AutoModel, scratch / "model") if arguments.random_weights else arguments.model
        embedder = load_embedder(name)
        embedder.embed(sentences_of(warm_up))
        seconds, ours = embedded(articles, name, partial(embed_batch, embedder), scratch)
        rates, vectors = {}, {}
        for label, (dtype, size) in alternatives().items():
            model = SentenceTransformer(name, model_kwargs={"dtype": dtype})
            with_theirs(model, warm_up, size, scratch / "theirs.npy")
            their_seconds, vectors[label] = timed(partial(with_theirs, model, articles, size, scratch / "theirs.npy"))
            rates[f"sentence-transformers, {label}"] = len(vectors[label]) / their_seconds

    exact = torch.tensor(vectors["defaults"]).double()
    report(f"Embedding {len(exact):,} sentences into {DESTINATION}", "sentences", len(exact) / seconds, rates)
    cosines = torch.cosine_similarity(torch.tensor(ours).double().reshape(exact.shape), exact)
    print(f"  cosine with fp32: least {cosines.min():.6f}, mean {cosines.mean():.6f}")
    if not cosines.min() >= 0.999:
        raise SystemExit("an embedding is further from fp32 than a cosine of 0.999")


if __name__ == "__main__":
    main()
