"""A word's contexts from a count matrix, which are its row."""

from collections.abc import Iterator

from cooc.base.arrays import I64
from cooc.model.space import Space
from cooc.query.word_contexts import Contexts
from cooc.runtime.budget import Score
from cooc.runtime.resources import Resources
from cooc.vectors.association import MARGIN_BYTES, Totals


def rows_as_contexts(
    counts: Space, ids: I64, resources: Resources, cell_bytes: int
) -> Iterator[Contexts]:
    """The contexts of each word in turn. The caller will use `cell_bytes` for each cell of one."""
    cells = counts.cells("Association", "counts")
    longest_row = int(cells.sizes_of(ids).max(initial=0))
    resources = resources.reserve(
        counts.fixed_bytes,
        f"Scoring the words of {counts.name}",
        (Score.WORDS, MARGIN_BYTES * len(counts) + cell_bytes * longest_row),
    )
    totals = Totals.of(counts, resources)
    for word_id in ids:
        row = cells.row(word_id)
        yield Contexts(
            counts.vocabulary[word_id],
            float(totals.margins.rows[word_id]),
            counts.vocabulary,
            row.indices,
            row.data,
            totals.pairs(row, word_id[None]),
        )
