"""`embed`: a vector for a whole text, from the vectors of its words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.sparse import csc_array

from cooc.base.arguments import public
from cooc.base.arrays import F32, F64, divide_or_zero
from cooc.model.rows import Vectors, even_slices
from cooc.model.settings import TokenSettings
from cooc.model.space import Space
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Progress, Resources
from cooc.tokenizers.queries import tokenize
from cooc.vectors.algebra import unit_rows

# A word with this share of the corpus counts half as much as a rare one, and `the` a fiftieth.
_HALF_WEIGHT_SHARE = 1e-3
_BYTES_PER_WORD = 32  # its weight and its scale, and the arrays that they are worked out in
_BYTES_PER_CHARACTER = 64  # At worst every other character is a token: a string and its numbers.


@public
def embed(
    space: Space,
    texts: str | Iterable[str],
    *,
    weighted: bool = True,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> F32:
    """A unit vector for each text: the mean of its words' unit vectors, scaled to length 1.

    Texts are cut into words as the corpus was. Words with no vector are passed over, and a text
    with none but those gets a row of zeros. The dot product of two rows is their cosine.

    Args:
        space: Vectors, from `svd` or `import_vectors`.
        texts: Many strings, which give a row each, or one, which gives a single vector.
        weighted: Let common words such as "the" count for little. Imported vectors do not say
            which words those are.
        memory: The most to use beside the result: bytes, or a size such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    space.origin.require("embed", space.name, "svd")
    rows = space.rows
    assert isinstance(rows, Vectors)
    resources = Resources.of(1, memory, progress).reserve(
        space.fixed_bytes,
        f"The vocabulary of {space.name}",
        (Stream.WORDS, _BYTES_PER_WORD * len(space)),
    )
    scales = divide_or_zero(_weights(space) if weighted else 1.0, space.norms)
    settings = space.origin.build.tokens
    if space.origin.imported:  # Its tokenizer is not known, and this one suits most.
        settings = replace(settings, tokenizer="words")

    # An entry is cut into words as the corpus was, so `so-called` may be a phrase of two.
    entries = tokenize(settings.phrases.splitlines(), settings) if settings.phrases else []
    phrases = {tuple(words) for words in entries if words}

    results = [np.zeros((0, rows.dims), np.float32)]
    done, room = 0, resources.share(Stream.RESULTS) // _BYTES_PER_CHARACTER
    for batch in _batches([texts] if isinstance(texts, str) else texts, room, rows.dims):
        counts, words = _count_words(batch, settings, phrases)
        ids = np.array([-1 if i is None else i for i in space.vocabulary.find(words)], np.int64)
        known, sums = np.flatnonzero(ids >= 0), np.zeros((len(batch), rows.dims))
        for band in even_slices(len(known), max(1, resources.band_cells // rows.dims)):
            here = ids[known[band]]
            sums += counts[:, known[band]] @ (rows.take(here).data * scales[here, None])
        results.append(unit_rows(sums.astype(np.float32)))
        resources.progress("Embedding", done := done + len(batch), None)
    vectors = np.concatenate(results)
    return vectors[0] if isinstance(texts, str) else vectors


def _weights(space: Space) -> F64:
    """Smooth inverse frequency."""
    return _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + space.counts / space.counts.sum())


def _batches(texts: Iterable[str], characters: int, dims: int) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + dims // 2  # A text's row of sums costs as much as so many characters.
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _count_words(
    texts: list[str], settings: TokenSettings, phrases: set[tuple[str, ...]]
) -> tuple[csc_array, list[str]]:
    """How often each text has each word, and the words that the columns stand for."""
    tokens = tokenize(texts, settings, only_pos=settings.pos)
    if phrases:
        sizes = sorted({len(phrase) for phrase in phrases}, reverse=True)
        tokens = [_join_phrases(words, phrases, sizes) for words in tokens]
    columns: dict[str, int] = {}
    places = [columns.setdefault(word, len(columns)) for word in chain.from_iterable(tokens)]
    owners = np.repeat(np.arange(len(texts)), list(map(len, tokens)))
    shape = len(texts), len(columns)
    return csc_array((np.ones(len(places)), (owners, places)), shape=shape), list(columns)


def _join_phrases(words: list[str], phrases: set[tuple[str, ...]], sizes: list[int]) -> list[str]:
    """From left to right, the longest phrase at each place wins, as it does in a corpus."""
    joined, start = [], 0
    while start < len(words):
        size = next((size for size in sizes if tuple(words[start : start + size]) in phrases), 1)
        joined.append("_".join(words[start : start + size]))
        start += size
    return joined
