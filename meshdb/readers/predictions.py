"""Another system's predictions: a table with a row per label or per article, or BioASQ's submission JSON."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import msgspec
import pyarrow as pa

from meshdb.readers import limits
from meshdb.readers.fields import BadValue, Row
from meshdb.readers.format import ReadOptions
from meshdb.readers.schemas import BATCH_ROWS, PREDICTIONS, batches_of
from meshdb.readers.source import Source
from meshdb.readers.table_columns import PMID_SPELLINGS, Columns
from meshdb.readers.table_files import PARQUET_START, ZIP_START, Cells, Placed, table_cells
from meshdb.readers.table_headings import HeadingSplitter, heading_of
from meshdb.readers.table_values import pmid_cell, score_cell, text_cell

_SPELLINGS = {
    "pmid": PMID_SPELLINGS,
    "descriptor": "prediction, predictions, predicted, predicted labels, descriptor, descriptors, descriptor name, "
    "label, labels, heading, headings, mesh, mesh term, mesh terms, mesh heading, mesh headings, mesh major",
    "ui": "ui, uis, descriptor ui, descriptor uis, mesh ui, mesh uis, mesh id, mesh ids",
    "score": "score, scores, probability, probabilities, prob, confidence",
    "model": "model",
}
_SUBMISSION = re.compile(r'\s*\{(?:\s*"\w+"\s*:\s*"(?:[^"\\]|\\.)*+"\s*,)*+\s*"documents"\s*:\s*\[')


class _Document(msgspec.Struct):
    pmid: int | str
    labels: list[str] | None


class _Submission(msgspec.Struct):
    documents: list[_Document]


def is_submission(head: str) -> bool:
    return bool(_SUBMISSION.match(head))


def _submission_cells(source: Source) -> Iterator[Placed]:
    blocks, size = [], 0
    for block in source.text():
        blocks.append(block)
        if (size := size + len(block)) > limits.SUBMISSION_CHARACTERS:
            raise source.refusal(f"is larger than {limits.SUBMISSION_CHARACTERS >> 20} MiB; save it as JSON Lines")
    try:
        submission = msgspec.json.decode("".join(blocks), type=_Submission)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise source.refusal(f"is not a whole BioASQ submission ({error}); export it again") from error
    for number, document in enumerate(submission.documents, 1):
        yield number, {"pmid": document.pmid, "ui": document.labels}


def _labels_cell(cells: Cells) -> object:
    return cells["ui"] if cells.get("ui") and text_cell(cells["ui"]) else cells.get("descriptor")


def _scores(cell: object, labels: int) -> list[float | None]:
    if not isinstance(cell, list):
        text = text_cell(cell) or ""
        has_decimal_commas = not text.startswith("[") and (labels == 1 or re.search("[;|]", text))
        cell = re.findall(r"[^;|]+" if has_decimal_commas else r"[^][,;|\s]+", text)
    scores: list[float | None] = [score for score in map(score_cell, cell) if score is not None]
    if len(scores) != labels:  # a label without a score would pass every threshold
        raise BadValue(f"has {labels} labels but {len(scores)} scores; give one each, or pass --column score=")
    return scores


def _has_row_per_label(sample: list[Cells]) -> bool:
    repeats_pmids = len({str(cells.get("pmid")) for cells in sample}) <= len(sample) * 3 // 4
    return repeats_pmids or all(re.fullmatch(r"[-+0-9.e%]+|0,[0-9]+", str(cells.get("score"))) for cells in sample)


def _article_rows(cells: Cells, splitter: HeadingSplitter, is_scored: bool) -> list[Row]:
    pmid = pmid_cell(cells.get("pmid"))
    labels = [ui or name for name, ui, _ in map(heading_of, splitter.items(_labels_cell(cells))) if ui or name]
    if not labels:
        return [{"pmid": pmid}]
    has_scores = is_scored or text_cell(cells.get("score"))
    scores = _scores(cells.get("score"), len(labels)) if has_scores else [None] * len(labels)
    return [
        {"pmid": pmid, "label": label, "score": score}
        for label, score in dict(zip(labels, scores, strict=True)).items()
    ]


def _rows(source: Source, placed: Iterator[Placed], known_names: frozenset[str]) -> Iterator[Row]:
    top = list(islice(placed, BATCH_ROWS))
    sample = [cells for _, cells in top]
    splitter = HeadingSplitter(map(_labels_cell, sample), known_names, one_per_cell=_has_row_per_label(sample))
    is_scored = any(text_cell(cells.get("score")) for cells in sample)
    for number, cells in chain(top, placed):
        try:
            if text_cell(cells.get("model")) != text_cell(sample[0].get("model")):
                raise BadValue("is from a second model; give each model a file, or pass --column model= to mix them")
            yield from _article_rows(cells, splitter, is_scored)
        except BadValue as error:
            raise source.refusal(f"row {number:,}: {error}") from error


def read_predictions(source: Source, options: ReadOptions) -> Iterator[pa.RecordBatch]:
    """Batches of PREDICTIONS. Where a row has both a name and a UI, the label is the UI."""
    if not source.start().startswith((PARQUET_START, ZIP_START)) and is_submission(source.head()):
        placed = _submission_cells(source)
    else:
        placed = table_cells(source, Columns(_SPELLINGS, (["pmid"], ["descriptor", "ui"]), [], options.columns))
    return batches_of(PREDICTIONS, _rows(source, placed, options.known_names))


def read_pmids(source: Source) -> list[int]:
    """A PMID on each line, below any header."""
    pmids = []
    for number, line in enumerate(source.lines(), 1):
        if found := re.fullmatch(r'(?:pmid:?)?[\s"]*(\d{1,18})(?:\.0)?[\s",;]*', line.lower()):
            pmids.append(int(found[1]))
        elif pmids and line.strip(' \t",;'):
            raise source.refusal(f"line {number:,} is not a PMID; give one on each line, and nothing else")
    if not pmids:
        raise source.refusal("holds no PMIDs; give one on each line, and nothing else")
    return pmids
