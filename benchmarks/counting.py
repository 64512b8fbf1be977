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
    heading("Counting")
    corpus, korean = inputs.corpus, inputs.korean or corpora.like_korean()
    ours, theirs = _beside_scipy(corpus, MAIN)
    report("Main job", ours, "SciPy recipe", theirs, 7, megabytes=390)
    if shutil.which("vocab_count") and shutil.which("cooccur"):
        report("Main job", ours, "GloVe", _glove(corpus), 15)
    options = {"window": 5, "min_count": 5, "boundary": "line"}
    ours, theirs = race(
        call(lambda: api.build(corpus, close_gaps=True, **options)),
        call(lambda: count(str(corpus), **options)),
    )
    report("Main job in Python, not saved", ours, "SciPy recipe", theirs)

    for work, source, changes in [
        ("Default settings", corpus, None),
        ("Window 15", corpus, ["--window", 15]),
        ("Harmonic weights", corpus, ["--weights", "harmonic"]),
        ("`words` tokenizer", corpus, ["--tokenizer", "words"]),
        ("Korean, every word kept", korean, ["--min-count", 1]),
        ("One long line", corpora.one_line(corpus), []),
        ("10,000 files", corpora.split(corpus, 10_000)[0].parent, []),
        ("Standard input", "-", []),
    ]:
        ours, theirs = _beside_scipy(source, [] if changes is None else MAIN + changes, corpus)
        report(work, ours, "SciPy recipe", theirs, 5)

    prose = "build", corpus, "--preset", "prose", "-o", "ours.npz"
    ours, theirs = race(cooc(*prose), cooc(*prose, "--no-word-order"))
    report("`--preset prose`", ours, "the same without word order", theirs)
    if inputs.reviews:
        _whole_units("`--window whole` on reviews", inputs.reviews, "--text", "review")
    _whole_units("`--window whole` on Korean lines", korean, "--boundary", "line")

    two, one = race(
        *(
            cooc("build", corpus, *MAIN, "--close-gaps", "--threads", n, "-o", "ours.npz")
            for n in (2, 1)
        )
    )
    report("Two threads", two, "one thread", one, 1.6)
    ours, theirs = race(cooc("--help"), Command((sys.executable, "-c", "import click")))
    report("`--help`", ours, "`import click`", theirs, 1 / 2)
    sentence = cooc("build", ROOT / "sample_corpora/hello.txt", "-o", "ours.npz")
    ours, theirs = race(sentence, Command((sys.executable, "-c", "import numba, scipy.sparse")))
    report("One sentence", ours, "`import numba, scipy.sparse`", theirs, 1 / 1.5)


def _beside_scipy(source: object, options: list[object], stdin: Path | None = None) -> list[Timing]:
    streams = {"stdin": stdin} if source == "-" else {}
    timings = race(
        cooc("build", source, *options, "--close-gaps", "-o", "ours.npz", **streams),
        peer("count", source, *options, "-o", "theirs.npz", **streams),
    )
    same_matrix("ours.npz", "theirs.npz")
    return timings


def _whole_units(work: str, corpus: Path, *options: object) -> None:
    ours, theirs = race(
        cooc("build", corpus, "--window", "whole", *options, "-o", "ours.npz"),
        peer("units", corpus, "-o", "theirs.npz"),
    )
    space, their_words = api.load("ours.npz"), Path("theirs.words").read_text("utf-8").split("\n")
    require(sorted(space.words) == their_words, "scikit-learn's words")
    their_ids = np.argsort(space.vocabulary.find(their_words))
    expected = load_npz("theirs.npz")[their_ids][:, their_ids]
    require((expected.diagonal() == space.unit_counts).all(), "the units of each word")
    expected.setdiag(0)
    require((space.matrix != expected).nnz == 0, "scikit-learn's cells")
    report(work, ours, "scikit-learn", theirs, 5)


def _glove(corpus: Path) -> Timing:
    tokens = corpora.tokenized(corpus, "period")
    vocabulary = Command(("vocab_count", "-min-count", 5), tokens, "glove.vocab")
    flags = "-vocab-file", "glove.vocab", "-window-size", 5, "-distance-weighting", 0
    [timing] = race(lambda: vocabulary() + Command(("cooccur", *flags), tokens, "glove.bin")())
    counts, facts = np.fromfile("glove.bin", "<i4,<i4,<f8")["f2"], api.load("ours.npz").info()
    require(
        (len(counts), counts.sum()) == (facts["cells"], facts["total"]), "GloVe's cells or total"
    )
    return timing
