"""`embed`: a vector for a whole text, from the vectors of its words."""

import io
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csc_array

from cooc.base.arguments import public
from cooc.base.arrays import F32, F64, I64, divide_or_zero
from cooc.model.corpus import BREAK_BITS, Corpus
from cooc.model.rows import Vectors, even_slices
from cooc.model.settings import ReadingSettings, Settings
from cooc.model.space import Space
from cooc.readers.cutting import in_batches
from cooc.readers.reading import read_documents, read_lines
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Progress, Resources
from cooc.scan.pipeline import Pipeline
from cooc.scan.rewrites.selection import select_words
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.lemmas import languages_with_lemmas
from cooc.tokenizers.protocols import Tagger
from cooc.vectors.algebra import unit_rows

# A word with this share of the corpus counts half as much as a rare one, and `the` a fiftieth.
_HALF_WEIGHT_SHARE = 1e-3
_BYTES_PER_CHARACTER = 64  # At worst every other character is a token: a string and its numbers.
_BYTES_PER_TYPE, _COPIES_OF_TYPE = 250, 6  # in the scan's hash tables, and in the counts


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
        space.fixed_bytes, f"The vocabulary of {space.name}"
    )
    settings, total = _settings_for_text(space), int(space.counts.sum())

    results = bytearray()  # which grows in place, where joining arrays would hold them twice
    done, room = 0, resources.share(Stream.RESULTS) // _BYTES_PER_CHARACTER
    as_stream = [texts] if isinstance(texts, str) else texts
    row_cost = rows.dims // 2  # A text's row of sums costs as much as so many characters.
    for batch in in_batches(as_stream, room, lambda text: len(text) + row_cost):
        counts, words = _count_words(batch, settings, resources)
        ids = _ids_of(words, space, resources)
        known, sums = np.flatnonzero(ids >= 0), np.zeros((len(batch), rows.dims))
        for band in even_slices(len(known), max(1, resources.band_cells // rows.dims)):
            here = ids[known[band]]
            weights = _weights(space.counts[here] / total) if weighted else 1.0
            scales = divide_or_zero(weights, space.norms[here])
            sums += counts[:, known[band]] @ (rows.take(here).data * scales[:, None])
        results += unit_rows(sums.astype(np.float32)).tobytes()
        resources.progress("Embedding", done := done + len(batch), None)
    vectors = np.frombuffer(results, np.float32).reshape(-1, rows.dims)
    return vectors[0] if isinstance(texts, str) else vectors


def _weights(shares: F64) -> F64:
    """Smooth inverse frequency."""
    return _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + shares)


def _settings_for_text(space: Space) -> Settings:
    """The settings by which plain text gives the words of a space."""
    built = space.origin.build
    tokens = built.tokens
    if space.origin.imported:  # Its tokenizer is not known, and this one suits most.
        tokens = replace(tokens, tokenizer="words")
    if not isinstance(tokenizer_for(tokens), Tagger):  # Any tags came with a treebank.
        has_lemmas = tokens.lemma and tokens.language in languages_with_lemmas()
        tokens = replace(tokens, lemma=has_lemmas, pos=())
    return Settings(ReadingSettings(encoding_errors="replace"), tokens, context=built.context)


def _count_words(
    texts: list[str], settings: Settings, resources: Resources
) -> tuple[csc_array, bytes]:
    """How often each text has each word, and the words of the columns, one on a line."""
    # A scan plans for all spare memory, but here SciPy and the counts need some of it too.
    small = resources.block_bytes // 4
    pipeline = Pipeline(
        settings, replace(resources, progress=lambda *_: None, most_block_bytes=small)
    )
    how = settings.reading, pipeline.resources, False
    # Only the last text of a batch can be of any length, and `read_lines` never copies one whole.
    documents = chain(read_documents(texts[:-1], *how), read_lines(texts[-1:], *how))
    owners: deque[I64] = deque()
    corpus = _within_budget(pipeline.for_index(documents), sum(map(len, texts)), pipeline.resources)
    corpus = _noting_owners(corpus, owners)
    if settings.tokens.lemma or isinstance(tokenizer_for(settings.tokens), Tagger):
        corpus = select_words(corpus, settings.tokens, stopwords=None, vocab=None)

    counts, words, width = None, [], 0
    for block in corpus:
        if not owners:  # A last block has what word lists held back, and here there are none.
            break
        words.append(block.new_types)
        width += block.new_type_count
        cells = owners.popleft(), block.tokens >> BREAK_BITS
        found = csc_array((np.ones(len(block.tokens)), cells), (len(texts), width))
        if counts is not None:
            counts.resize(found.shape)
        counts = found if counts is None else counts + found
    return counts, b"".join(words)


def _within_budget(corpus: Corpus, characters: int, resources: Resources) -> Corpus:
    """Refuse a text with too many distinct words, with a size that allows for the rest of it."""
    needed = done = 0
    for block in corpus:
        assert block.written
        needed += _BYTES_PER_TYPE * block.new_type_count + _COPIES_OF_TYPE * len(block.new_types)
        done += len(block.written.text.decode())
        if needed > resources.share(Stream.WORDS):
            # At worst new words keep coming as fast as they have, and are a tenth longer.
            in_all = needed * max(1, 1.1 * characters / done)
            resources.reserve(0, "The vocabulary of a text", (Stream.WORDS, in_all))
        yield block


def _noting_owners(corpus: Corpus, owners: deque[I64]) -> Corpus:
    """Pass each block on, and add to `owners` the number of the text that each token is in.

    Only places in the text can tell, since some texts have no token.
    """
    starts = np.zeros(0, np.int64)
    for block in corpus:
        assert block.written
        begun = (place + batch.starts for place, batch in block.written.documents)
        starts = np.concatenate([starts, *begun])
        owners.append(starts.searchsorted(block.written.starts, "right") - 1)
        yield block


def _ids_of(words: bytes, space: Space, resources: Resources) -> I64:
    """The row of each of some words, which come one on a line, or -1."""
    ids = [np.zeros(0, np.int64)]
    size = resources.share(Stream.WORDS) // _BYTES_PER_CHARACTER
    for lines in iter(partial(io.BytesIO(words).readlines, size), []):
        # What --pos drops becomes a word that is not UTF-8, and so is in no vocabulary.
        found = space.vocabulary.find(
            [line[:-1].decode(errors="surrogateescape") for line in lines]
        )
        ids.append(np.array([-1 if i is None else i for i in found], np.int64))
    return np.concatenate(ids)
