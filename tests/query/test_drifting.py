import math
import random

import numpy as np
import pytest
from support import rows, run

import cooc
from cooc.model.measures import Pairs
from cooc.query.profiles import lost_agreement

NOUNS = [f"noun{number}" for number in range(30)]
SWAPS = {"noun0": "noun1", "noun1": "noun2", "noun2": "noun0"}


def sentences(seed, count, swaps=None):
    """Each noun has its own few adjectives and verbs, and a swapped noun takes over another's."""
    choose = random.Random(seed).choice
    lines = []
    for _ in range(count):
        noun = choose(NOUNS)
        habits = random.Random(noun)
        adjective = choose([f"adjective{number}" for number in habits.sample(range(25), 4)])
        verb = choose([f"verb{number}" for number in habits.sample(range(25), 4)])
        lines.append(f"{adjective} {(swaps or {}).get(noun, noun)} {verb}")
    return lines


def counted(lines, **options):
    return cooc.build(lines=lines, boundary="line", **options)


@pytest.fixture(scope="module")
def old():
    return counted([*sentences(1, 4000), "rare thing", "gone thing"])


@pytest.fixture(scope="module")
def new():
    return counted([*sentences(2, 9000, SWAPS), "rare thing"])


def test_swapped_words_come_first_with_their_contexts(old, new):
    found = cooc.drift(old, new, top=100)
    assert {row.word for row in found[:3]} == set(SWAPS)
    assert found[2].score > 0.4
    assert max(row.score for row in found if row.word in set(NOUNS) - set(SWAPS)) < 0.05
    for space, contexts in [(old, found[0].old), (new, found[0].new)]:
        assert contexts == [row.word for row in cooc.collocates(space, found[0].word, top=5)]


def test_nothing_drifts_from_itself(old):
    assert {row.score for row in cooc.drift(old, old)} == {0}


def test_the_score_is_the_share_of_agreement_that_was_lost():
    """With counts so large, dealing gives halves that agree fully, so the score has a formula."""
    margins = np.array([[4e8]]), np.full(4, 4e8), 16e8  # so that 1e8 is expected in every cell
    old, new = np.array([[3e8, 1e8, 0, 0]]), np.array([[1e8, 3e8, 0, 0]])
    [score] = lost_agreement(Pairs(old, *margins), Pairs(new, *margins), 2, np.array([0]))
    cosine = 2 / (2 + (math.sqrt(3) - 1) ** 2)  # of (√3 − 1, 0, −1, −1) and (0, √3 − 1, −1, −1)
    assert score == pytest.approx((1 - cosine) / 1.3, abs=1e-3)


def test_a_rare_word_does_not_drift_by_chance():
    """Its profiles hardly agree, but no more than chance would have it."""
    draw = np.random.default_rng(0).poisson
    margins = np.full((300, 1), 10.0), np.full(100, 10.0), 1000.0
    old, new = (Pairs(draw(0.1, (300, 100)).astype(float), *margins) for _ in range(2))
    assert lost_agreement(old, new, 8, np.arange(300)).mean() < 0.15


def test_named_words_have_the_scores_of_the_whole_list(old, new):
    everything = {row.word: row[1:] for row in cooc.drift(old, new, top=100)}
    found = cooc.drift(old, new, ["noun9", "NOUN1", "noun1"], threads=1, memory="200M")
    assert found == [(1, *everything["noun1"]), (2, *everything["noun9"])]
    assert len(cooc.drift(old, new, NOUNS)) == 30


def test_a_named_word_is_judged_however_rare_unless_a_minimum_is_given(old, new):
    assert [row.word for row in cooc.drift(old, new, "rare")] == ["rare"]
    with pytest.raises(cooc.WordError, match="'rare' has a count of 1"):
        cooc.drift(old, new, "rare", min_count=5)


def test_the_command_reports_a_missing_word_and_names_the_files(old, new):
    cooc.save(old, "1850.npz")
    cooc.save(new, "1950.npz")
    done = run("drift", "1850.npz", "1950.npz", "gone", "noun1", "--format", "table", status=1)
    assert "'gone' is not in the vocabulary of 1950.npz" in done.stderr
    head = done.stdout.splitlines()[1].replace("│", " ").split()
    assert head == ["rank", "word", "score", "1850.npz", "1950.npz"]
    assert rows("drift", "1850.npz", "1950.npz", "--format", "csv")[0][0].endswith("score,old,new")


def test_min_count_chooses_the_words_that_are_judged(old, new):
    common = {word for word in old.words if old.counts[old.id(word)] >= 150}
    assert {row.word for row in cooc.drift(old, new, top=100, min_count=150)} == common
    with pytest.raises(cooc.UsageError, match="min_count="):
        cooc.drift(old, new, min_count=0)


def test_files_that_cannot_be_compared(hello):
    with pytest.raises(cooc.DataError, match="different window="):
        cooc.drift(hello, counted(["you say"], window=2))
    with pytest.raises(cooc.DataError, match="No word occurs"):
        cooc.drift(hello, cooc.build(lines=["nothing shared"]))
