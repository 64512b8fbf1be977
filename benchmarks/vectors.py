"""Making, importing and scoring vectors, and their quality beside skip-gram's and fastText's.

The peers take from minutes to an hour to train. To score vectors that they have already made from
the same corpus, name the files in COOC_SKIPGRAM and COOC_FASTTEXT: gensim's `.kv`, or word2vec
text. Otherwise gensim trains skip-gram, and the `fasttext` program, if it is installed, fastText.
"""

import os
import random
import shutil
import string
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse.linalg import svds

import cooc as api
from benchmarks import corpora
from benchmarks.measuring import (
    Command,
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
from cooc.model.rows import Vectors
from cooc.query.benchmark_files import read_benchmark
from cooc.runtime.budget import DEFAULT_LIMIT
from cooc.runtime.resources import usable_cores

_ANALOGY_WORDS = 30_000
_SVDS_WORDS = 3000  # SciPy takes minutes for a whole vocabulary.
_RARE = 20  # occurrences
_SAME_START = 5  # letters


def run(inputs: Namespace) -> None:
    heading("Vectors")
    skipgram = _from_text(inputs.corpus)
    space = api.load("vectors.npz")
    _beside_svds(inputs.corpus)
    _a_million_words()
    _import(space)
    _evaluate()
    if inputs.ratings:
        trained = {"Skip-gram": skipgram, "fastText": _fasttext(inputs.corpus)}
        peers = {name: _with_our_words(file, space) for name, file in trained.items() if file}
        _quality(space, peers, inputs.ratings)


def _from_text(corpus: Path) -> str:
    """Returns the file of skip-gram's vectors."""
    build = cooc("build", corpus, "--preset", "prose", "-o", "prose.npz")
    reduce = cooc("svd", "prose.npz", "-o", "vectors.npz")
    if trained := os.environ.get("COOC_SKIPGRAM"):
        [ours] = race(lambda: build() + reduce())
        row("`build` and `svd`", ours, "skip-gram's training", "not run", "", "")
        return trained
    tokens = corpora.tokenized(corpus, "words")
    train = peer("word2vec", "train", tokens, "skipgram.kv", usable_cores(), times_itself=True)
    ours, theirs = race(lambda: build() + reduce(), train)
    training = replace(theirs, seconds=theirs.inner_seconds)
    report("`build` and `svd`", ours, "skip-gram's training", training, 25, 1000)
    return "skipgram.kv"


def _fasttext(corpus: Path) -> str | None:
    if (trained := os.environ.get("COOC_FASTTEXT")) or not shutil.which("fasttext"):
        return trained
    files = "-input", corpora.tokenized(corpus, "words"), "-output", "fasttext"
    settings = "-dim", 300, "-minCount", 5, "-thread", usable_cores(), "-verbose", 0
    Command(("fasttext", "skipgram", *files, *settings))()
    return "fasttext.vec"


def _beside_svds(corpus: Path) -> None:
    weights = api.ppmi(api.build(corpus, preset="prose", max_vocab=_SVDS_WORDS))
    dims, values = min(300, len(weights) - 1), {}

    def with_cooc() -> None:
        values["ours"] = np.linalg.norm(api.svd(weights, dims=dims, exponent=1).vectors, axis=0)

    def with_scipy() -> None:
        values["theirs"] = np.sort(svds(weights.matrix, dims, random_state=0)[1])[::-1]

    ours, theirs = race(call(with_cooc), call(with_scipy))
    require(np.allclose(values["ours"], values["theirs"], rtol=0.01), "the singular values")
    report(f"`svd` of the PPMI of {len(weights):,} words", ours, "SciPy's `svds`", theirs, 2)


def _a_million_words() -> None:
    text = corpora.zipf("many.txt", 5_000_000, 5_000_000, string.ascii_lowercase, 1.0)
    cooc("build", text, "--preset", "prose", "--min-count", 1, "-o", "many.npz")()
    ours = cooc("svd", "many.npz", "-o", "many.svd.npz")()
    words = len(api.load("many.svd.npz"))
    require(words >= 10**6, "the size of the large vocabulary")
    fits = verdict("the default `--memory`", (ours.megabytes or 0) * 1e6 <= DEFAULT_LIMIT)
    row(f"`svd` of {words:,} generated words", ours, "", "", "", fits)
    for name in ("many.txt", "many.npz", "many.svd.npz"):
        Path(name).unlink()


def _import(space: api.Space) -> None:
    for layout, name in [("word2vec", "export.vec"), ("word2vec-binary", "export.bin")]:
        api.export(space, layout, name, force=True)
        ours, theirs = race(
            cooc("import", name, "-o", "imported.npz"),
            peer("word2vec", "convert", name, "imported.kv"),
        )
        one, other = api.load("imported.npz"), KeyedVectors.load("imported.kv")
        require(list(one.words) == other.index_to_key, "the imported words")
        require(np.array_equal(one.vectors, other.vectors), "the imported vectors")
        report(f"`import` of {layout}", ours, "gensim", theirs, 2)


def _evaluate() -> None:
    """On items made up from the vectors themselves, so that neither score is near zero."""
    space, dice = api.load("imported.npz"), random.Random(0)
    words = [word for word in space.words[:_ANALOGY_WORDS] if word.isascii() and word.isalpha()]
    pairs = [dice.sample(words, 2) for _ in range(3000)]
    rated = [f"{a}\t{b}\t{space[a] @ space[b] + dice.random() / 5:.3f}" for a, b in pairs]
    # With b near a, the answer to b − a + c is often c's nearest word.
    nearest = [(found.query, found.word) for found in api.similar(space, words[:1000], top=1)]
    questions = [" ".join(sum(dice.sample(nearest, 2), ())) for _ in range(3000)]
    for job, lines, limit in [("pairs", rated, []), ("analogies", questions, [_ANALOGY_WORDS])]:
        Path("items.txt").write_text("\n".join([": made up"] * bool(limit) + lines), "utf-8")
        options = ["--max-vocab", *limit] if limit else []
        ours, theirs = race(
            cooc("evaluate", "imported.npz", "items.txt", *options, stdout="ours.tsv"),
            peer("word2vec", job, "imported.kv", "items.txt", *limit, stdout="theirs.tsv"),
        )
        scores = np.loadtxt("ours.tsv", usecols=2), np.loadtxt("theirs.tsv")
        require(np.allclose(*scores, atol=0.002), f"the scores for {job}")
        report(f"`evaluate` on {len(lines):,} {job}", ours, "gensim", theirs, 2)


def _with_our_words(file: str, space: api.Space) -> api.Space:
    """A peer's vectors with our words and counts, so that the same rules choose their answers."""
    theirs = KeyedVectors.load(file) if file.endswith(".kv") else api.import_vectors(file)
    if isinstance(theirs, api.Space):
        words, vectors = list(theirs.words), theirs.vectors
    else:
        words, vectors = theirs.index_to_key, theirs.vectors
    rows = Vectors(np.zeros((len(space), vectors.shape[1]), np.float32))
    for word_id, vector in zip(space.vocabulary.find(words), vectors, strict=True):
        if word_id is not None:
            rows.data[word_id] = vector
    return replace(space, rows=rows, norms=rows.norms())


def _quality(space: api.Space, peers: dict[str, api.Space], files: list[Path]) -> None:
    heading("Quality", "Measure", "cooc", *peers, "Target")
    spaces = [space, *peers.values()]
    for file in files:
        scores = [api.evaluate(each, file, max_vocab=_ANALOGY_WORDS) for each in spaces]
        values = [found.score for found in scores if found.score is not None]
        if len(values) < len(spaces):  # a benchmark in another language
            continue
        name = f"{file.name}, {scores[0].metric} on {scores[0].used:,} of {scores[0].total:,}"
        is_ahead = values[0] > max(values[1:])
        row(name, *(f"{value:.3f}" for value in values), verdict("ahead", is_ahead))
        if scores[0].metric == "precision@10":
            queries = [word for word, *_ in read_benchmark(file, "utf-8", None).items]
            _faults_of_lists(spaces, queries)


def _faults_of_lists(spaces: list[api.Space], queries: list[str]) -> None:
    rare, alike = [], []
    for space in spaces:
        found = api.similar(space, queries, top=10, on_error=lambda _: None)
        ids = space.vocabulary.find([neighbour.word for neighbour in found])
        rare.append(np.mean(space.counts[np.array(ids)] < _RARE))
        alike.append(np.mean([one.query[:_SAME_START] == one.word[:_SAME_START] for one in found]))
    for name, shares, most in [
        (f"Those neighbours seen under {_RARE} times", rare, 0.05),
        (f"Those that share the query's first {_SAME_START} letters", alike, 0.15),
    ]:
        target = verdict(f"at most {most:.0%}", shares[0] <= most)
        row(name, *(f"{share:.1%}" for share in shares), target)
