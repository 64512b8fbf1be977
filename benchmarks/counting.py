"""`build` beside the SciPy recipe, GloVe and scikit-learn."""

import shutil
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
from scipy.sparse import load_npz

import cooc as api
from benchmarks import corpora
from benchmarks.agreement import same_matrix
from benchmarks.measuring import (
    ROOT,
    Command,
    Timing,
    call,
    cooc,
    heading,
    peer,
    race,
    report,
    require,
)
from benchmarks.peers.count import count

MAIN = ["--window", 5, "--min-count", 5, "--boundary", "line"]


def run(inputs: Namespace) -> None:
    """The peers take ten seconds or more, so each runs once."""
    heading("Counting")
    corpus, korean = inputs.corpus, inputs.korean or corpora.like_korean()
    main_job, theirs = _beside_scipy(corpus, *MAIN)
    report("Main job", main_job, "SciPy recipe", theirs, 7, megabytes=390)
    if shutil.which("vocab_count") and shutil.which("cooccur"):
        report("Main job", main_job, "GloVe", _glove(corpus), 15)
    _other_shapes(corpus, main_job)
    options = {"window": 5, "min_count": 5, "boundary": "line"}
    [ours] = race(call(lambda: api.build(corpus, close_gaps=True, **options)))
    theirs = call(lambda: count(str(corpus), **options))()
    report("Main job in Python, not saved", ours, "SciPy recipe", theirs)

    # The peer has no dictionary for Chinese or Japanese words, so it could not agree on them.
    Path("ascii.txt").write_bytes(corpus.read_bytes().decode("ascii", "ignore").encode())
    for work, text, options in [
        ("Default settings", corpus, []),
        ("Window 15", corpus, [*MAIN, "--window", 15]),
        ("Korean, every word kept", korean, [*MAIN, "--min-count", 1]),
        ("One long line", corpora.one_line(corpus), MAIN),
        ("Harmonic weights", corpus, [*MAIN, "--weights", "harmonic"]),
        ("`words` tokenizer, ASCII only", "ascii.txt", [*MAIN, "--tokenizer", "words"]),
    ]:
        ours, theirs = _beside_scipy(text, *options)
        report(work, ours, "SciPy recipe", theirs, 5)

    prose = "build", corpus, "--preset", "prose", "-o", "ours.npz"
    ours, theirs = median_run(cooc(*prose)), median_run(cooc(*prose, "--no-word-order"))
    report("`--preset prose`", ours, "the same without word order", theirs)
    if inputs.reviews:
        _whole_units("`--window whole` on reviews", inputs.reviews, "--text", "review")
    # Half of it, since checking the cells of the whole would take a minute.
    _whole_units("`--window whole` on paragraphs", corpora.split(korean, 2)[0], "--boundary=line")

    ours, theirs = race(cooc("--help"), Command((sys.executable, "-c", "import click")))
    report("`--help`", ours, "`import click`", theirs, 1 / 2)
    sentence = cooc("build", ROOT / "sample_corpora/hello.txt", "-o", "ours.npz")
    ours, theirs = race(sentence, Command((sys.executable, "-c", "import numba, scipy.sparse")))
    report("One sentence", ours, "`import numba, scipy.sparse`", theirs, 1 / 1.5)


def median_run(command: Command) -> Timing:
    """Of three runs."""
    return sorted((command() for _ in range(3)), key=lambda timing: timing.seconds)[1]


def _beside_scipy(corpus: object, *options: object) -> tuple[Timing, Timing]:
    ours = median_run(cooc("build", corpus, *options, "--close-gaps", "-o", "ours.npz"))
    theirs = peer("count", corpus, *options, "-o", "theirs.npz")()
    same_matrix("ours.npz", "theirs.npz")
    return ours, theirs


def _other_shapes(corpus: Path, main_job: Timing) -> None:
    """The same text, given in other ways. The main job's matrix is in `ours.npz`."""
    options = *MAIN, "--close-gaps", "-o", "other.npz"
    for work, command in [
        ("10,000 files", cooc("build", corpora.split(corpus, 10_000)[0].parent, *options)),
        ("Standard input", cooc("build", "-", *options, stdin=corpus)),
    ]:
        timing = median_run(command)
        same_matrix("other.npz", "ours.npz")
        report(work, timing, "the main job", main_job)
    two, one = race(*(cooc("build", corpus, *options, "--threads", n) for n in (2, 1)))
    report("Two threads", two, "one thread", one, 1.6)


def _whole_units(work: str, corpus: Path, *options: object) -> None:
    ours = median_run(cooc("build", corpus, "--window", "whole", *options, "-o", "ours.npz"))
    theirs = peer("units", corpus, "-o", "theirs.npz")()
    space, their_words = api.load("ours.npz"), Path("theirs.words").read_text("utf-8").split("\n")
    require(sorted(space.words) == their_words, "scikit-learn's words")
    their_ids = np.argsort(np.array(space.vocabulary.find(their_words)))
    expected = load_npz("theirs.npz")[their_ids][:, their_ids]
    require((expected.diagonal() == space.unit_counts).all(), "the units of each word")
    expected.setdiag(0)
    require((space.matrix != expected).nnz == 0, "scikit-learn's cells")
    report(work, ours, "scikit-learn", theirs, 5)


def _glove(corpus: Path) -> Timing:
    tokens = corpora.tokenized(corpus, "period")
    vocabulary = Command(("vocab_count", "-min-count", 5), tokens, "glove.vocab")
    flags = "-vocab-file", "glove.vocab", "-window-size", 5, "-distance-weighting", 0
    timing = vocabulary() + Command(("cooccur", *flags), tokens, "glove.bin")()
    counts, facts = np.fromfile("glove.bin", "<i4,<i4,<f8")["f2"], api.load("ours.npz").info()
    require(
        (len(counts), counts.sum()) == (facts["cells"], facts["total"]), "GloVe's cells or total"
    )
    return timing
