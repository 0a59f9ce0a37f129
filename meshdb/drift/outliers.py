"""The paper's F1 outliers: the changes that an Isolation Forest finds most anomalous."""

from collections.abc import Mapping

OUTLIERS_PER_PAIR = 10


def most_anomalous(changes: Mapping[str, float]) -> list[str]:
    """The descriptors with the most anomalous changes, the most first. Ties break by name."""
    from sklearn.ensemble import IsolationForest

    names = sorted(changes)
    values = [[changes[name]] for name in names]
    normality = IsolationForest(random_state=0).fit(values).score_samples(values)
    return [name for _, name in sorted(zip(normality, names, strict=True))][:OUTLIERS_PER_PAIR]
