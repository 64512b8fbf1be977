"""How the exports that write a whole space keep to `--memory`."""

from cooc.base.arrays import Array
from cooc.model.rows import cut_bands
from cooc.model.space import Space
from cooc.runtime.budget import Stream
from cooc.runtime.resources import Resources

# Sorting the words by count takes the negated counts, the order and half as much again to sort
# in. Cutting them into bands takes as much, while the order is still held.
_BYTES_PER_WORD = 40
# A few blocks of this size wait for each thread, which is far within what a thread may use.
_TEXT_AT_ONCE = 2**20
_BYTES_PER_LINE = 12  # for its numbers and separators


def reserve_for_export(space: Space, resources: Resources) -> Resources:
    return resources.reserve(
        space.fixed_bytes, f"Exporting {space.name}", (Stream.WORDS, _BYTES_PER_WORD * len(space))
    )


def cut_text(line_sizes: Array) -> list[slice]:
    """Cut lines into blocks of about a megabyte, given the bytes of their words and vectors."""
    return cut_bands(line_sizes + _BYTES_PER_LINE, _TEXT_AT_ONCE)
