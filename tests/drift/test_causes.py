import pytest

from meshdb.drift.causes import TextEvidence, ThesaurusChange, likely_cause


def halved(mentions_to, mentions_from=1000, mention_rate=0.8, growths=(1,)):
    """A heading that lost 500 articles."""
    return TextEvidence(-500, mention_rate, mentions_from, mentions_to, mentions_from + mentions_to, growths)


SUCCESSOR = ThesaurusChange(2016, "successor", "Name", "added", gained=400, alerted=True)
ANNOTATED = ThesaurusChange(2016, "itself", "Name", "annotation", gained=-500, alerted=True)


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        (halved(1010), [], "indexing"),
        (halved(590), [], "literature"),
        (halved(1180, growths=(2,)), [], "literature"),
        (halved(1010), [SUCCESSOR], "vocabulary"),
        (halved(1010), [ANNOTATED], "vocabulary"),
        (halved(1010), [ThesaurusChange(2016, "parent", "Name", "annotation", -900, alerted=True)], "vocabulary"),
        (halved(3, 4, mention_rate=0.004), [SUCCESSOR], "vocabulary"),
        (
            TextEvidence(300, 0.8, 100, 400, 500, [1]),
            [ThesaurusChange(2016, "itself", "Name", "added", 300, True)],
            "vocabulary",
        ),
        (halved(3, 4, mention_rate=0.004), [ANNOTATED], "vocabulary"),
        # Coincidences in the thesaurus
        (halved(590), [ANNOTATED], "literature"),
        (halved(1010), [ThesaurusChange(2016, "child", "Name", "added", 12, alerted=False)], "indexing"),
        (halved(1010), [ThesaurusChange(2016, "parent", "Name", "annotation", 0, alerted=False)], "indexing"),
        # Texts that seldom name it, and texts that lost their abstracts
        (halved(3, 4, mention_rate=0.004), [], "undecided"),
        (halved(3, 4, mention_rate=0.004), [ThesaurusChange(2016, "itself", "Name", "moved", -500, True)], "undecided"),
        (halved(800), [], "undecided"),
        (halved(590, growths=(1, 0.6)), [], "undecided"),
    ],
)
def test_cause(text, changes, cause):
    assert likely_cause(False, text.gained, text, changes)[0] == cause


def test_an_echo_is_an_echo():
    assert likely_cause(True, -500, halved(1010), [ANNOTATED])[0] == "echo"
