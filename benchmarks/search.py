"""The index and its questions, and the commands that show what a file holds.

Conc needs a Python of its own, with `conc` and spaCy's `en_core_web_sm`. Name that Python in the
environment variable CONC_PYTHON, or its rows are left out.
"""

import json
import os
import shutil
import sys
from argparse import Namespace
from filecmp import cmp
from pathlib import Path

import numpy as np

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
    row,
    verdict,
)

_FILES = 200  # spaCy takes a file whole, so Conc needs many small ones.
_TOKENS_PER_ORDINARY_WORD = 20_000  # It occurs 50 times in a million, as `gentleman` or `poet` do.
_IMPORTS = Command((sys.executable, "-c", "import numpy, click"))


def run(inputs: Namespace) -> None:
    heading("The index")
    prose = ("--preset", "prose")
    indexing, building, rebuilding = race(
        cooc("index", inputs.corpus, "-o", "corpus.npz"),
        cooc("build", inputs.corpus, *prose, "-o", "from-text.npz"),
        cooc("build", "corpus.npz", *prose, "-o", "from-index.npz"),
    )
    same_matrix("from-index.npz", "from-text.npz")
    report("`index`", indexing, "`build --preset prose`", building, 1 / 1.5, 500)
    report("`build` from an index", rebuilding, "from the text", building, 1)
    size, text_size = Path("corpus.npz").stat().st_size, inputs.corpus.stat().st_size
    sizes = f"{size / 1e6:,.0f} MB", "the text", f"{text_size / 1e6:,.0f} MB"
    row("An index's size", *sizes, "", verdict("3 times", size <= 3 * text_size))

    index = api.load_index("corpus.npz")
    distance = np.abs(index.vocabulary.counts - index.token_count / _TOKENS_PER_ORDINARY_WORD)
    word = index.vocabulary[int(distance.argmin())]
    common_word = index.vocabulary[int(index.vocabulary.counts.argmax())]
    _quick_queries("corpus.npz", word, "", 1.5)
    _phrases(inputs.corpus, indexing)
    if conc_python := os.environ.get("CONC_PYTHON"):
        _beside_conc(conc_python, inputs.corpus, word, common_word)
    _ten_times_the_text(inputs.corpus, word)
    _contents(inputs.corpus)


def _quick_queries(index: str, word: str, size: str, slowest: float) -> None:
    commands = {name: cooc(name, index, "--", word) for name in ("kwic", "freq", "collocates")}
    imports, *timings = race(_IMPORTS, *commands.values())
    [found] = api.freq(api.load_index(index), word)
    for name, timing in zip(commands, timings, strict=True):
        work = f"`{name}` of a word with {found.count:,} matches{size}"
        report(work, timing, "importing NumPy and click", imports, 1 / slowest)


def _ten_times_the_text(corpus: Path, word: str) -> None:
    """Nine more copies, in which the word is spelled otherwise, so that it has as many matches."""
    text = corpus.read_text("utf-8")
    others = text.lower().replace(word, f"{word}x").encode()
    with open("ten.txt", "wb") as file:
        file.writelines([text.encode(), *[others] * 9])
    cooc("index", "ten.txt", "-o", "ten.npz")()
    Path("ten.txt").unlink()
    _quick_queries("ten.npz", word, ", in ten times the text", 2)
    Path("ten.npz").unlink()


def _phrases(corpus: Path, indexing: Timing) -> None:
    min_count = 16
    ours, theirs = race(
        cooc("phrases", "corpus.npz", "--min-count", min_count, stdout="ours.tsv"),
        peer("phrases", corpora.tokenized(corpus, "words"), min_count, stdout="theirs.tsv"),
    )
    # gensim keeps weaker pairs too, and the fragments of longer phrases.
    our_pairs = {phrase for phrase in _first_column("ours.tsv") if phrase.count(" ") == 1}
    require(len(our_pairs - set(_first_column("theirs.tsv"))) <= len(our_pairs) / 20, "phrases")
    report("`index` and `phrases`", indexing + ours, "gensim `Phrases`", theirs, 10)


def _first_column(file: str) -> list[str]:
    return [line.split("\t")[0] for line in Path(file).read_text("utf-8").splitlines()]


def _beside_conc(python: str, corpus: Path, word: str, common_word: str) -> None:
    folder, script = (
        corpora.split(corpus, _FILES)[0].parent,
        ROOT / "benchmarks/peers/concordancer.py",
    )
    ours = cooc("index", folder, "-o", "files.npz")()
    report(
        "`index` of a folder", ours, "Conc", Command((python, script, "index", folder, "conc"))()
    )
    Command((python, script, "ask", "conc", word, common_word), stdout="conc.json")()
    theirs = json.loads(Path("conc.json").read_text("utf-8").splitlines()[-1])
    shutil.rmtree("conc")

    # spaCy cuts words a little differently, so the answers can only be close.
    index = api.load_index("files.npz")
    require(abs(api.kwic(index, word).total / theirs["kwic"][1] - 1) < 0.1, "the matches")
    collocates = [found.word for found in api.collocates(index, common_word, top=20)]
    require(len(set(collocates) & set(theirs["collocates"][1])) >= 10, "the collocates")
    trigrams = [found.term for found in api.freq(index, ngram=3)]
    require(len(set(trigrams) & set(theirs["trigrams"][1])) >= 10, "the commonest trigrams")
    for name, work, question, target in [
        ("kwic", "A concordance", lambda: list(api.kwic(index, word, sort="right", top=20)), None),
        (
            "collocates",
            f"Collocates of `{common_word}`",
            lambda: api.collocates(index, common_word),
            20,
        ),
        ("trigrams", "The commonest trigrams", lambda: api.freq(index, ngram=3), 5),
    ]:
        [ours] = race(call(question))
        report(f"{work}, in Python", ours, "Conc", Timing(theirs[name][0]), target)


def _contents(corpus: Path) -> None:
    counts = api.build(corpus, tokenizer="words", window=2, output="window-2.npz")
    words = counts.vocabulary.words_at(counts.vocabulary.commonest(10))
    for name, *chosen in [("show", *words), ("vocab",), ("info",)]:
        ours, theirs = race(
            cooc(name, "window-2.npz", "--", *chosen, stdout="ours.tsv"),
            peer("contents", name, "window-2.npz", *chosen, stdout="theirs.tsv"),
        )
        if name == "info":  # The script lists the settings in Python's notation.
            sizes = Path("theirs.tsv").read_text("utf-8").splitlines()[:3]
            require(set(sizes) <= set(Path("ours.tsv").read_text("utf-8").splitlines()), "info")
        else:
            require(cmp("ours.tsv", "theirs.tsv", shallow=False), f"the rows of {name}")
        report(f"`{name}` of counts", ours, "NumPy script", theirs)
