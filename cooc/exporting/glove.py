"""`--to glove`: the two files that GloVe's `cooccur` and `vocab_count` would have written."""

import logging
from collections.abc import Iterator

import numpy as np

from cooc.base.arrays import I64, Array
from cooc.base.errors import DataError
from cooc.exporting.planning import cut_text, reserve_for_export
from cooc.model.rows import Cells
from cooc.model.space import Space
from cooc.runtime.resources import Resources

_RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f8")])
# GloVe reads only so much of a word. It takes the rest for the count, and then gives every later
# vector the wrong word.
_LONGEST_WORD_BYTES = 1000
# GloVe adds a word of this name itself, and fails after training if the list already has it.
_RESERVED = "<unk>"
log = logging.getLogger(__name__)


def glove(
    space: Space, cells: Cells, resources: Resources
) -> tuple[Iterator[memoryview], Iterator[bytes]]:
    """The records, and the list of words."""
    resources = reserve_for_export(space, resources)
    _refuse_long_words(space)
    renamed, order = _renamed_words(space), space.vocabulary.commonest()
    return _records(cells, order, resources), _word_list(space, order, renamed)


def _refuse_long_words(space: Space) -> None:
    sizes = np.diff(space.vocabulary.starts) - 1
    too_long = np.flatnonzero(sizes > _LONGEST_WORD_BYTES)
    if len(too_long):
        first, enough = too_long[0], space.counts[too_long].max() + 1
        raise DataError(
            f"GloVe misreads words of over {_LONGEST_WORD_BYTES:,} bytes, and {space.name} has "
            f"{len(too_long):,}, such as '{space.vocabulary[first][:30]}…' with {sizes[first]:,}. "
            f"Drop them: build again with --min-count {enough}, or list them in --stopwords."
        )


def _renamed_words(space: Space) -> dict[str, str]:
    """`<unk>` becomes `<raw_unk>`, or `<raw_raw_unk>` if that is a word too."""
    name = _RESERVED
    while space.vocabulary.find([name]) != [None]:
        name = name.replace("<", "<raw_")
    if name != _RESERVED:
        log.warning(f"GloVe keeps the name {_RESERVED} for itself, so that word is now {name}.")
    return {_RESERVED: name}


def _word_list(space: Space, order: I64, renamed: dict[str, str]) -> Iterator[bytes]:
    for lines in cut_text(space.vocabulary.sizes_of(order)):
        words, counts = space.vocabulary.words_at(order[lines]), space.counts[order[lines]].tolist()
        entries = zip(words, counts, strict=True)
        yield "".join(f"{renamed.get(word, word)} {count}\n" for word, count in entries).encode()


def _records(cells: Cells, order: I64, resources: Resources) -> Iterator[memoryview]:
    """GloVe numbers words by their line in the list. It shuffles records, so any order will do."""
    line_of = np.empty(len(order), np.int32)
    line_of[order] = np.arange(1, len(order) + 1)

    def records(rows: slice) -> Array:
        band = cells.band(rows)
        result = np.empty(len(band.data), _RECORD)
        result["word"], result["context"] = band.spread(line_of[rows]), line_of[band.indices]
        result["count"] = band.data
        return result

    for band in resources.run("Writing", records, cells.bands(resources.band_cells)):
        yield band.view(np.uint8).data
