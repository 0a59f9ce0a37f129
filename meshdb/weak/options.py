"""What a user can choose about weak labels. The fields are named like the commands' options."""

from collections.abc import Sequence
from dataclasses import dataclass

from meshdb.errors import InputError

DEFAULT_METHOD = "combined"
BACKTEST_METHODS = ("combined", "terms", "ext3", "weakmesh", "hosts")
# Macro-F1 under the protocol `paper`, from AMULET deliverable D2.2: all of BioASQ 2018 against 2020, with BioBERT.
PUBLISHED_F1 = {
    "weakmesh": 0.532,
    "prime": 0.444,
    "extended-prime": 0.452,
    "ext1": 0.556,
    "ext2": 0.557,
    "ext3": 0.563,
    "ext4": 0.564,
    "zsl": 0.303,
    "westclass": 0.322,
    "wmir": 0.26,
}


def _require_positive(**values: int | None) -> None:
    for name, value in values.items():
        if value is not None and value < 1:
            raise InputError(f"--{name.replace('_', '-')} must be 1 or more")


@dataclass(frozen=True)
class Selection:
    """Which descriptors to label."""

    old: int | None = None
    new: int | None = None
    snapshot: str | None = None
    top: int | None = None
    min_articles: int | None = None
    descriptor: Sequence[str] = ()

    def __post_init__(self) -> None:
        _require_positive(top=self.top, min_articles=self.min_articles)
        if self.descriptor and (self.top or self.min_articles):
            raise InputError(
                "--top and --min-articles choose among the new descriptors; leave them out with --descriptor"
            )


@dataclass(frozen=True)
class BacktestOptions:
    snapshot: str | None = None
    since: int = 2011
    top: int = 200
    articles: int = 160
    descriptor: Sequence[str] = ()

    def __post_init__(self) -> None:
        _require_positive(top=self.top, articles=self.articles)
