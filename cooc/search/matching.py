"""Finding a pattern: the postings name the pages to read, and their tokens are compared."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cooc.base.arrays import I64, Mask
from cooc.model.corpus import DOCUMENT
from cooc.model.index import Index
from cooc.model.paged import PAGE_LENGTH, Pages, distinct
from cooc.model.rows import even_slices
from cooc.search.patterns import Pattern, Run, Slot
from cooc.search.postings import page_count, pages_holding
from cooc.search.scope import Scope


@dataclass(eq=False, repr=False)
class Matches:
    """A batch of matches, in order, as spots among the pages that hold them and their margins."""

    tokens: Pages
    starts: I64
    stops: I64
    documents: I64

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def positions(self) -> I64:
        return self.tokens.positions(self.starts)

    def only(self, chosen: Mask | slice) -> "Matches":
        starts, stops = self.starts[chosen], self.stops[chosen]
        return replace(self, starts=starts, stops=stops, documents=self.documents[chosen])

    def windows(self, sides: tuple[int, int], boundary_bit: int) -> tuple[I64, I64]:
        """Where each match's window starts and stops. `sides` must be within the margins."""
        tokens = self.tokens.values
        units = np.concatenate([[0], np.flatnonzero(tokens & boundary_bit != 0), [len(tokens)]])
        following = units.searchsorted(self.starts, "right")
        firsts = np.maximum(self.starts - sides[0], units[following - 1])
        return firsts, np.minimum(self.stops + sides[1], units[following])


def find_matches(
    scope: Scope,
    pattern: Pattern,
    boundary_bit: int = DOCUMENT,
    margins: tuple[int, int] = (0, 0),
) -> Iterator[Matches]:
    """The matches in the selected documents, with so many tokens read on their left and right."""
    if not pattern.runs:
        return
    index, all_tokens = scope.index, scope.index.array("tokens")
    candidates = distinct(np.concatenate([_starting_pages(index, run) for run in pattern.runs]))
    left, right = margins[0], pattern.longest + margins[1]
    pages_per_candidate = 1 + (left + right) // PAGE_LENGTH
    batches = even_slices(
        len(candidates), max(1, scope.batch_tokens // PAGE_LENGTH // pages_per_candidate)
    )
    for done, batch in enumerate(batches, 1):
        pages = all_tokens.pages(candidates[batch])
        positions = pages.positions(pattern.possible_starts(pages.values))
        positions = positions[positions < index.token_count]  # not the one that ends the corpus
        pages = all_tokens.cover(positions - left, positions + right, known=pages)
        starts, stops = pattern.match(pages.values, pages.spots(positions), boundary_bit)
        matches = Matches(pages, starts, stops, index.documents_at(pages.positions(starts)))
        if scope.documents is not None:
            matches = matches.only(scope.documents[matches.documents])
        scope.resources.progress("Searching", done, len(batches))
        if len(matches):
            yield matches


def most_matches(index: Index, pattern: Pattern) -> int:
    """A bound on the number of matches, from the counts of words alone."""
    return sum(min(_occurrences(index, slot) for slot in run) for run in pattern.runs)


def _occurrences(index: Index, slot: Slot) -> int:
    return index.token_count if slot.types is None else int(index.type_counts[slot.types].sum())


def _starting_pages(index: Index, run: Run) -> I64:
    """The pages on which a run may start, going by its rarest slot."""
    step = min(range(len(run)), key=lambda step: _occurrences(index, run[step]))
    if (types := run[step].types) is None:
        return np.arange(page_count(index))
    pages = pages_holding(index, types)
    # A later word of the run may be on the page after the one where the run starts.
    pages_back = np.arange(-(-step // PAGE_LENGTH) + 1)
    return np.maximum(pages[:, None] - pages_back, 0).ravel()
