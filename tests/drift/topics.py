"""Synthetic label sets: each article has a topic, some of that topic's descriptors, and some check tags."""

import numpy as np
from scipy.sparse import csr_array

CHECK_TAGS, TOPICS, PER_TOPIC = 4, 12, 10
WIDTH = CHECK_TAGS + TOPICS * PER_TOPIC + 1
SPARE = WIDTH - 1
EVERYONE = np.ones(WIDTH, bool)


def member(topic, place=0):
    return CHECK_TAGS + topic * PER_TOPIC + place


def label_sets(rng, articles=12_000, topic_weights=None):
    """Dense articles by descriptors. The first descriptor of a topic is on all of its articles."""
    weights = np.ones(TOPICS) if topic_weights is None else np.asarray(topic_weights)
    rates = np.zeros((TOPICS, WIDTH))
    rates[:, :CHECK_TAGS] = 0.5
    for topic in range(TOPICS):
        rates[topic, member(topic) : member(topic + 1)] = [1] + [0.3] * (PER_TOPIC - 1)
    return rng.random((articles, WIDTH)) < rates[rng.choice(TOPICS, articles, p=weights / weights.sum())]


def move(rng, labels, descriptor, to_topic, share):
    """Take a share of a descriptor's headings to the articles of another topic."""
    own = np.flatnonzero(labels[:, descriptor])
    count = round(share * len(own))
    labels[rng.choice(own, count, replace=False), descriptor] = False
    labels[rng.choice(np.flatnonzero(labels[:, member(to_topic)]), count, replace=False), descriptor] = True
    return labels


def sparse(labels):
    return csr_array(labels.astype(np.int32))
