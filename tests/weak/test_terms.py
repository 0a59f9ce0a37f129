import numpy as np
import pytest

from meshdb.weak.clues import ClueFinder
from meshdb.weak.inputs import Article, Target
from meshdb.weak.terms import TermIndex, rarities


def target(*terms, **more):
    return Target(terms, np.empty(0), **more)


def article(*sentences):
    return Article(sentences, False, np.empty((len(sentences), 0)))


@pytest.mark.parametrize(
    ("term", "sentence", "found"),
    [
        ("Receptors, Chimeric Antigen", "A chimeric antigen receptor was made.", True),
        ("CTLA-4", "Blocking CTLA4 helps.", True),
        ("Sjogren's Syndrome", "In Sjögren syndrome.", True),
        ("Interferon-gamma", "Interferon-\N{GREEK SMALL LETTER GAMMA} rose.", True),
        ("Ataxin-1", "Ataxin-10 is expanded.", False),
        ("Vitamin A", "Vitamin D is low.", False),
        ("ITS Studies", "In this study, its potential was tested.", False),
        ("ITS Studies", "An ITS study.", True),
        ("Pain", "In Spain.", False),
        ("The", "The end.", False),
    ],
)
def test_terms_match_whole_words_in_any_form(term, sentence, found):
    assert TermIndex([target("Other"), target(term)]).mentioned(sentence) == ({1} if found else set())


def test_an_abbreviation_counts_where_it_is_defined_or_commonly_so():
    defining, using = article("Radiofrequency ablation (RFA) is safe.", "RFA works."), article("We tried RFA.")
    ablation = target("Radiofrequency Ablation")
    once, twice = ClueFinder(ablation, [defining, using]), ClueFinder(ablation, [defining, defining, using])
    assert once.clues(defining).mentions.tolist() == [1, 1]
    assert [finder.clues(using).mentions.tolist() for finder in (once, twice)] == [[0], [1]]


def test_rare_words_cover_more_of_a_term():
    rarity = rarities([["Huntingtin Protein"], *([f"Protein {n}"] for n in range(3000))])
    finder = ClueFinder(target("Huntingtin Protein", hosts=["Nuclear Proteins"], rarity=rarity), [])
    clues = finder.clues(article("Mutant huntingtin aggregates.", "A nuclear protein."))
    assert clues.coverage[0] > 0.9 > 0.1 > clues.coverage[1]
    assert (clues.in_sentence, clues.in_article, clues.host_alone) == (False, True, True)
