"""An article's sentences, as offsets into its title and abstract."""

from typing import NamedTuple

from meshdb.models.sentences import split_sentences


class Spans(NamedTuple):
    titled: bool
    starts: list[int]
    ends: list[int]

    def sentences(self, title: str | None, abstract: str | None) -> list[str]:
        sources = [title] * self.titled + [abstract] * (len(self.starts) - self.titled)
        return [(text or "")[start:end] for text, start, end in zip(sources, self.starts, self.ends, strict=True)]


def split_article(title: str | None, abstract: str | None) -> Spans:
    """The whole title is one sentence. An article without any text gets an empty one."""
    titled = bool(title and title.strip())
    starts, ends = ([0], [len(title or "")]) if titled else ([], [])
    end = 0
    for sentence in split_sentences(abstract):
        starts.append((abstract or "").index(sentence, end))
        ends.append(end := starts[-1] + len(sentence))
    return Spans(titled, starts or [0], ends or [0])
