import pytest

from meshdb.errors import InputError
from meshdb.readers.format import ReadOptions
from meshdb.readers.predictions import read_predictions
from meshdb.readers.source import Source


def predictions(path, **columns):
    batches = read_predictions(Source(path), ReadOptions(columns))
    return [tuple(row.values()) for batch in batches for row in batch.to_pylist()]


@pytest.mark.parametrize(
    "text",
    [
        'pmid,descriptor,score\n1,"DNA, Bacterial",0.5\n1,D000818,1\n2,,\n',
        "Run 3\nPMID;Label;Probability\n1;DNA, Bacterial;0,5\n1;D000818;100%\n2;NA;NA\n",
        "pmid\tdescriptor\tui\tscore\n1\tDNA, Bacterial\t\t5e-1\n1\tAnimals\tD000818\t1\n2\t\t\t\n",
        'pmid,labels,scores\n1,"DNA, Bacterial|D000818",0.5|1\n2,,\n',
        "pmid\tlabels\tscores\n1\t['DNA, Bacterial' 'D000818']\t[0.5 1. ]\n2\t[]\t[]\n",
        '{"pmid":1,"labels":["DNA, Bacterial","D000818"],"scores":[0.5,1]}\n{"pmid":"2","labels":[]}\n',
    ],
)
def test_with_scores(saved, text):
    assert predictions(saved(text)) == [(1, "DNA, Bacterial", 0.5), (1, "D000818", 1.0), (2, None, None)]


@pytest.mark.parametrize(
    "text",
    [
        '{"documents":[{"pmid":1,"labels":["D000818","D006801"]},{"pmid":"2","labels":[]}]}',
        '{\n "system": "me",\n "documents": [{"labels":["D000818","D006801"],"pmid":1},\n{"pmid":2,"labels":null}]}',
        "pmid,ui\n1,D000818\n1,D006801\n2,\n",
    ],
)
def test_without_scores(saved, text):
    assert predictions(saved(text)) == [(1, "D000818", None), (1, "D006801", None), (2, None, None)]


def test_a_comma_is_part_of_a_name_in_a_row_per_label(saved):
    assert predictions(saved("pmid\tguess\n1\tDNA, Bacterial\n1\tHumans\n"), descriptor="guess") == [
        (1, "DNA, Bacterial", None),
        (1, "Humans", None),
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        ("<html><body>404</body></html>", "no pmid column"),
        ("pmid,guess\n1,A\n", "--column descriptor=NAME"),
        ("pmid,label,score\n1,A,high\n", "row 2: 'high' is not a score"),
        ("pmid,labels,score\n1,A;B,0.5\n", "2 labels but 1 scores"),
        ('pmid,labels\n1,"A, B"\n', "joined by commas"),
        ("pmid,label,score\n1,A,0.5\n1,B,NaN\n", "row 3: has 1 labels but 0 scores"),
        ("model,pmid,label\nx,1,A\ny,1,A\n", "second model"),
        ('{"documents":[{"pmid":1,"labels":["D0', "not a whole BioASQ submission"),
    ],
)
def test_refusals(saved, text, problem):
    with pytest.raises(InputError, match=problem):
        predictions(saved(text))
