"""A synthetic corpus with planted new descriptors, and a tiny real BERT that embeds a sentence as its bag of words."""

import random

import torch
import transformers

from tests.dumps import article, write_dump
from tests.formats import Descriptor, write_mesh_xml

OLD = [
    Descriptor("D000001", "Cell Death", ["G04"], introduced=1990),
    Descriptor("D000002", "Antibodies", ["D12"], introduced=1990),
    Descriptor("D000003", "Viruses", ["B04"], introduced=1990),
    Descriptor("D000004", "Diet", ["G07"], introduced=1990),
]
NEW = [
    Descriptor("D000011", "Ferroptosis", ["G04.1"], previous_indexing=["Cell Death (2012-2019)"], introduced=2020),
    Descriptor(
        "D000012",
        "Nivolumab",
        ["D12.1"],
        ["Opdivo"],
        public_note="2020; NIVOLUMAB was indexed under ANTIBODIES 2010-2019",
        introduced=2020,
    ),
    Descriptor("D000013", "Zika", ["B04.1"], introduced=2020),  # has no host
]
# topic: the older descriptor that its articles carry, and its words
TOPICS = {
    "Ferroptosis": ("Cell Death", ["ferroptosis", "iron", "lipid"]),
    "apoptosis": ("Cell Death", ["apoptosis", "caspase", "bax"]),
    "Nivolumab": ("Antibodies", ["nivolumab", "melanoma", "checkpoint"]),
    "rituximab": ("Antibodies", ["rituximab", "lymphoma", "infusion"]),
    "Zika": ("Viruses", ["zika", "mosquito", "microcephaly"]),
    "influenza": ("Viruses", ["influenza", "winter", "cough"]),
    "fasting": ("Diet", ["fasting", "calorie", "weight"]),
}
FILLER = ["we", "study", "patients", "results", "show", "data", "levels", "group", "high", "low", "risk", "role"]
PER_TOPIC = 12
STRAY = 999  # about Zika, but under a descriptor that is not its parent


def _article(pmid, year, topic, headings):
    rng, (name, *others) = random.Random(pmid), TOPICS[topic][1]
    sentences = [rng.sample(FILLER, 5), [name, *others, *rng.sample(FILLER, 1)], [*rng.sample(FILLER, 3), others[0]]]
    text = " ".join(" ".join(words).capitalize() + "." for words in sentences)
    return article(pmid, year, headings, text) | {"title": " ".join([others[1], *rng.sample(FILLER, 3)]).capitalize()}


def pmids(topic, later=False):
    first = 1000 * (1 + list(TOPICS).index(topic)) + 500 * later
    return set(range(first, first + PER_TOPIC))


def older_articles():
    found = [
        _article(pmid, 2016, topic, [host]) for topic, (host, _) in TOPICS.items() for pmid in sorted(pmids(topic))
    ]
    return [*found, _article(STRAY, 2015, "Zika", ["Diet"])]


def later_articles():
    new = {descriptor.name for descriptor in NEW}
    return [
        _article(pmid, 2020, topic, [topic if topic in new else host])
        for topic, (host, _) in TOPICS.items()
        for pmid in sorted(pmids(topic, later=True))
    ]


def write_files(folder):
    return {
        "old": write_dump(folder / "allMeSH_2018.json", older_articles()),
        "new": write_dump(folder / "allMeSH_2021.json", older_articles() + later_articles()),
        "old release": write_mesh_xml(folder / "desc2018.xml", OLD),
        "new release": write_mesh_xml(folder / "desc2021.xml", OLD + NEW),
    }


def save_bag_encoder(folder, seed=0):
    """In BioBERT's layout: pytorch_model.bin and a cased vocab.txt."""
    known = [
        *FILLER,
        *(word for _, words in TOPICS.values() for word in words),
        "cell",
        "death",
        "antibodies",
        "viruses",
    ]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *known, *map(str.capitalize, known)]
    torch.manual_seed(seed)
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **shape))
    with torch.no_grad():
        words = model.embeddings.word_embeddings.weight
        words[6:] = torch.randn(len(known), 64).repeat(2, 1)
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    return folder


def plain_vectors(folder, sentences):
    """Mean-pooled unit vectors from transformers alone."""
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(sentences, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = transformers.AutoModel.from_pretrained(folder)(**tokens).last_hidden_state
    return torch.nn.functional.normalize((states * tokens["attention_mask"][..., None]).sum(dim=1)).numpy()
