"""`embed`: a vector for a whole text, from the vectors of its words."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import csc_array

from cooc.base.arguments import public
from cooc.base.arrays import F32, F64, divide_or_zero
from cooc.model.corpus import BREAK_BITS
from cooc.model.rows import Vectors, even_slices
from cooc.model.settings import ReadingSettings, Settings
from cooc.model.space import Space
from cooc.readers.cutting import in_batches
from cooc.readers.reading import read_documents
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
    settings = _settings_for_text(space)

    results = [np.zeros((0, rows.dims), np.float32)]
    done, room = 0, resources.share(Stream.RESULTS) // _BYTES_PER_CHARACTER
    as_stream = [texts] if isinstance(texts, str) else texts
    row_cost = rows.dims // 2  # A text's row of sums costs as much as so many characters.
    for batch in in_batches(as_stream, room, lambda text: len(text) + row_cost):
        counts, words = _count_words(batch, settings, resources)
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
) -> tuple[csc_array, list[str]]:
    """How often each text has each word, and the words that the columns stand for."""
    pipeline = Pipeline(settings, replace(resources, progress=lambda *_: None))
    documents = read_documents(texts, settings.reading, pipeline.resources, with_fields=False)
    # Only places in the text tell which text a token is in, since some texts have no token.
    blocks = list(pipeline.for_index(documents))
    written = [block.written for block in blocks if block.written]
    starts = [place + batch.starts for each in written for place, batch in each.documents]
    places = np.concatenate([each.starts for each in written])
    owners = np.concatenate(starts).searchsorted(places, "right") - 1

    blocks = list(select_words(iter(blocks), settings.tokens, stopwords=None, vocab=None))
    columns = np.concatenate([block.tokens for block in blocks]) >> BREAK_BITS
    # What --pos drops becomes a word that is not UTF-8, and so is in no vocabulary.
    types = b"".join(block.new_types for block in blocks).decode(errors="surrogateescape")
    words = types.split("\n")[:-1]
    return csc_array((np.ones(len(owners)), (owners, columns)), (len(texts), len(words))), words
