"""Every weak-label method: a rule that labels the candidates, and a learner that is trained on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from meshdb.errors import InputError
from meshdb.weak import combined, rules, westclass, wmir
from meshdb.weak.learners import NEAREST_SENTENCE, Learner, logistic
from meshdb.weak.representations import best, mean, mentions, rest, title
from meshdb.weak.rules import Rule


@dataclass(frozen=True)
class Method:
    rule: Rule
    learner: Learner
    relabels: bool = False  # the learner needs no labels, and its predictions take the place of the rule's
    covers_hostless: bool = False

    @property
    def embeds(self) -> bool:
        return self.rule.embeds or self.learner.embeds


_ABSTRACT = Rule(rules.abstract_cosine, rules.own_mixture)
_TITLE_OR_ABSTRACT = Rule(rules.title_or_abstract_cosine, rules.own_mixture)
_EVERY_CANDIDATE = Rule(rules.every_candidate, rules.one_half, embeds=False)

METHODS = {
    "combined": Method(Rule(combined.score, combined.cut), logistic(title, mean, mentions), covers_hostless=True),
    "weakmesh": Method(_ABSTRACT, logistic(mean)),
    "prime": Method(_ABSTRACT, logistic(best)),
    "extended-prime": Method(_ABSTRACT, logistic(best, rest)),
    "ext1": Method(_ABSTRACT, logistic(title, mean)),
    "ext2": Method(_ABSTRACT, logistic(mean, title)),
    "ext3": Method(_TITLE_OR_ABSTRACT, logistic(title, mean)),
    "ext4": Method(_TITLE_OR_ABSTRACT, logistic(mean, title)),
    "zsl": Method(Rule(rules.abstract_cosine, rules.shared_mixture), NEAREST_SENTENCE),
    "westclass": Method(_EVERY_CANDIDATE, Learner(westclass.fit, westclass.score, embeds=False), relabels=True),
    "wmir": Method(_ABSTRACT, Learner(wmir.fit, wmir.score)),
    "hosts": Method(_EVERY_CANDIDATE, logistic(title, mean)),
    "terms": Method(Rule(rules.term_match, rules.one_half, embeds=False), logistic(title, mean)),
}


def methods_named(typed: Sequence[str]) -> list[str]:
    """In any letter case; "all" stands for every method."""
    names = [name.strip().lower() for name in typed]
    if not names or (unknown := set(names) - {"all", *METHODS}):
        cause = f"there is no method {min(unknown)!r}" if names else "no method is given"
        raise InputError(f"{cause}; choose from {', '.join(METHODS)}, or all")
    return list(METHODS if "all" in names else dict.fromkeys(names))
