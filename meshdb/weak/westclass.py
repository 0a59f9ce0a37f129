"""WeSTClass (Meng et al. 2018): pre-train on pseudo-documents drawn around each name's words, then self-train.

Word vectors come from a truncated SVD of the candidates in place of skip-gram, and the network has one hidden layer
over a bag of words in place of a CNN. As in the paper an article has one class; a background class stands for none.
"""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse, special, stats
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from meshdb.weak.inputs import Arrays, Article, Examples, Floats, Target
from meshdb.weak.terms import stems

VOCABULARY = 10_000
WORD_DIMENSIONS = 100
KEYWORDS = 10
TOPIC_WORDS = 50
BACKGROUND_SHARE = 0.2
PSEUDO_DOCUMENTS = 100
HIDDEN_UNITS = 64
BATCH_SIZE = 256
PRETRAINING_EPOCHS = 3
STEPS_PER_ROUND = 50
MOST_ROUNDS = 20
SETTLED = 0.001  # the share of articles that may still change class


def _words(article: Article) -> list[str]:
    return [word for sentence in article.sentences for word in stems(sentence)]


def _bags(counts: sparse.csr_matrix, idf: Floats) -> sparse.csr_matrix:
    return normalize(counts.log1p().multiply(idf).tocsr()).astype(np.float32)


def _pseudo_documents(seeds: list[int], words: Floats, counts: sparse.csr_matrix, rng: np.random.Generator) -> Floats:
    """Word counts of documents about the `seeds`, or of background words alone where there are none."""
    background = np.asarray(counts.sum(axis=0), np.float64).ravel()
    chances = np.tile(background / background.sum(), (PSEUDO_DOCUMENTS, 1))
    if seeds:
        most = 1 + len(words) // 10  # or else a small vocabulary would be all one topic
        keywords = words[np.union1d(seeds, np.argsort(-words @ words[seeds].mean(axis=0))[: min(KEYWORDS, most)])]
        # Banerjee's estimate of the concentration, kept finite where the keywords coincide.
        mean = keywords.mean(axis=0)
        length = np.clip(np.linalg.norm(mean), 0.01, 0.99)
        concentration = length * (len(mean) - length**2) / (1 - length**2)
        topics = stats.vonmises_fisher(mean / np.linalg.norm(mean), concentration).rvs(PSEUDO_DOCUMENTS, rng)
        closeness = topics @ words.T
        least = np.sort(closeness)[:, -min(TOPIC_WORDS, most), None]
        topical = special.softmax(np.where(closeness >= least, closeness, -np.inf), axis=1)
        chances = BACKGROUND_SHARE * chances + (1 - BACKGROUND_SHARE) * topical
    return rng.multinomial(max(1, int(background.sum() / counts.shape[0])), chances).astype(np.float32)


class _Network:
    def __init__(self, words: int, classes: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self.arrays: Arrays = {
            "hidden": rng.normal(0, 0.1, (words, HIDDEN_UNITS)).astype(np.float32),
            "output": rng.normal(0, 0.1, (HIDDEN_UNITS, classes)).astype(np.float32),
        }
        self._layers = [torch.from_numpy(array).requires_grad_() for array in self.arrays.values()]
        self._optimizer = torch.optim.Adam(self._layers, lr=0.01)

    def train(self, bags: sparse.csr_matrix, wanted: Floats, steps: int) -> None:
        hidden, output = self._layers
        for rows in self._rng.integers(len(wanted), size=(steps, BATCH_SIZE)):
            batch = bags[rows]
            words, offsets, values = map(torch.from_numpy, (batch.indices, batch.indptr[:-1], batch.data))
            sums = torch.nn.functional.embedding_bag(words, hidden, offsets, mode="sum", per_sample_weights=values)
            loss = torch.nn.functional.cross_entropy(sums.tanh() @ output, torch.from_numpy(wanted[rows]).float())
            self._optimizer.zero_grad()
            torch.autograd.backward(loss)
            self._optimizer.step()


def _chances(arrays: Arrays, bags: sparse.csr_matrix) -> Floats:
    return np.asarray(special.softmax(np.tanh(bags @ arrays["hidden"]) @ arrays["output"], axis=1))


def fit(targets: Sequence[Target], examples: Examples) -> Arrays:
    rng = np.random.default_rng(0)
    vectorizer = CountVectorizer(analyzer=_words, max_features=VOCABULARY, dtype=np.float32)
    counts = vectorizer.fit_transform(examples.articles)
    idf = TfidfTransformer().fit(counts).idf_
    bags = _bags(counts, idf)
    _, _, directions = randomized_svd(bags, WORD_DIMENSIONS, random_state=0)
    words = normalize(directions.T.astype(np.float64))
    known = vectorizer.vocabulary_
    seeds = [[known[word] for word in stems(target.name) if word in known] for target in targets]
    # A target none of whose words occurs gets no class.
    classes = np.flatnonzero([bool(found) and words.shape[1] > 1 for found in seeds])
    class_seeds = [*(seeds[column] for column in classes), []]
    pseudo = sparse.vstack([sparse.csr_matrix(_pseudo_documents(found, words, counts, rng)) for found in class_seeds])
    soft = (1 - BACKGROUND_SHARE) * np.eye(len(class_seeds)) + BACKGROUND_SHARE / len(class_seeds)

    network = _Network(len(words), len(class_seeds), rng)
    steps = max(STEPS_PER_ROUND, PRETRAINING_EPOCHS * pseudo.shape[0] // BATCH_SIZE)
    network.train(_bags(pseudo, idf), soft.repeat(PSEUDO_DOCUMENTS, axis=0), steps)
    chances = _chances(network.arrays, bags)
    for _ in range(MOST_ROUNDS):
        network.train(bags, normalize(chances**2 / chances.sum(axis=0), "l1"), STEPS_PER_ROUND)
        before, chances = chances, _chances(network.arrays, bags)
        if np.mean(before.argmax(axis=1) != chances.argmax(axis=1)) <= SETTLED:
            break
    vocabulary = np.frombuffer(" ".join(vectorizer.get_feature_names_out()).encode(), np.uint8)
    return network.arrays | {"idf": idf, "classes": classes, "vocabulary": vocabulary}


def score(targets: Sequence[Target], arrays: Arrays, articles: Sequence[Article]) -> Floats:
    vectorizer = CountVectorizer(analyzer=_words, vocabulary=arrays["vocabulary"].tobytes().decode().split(" "))
    chances = _chances(arrays, _bags(vectorizer.transform(articles), arrays["idf"]))
    scores = np.zeros((len(articles), len(targets)), np.float32)
    scores[:, arrays["classes"]] = chances[:, :-1]
    return scores
