"""Sentences to vectors in main memory: meshdb beside sentence-transformers."""

import tempfile
from functools import partial
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel

from benchmarks.models_common import DEVICE, ON_GPU, parser, read_articles, report, save_model, timed
from meshdb.models.devices import has_bfloat16
from meshdb.models.embedder import Embedder
from meshdb.models.sentences import split_sentences_array

CALL = 16_384  # sentences that meshdb is given at a time


def alternatives() -> dict[str, tuple[torch.dtype, int]]:
    settings = {"defaults": (torch.float32, 32)}
    if ON_GPU:
        settings |= {f"fp16, batches of {size}": (torch.float16, size) for size in (256, 512, 1024)}
    elif has_bfloat16(DEVICE):
        settings["bf16"] = (torch.bfloat16, 32)
    return settings


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sentences", type=int, default=50_000 if ON_GPU else 400)
    arguments = options.parse_args()
    count = arguments.sentences
    abstracts = read_articles(arguments.texts)["abstract"][: 2 * count]
    everything = split_sentences_array(abstracts).flatten()[: count + count // 10].to_pylist()
    # Warming up on other sentences keeps the timed ones new to meshdb's memory of words.
    warm_up, sentences = everything[: count // 10], everything[count // 10 :]

    with tempfile.TemporaryDirectory() as scratch:
        name = save_model(arguments, AutoModel, Path(scratch)) if arguments.random_weights else arguments.model
        embedder = Embedder(name)
        embedder.embed(warm_up)
        seconds, parts = timed(lambda: [embedder.embed(sentences[at : at + CALL]) for at in range(0, count, CALL)])
        ours = torch.cat([torch.from_numpy(part) for part in parts])
        rates, vectors = {}, {}
        for label, (dtype, size) in alternatives().items():
            model = SentenceTransformer(name, model_kwargs={"dtype": dtype})
            model.encode(warm_up, batch_size=size)
            their_seconds, vectors[label] = timed(partial(model.encode, sentences, batch_size=size))
            rates[f"sentence-transformers, {label}"] = len(sentences) / their_seconds

    report(f"Embedding {len(sentences):,} sentences", "sentences", len(sentences) / seconds, rates)
    cosines = torch.cosine_similarity(ours.double(), torch.from_numpy(vectors["defaults"]).double())
    print(f"  cosine with fp32: least {cosines.min():.6f}, mean {cosines.mean():.6f}")
    if not cosines.min() >= 0.999:
        raise SystemExit("an embedding is further from fp32 than a cosine of 0.999")


if __name__ == "__main__":
    main()
