"""`build --preset prose` and `svd` beside skip-gram and SciPy's `svds`, and the thesaurus."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse.linalg import svds

import cooc as api
from benchmarks import corpora
from benchmarks.agreement import same_neighbours
from benchmarks.measuring import (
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
from cooc.base.choices import SVD_DIMS, SVD_EXPONENT, SVD_SMOOTHING
from cooc.model.rows import Vectors
from cooc.runtime.resources import usable_cores

_SAMPLE_STEP = 20  # Slow peers answer one word in so many, and their time is scaled up.
_ANALOGY_WORDS = 30_000
_ROOMY = "64G"  # `svd` takes what it needs, and refuses a large vocabulary at the default.


def run(inputs: Namespace) -> None:
    heading("Vectors")
    build = cooc("build", inputs.corpus, "--preset", "prose", "-o", "prose.npz")
    reduce = cooc("svd", "prose.npz", "--memory", _ROOMY, "-o", "vectors.npz")
    tokens = corpora.tokenized(inputs.corpus, "words")
    train = peer("word2vec", "train", tokens, "skipgram.kv", usable_cores(), times_itself=True)
    ours, theirs = race(lambda: build() + reduce(), train)
    training = replace(theirs, seconds=theirs.inner_seconds)
    report("`build` and `svd`", ours, "skip-gram's training", training, 15, 1500)

    space = api.load("vectors.npz")
    cooc("ppmi", "prose.npz", "--smoothing", SVD_SMOOTHING, "-o", "ppmi.npz")()
    agreement = _beside_svds(space)
    _queries(space)
    _other_commands(space)

    heading("Quality", "Measure", "cooc", "Skip-gram", "Target")
    row(
        "Top-10 neighbours shared with `svds`",
        f"{agreement:.1%}",
        "",
        verdict("90%", agreement >= 0.9),
    )
    _quality(space, inputs.ratings)


def _with_vectors(space: api.Space, vectors: Any) -> api.Space:
    rows = Vectors(np.ascontiguousarray(vectors, np.float32))
    return replace(space, rows=rows, norms=rows.norms())


def _beside_svds(space: api.Space) -> float:
    weights, triplets = api.load("ppmi.npz"), []
    ours, theirs = race(
        call(lambda: api.svd(weights, memory=_ROOMY)),
        call(lambda: triplets.append(svds(weights.matrix, SVD_DIMS, random_state=0))),
    )
    report("`svd` in Python", ours, "SciPy's `svds`", theirs)
    left, values, right = triplets[0]
    reference = _with_vectors(space, (left + right.T) * values**SVD_EXPONENT)
    queries = space.vocabulary.spell(np.flatnonzero(space.norms)[::_SAMPLE_STEP])
    one, other = (
        {(row.query, row.word) for row in api.similar(each, queries, top=10)}
        for each in (space, reference)
    )
    return len(one & other) / len(other)


def _queries(space: api.Space) -> None:
    for_gensim = KeyedVectors(space.vectors.shape[1])
    for_gensim.add_vectors(space.words, space.vectors)
    for_gensim.save("vectors.kv")
    words = space.vocabulary.spell(np.flatnonzero(space.norms))

    def beside_gensim(query: str, queries: list[str]) -> list[Timing]:
        Path("queries.txt").write_text("\n".join(queries) + "\n", "utf-8")
        timings = race(
            cooc(
                "similar", "vectors.npz", query, "--top", 10, stdin="queries.txt", stdout="ours.tsv"
            ),
            peer(
                "word2vec",
                "similar",
                "vectors.kv",
                stdin="queries.txt",
                stdout="theirs.tsv",
                times_itself=True,
            ),
        )
        same_neighbours("ours.tsv", "theirs.tsv")
        return timings

    ours, theirs = beside_gensim("-", [words[len(words) // 100]])
    report("One query on vectors", ours, "gensim", theirs, 4)
    ours, theirs = beside_gensim("--all", words[::_SAMPLE_STEP])
    report(
        "`similar --all` on vectors", ours, "gensim loop, scaled", theirs.extended(_SAMPLE_STEP), 10
    )
    ours, theirs = race(
        cooc("similar", "ppmi.npz", "--all", "--top", 10, stdout="ours.tsv"),
        peer(
            "topn", "ppmi.npz", usable_cores(), _SAMPLE_STEP, stdout="theirs.tsv", times_itself=True
        ),
    )
    same_neighbours("ours.tsv", "theirs.tsv")
    report(
        "`similar --all` on PPMI", ours, "sparse_dot_topn, scaled", theirs.extended(_SAMPLE_STEP), 2
    )


def _other_commands(space: api.Space) -> None:
    words = space.vocabulary.spell(space.vocabulary.commonest(200)[-3:])
    for name, question in [("cosine", words[:2]), ("analogy", words)]:
        ours, theirs = race(
            cooc(name, "vectors.npz", *question, stdout="ours.tsv"),
            peer("word2vec", name, "vectors.kv", *question, stdout="theirs.tsv"),
        )
        scores = (
            np.loadtxt(f"{side}.tsv", usecols=2, encoding="utf-8") for side in ("ours", "theirs")
        )
        require(np.allclose(*scores, atol=1e-5), f"the scores of {name}")
        report(f"`{name}`", ours, "gensim", theirs)
    ours, theirs = race(
        cooc("export", "vectors.npz", "--to", "word2vec", "-o", "ours.vec"),
        peer("word2vec", "export", "vectors.kv", "theirs.vec"),
    )
    exports = (
        KeyedVectors.load_word2vec_format(f"{side}.vec")[words] for side in ("ours", "theirs")
    )
    require(np.array_equal(*exports), "the exported vectors")
    report("`export --to word2vec`", ours, "gensim", theirs)


def _quality(space: api.Space, files: list[Path]) -> None:
    """Both sets of vectors have the same words, and are scored by the same code."""
    skipgram = _with_vectors(space, KeyedVectors.load("skipgram.kv")[space.words])
    correlations = []
    for file in files:
        ours, theirs = (
            api.evaluate(each, file, max_vocab=_ANALOGY_WORDS) for each in (space, skipgram)
        )
        if ours.score is None or theirs.score is None:
            continue
        is_analogy = ours.metric == "accuracy"
        target = verdict("no lower", ours.score >= theirs.score) if is_analogy else ""
        name = f"{file.name}, {ours.metric} on {ours.used:,} of {ours.total:,}"
        row(name, f"{ours.score:.3f}", f"{theirs.score:.3f}", target)
        if not is_analogy:
            correlations.append((ours.score, theirs.score))
    if correlations:
        ours, theirs = np.mean(correlations, axis=0)
        row("Mean ρ", f"{ours:.3f}", f"{theirs:.3f}", verdict("0.04 above", ours >= theirs + 0.04))
