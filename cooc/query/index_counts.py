"""For `drift`: counting some documents of an index, and how their words are spread over them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import mkstemp

import numpy as np

from cooc.base.arguments import Strings, as_strings
from cooc.base.arrays import F64
from cooc.base.ranking import best
from cooc.count.local import count_corpus
from cooc.model.corpus import BREAK_BITS, BREAKS, DROPPED, Block, Corpus
from cooc.model.index import Index
from cooc.model.settings import ContextSettings, Settings, parse_window
from cooc.model.space import Space
from cooc.query.index_options import IndexOptions
from cooc.runtime.files import remove
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Resources
from cooc.search.scope import UNLISTED, Scope, WordBlock
from cooc.search.tally import count_words
from cooc.storage.saving import Destination
from cooc.storage.spool import temporary_folder

# By default a word must be spread 0.4 times as widely as the commonest words are. On 33 novels,
# the most widely spread first names reach 0.3.
_SHARE_OF_COMMON_SPREAD = 0.4
_COMMON_WORDS = 20
_ENOUGH_SPREAD = 10  # documents, however many there are

# For each word of an index: its tally by document, counting its row, and comparing it.
_WORD_BYTES = 200

Counted = tuple[Space, F64]
"""A matrix, and the spread of each of its words as a multiple of what is required."""


def counted_sides(
    old: Index,
    new: Index | None,
    against: Strings | None,
    options: IndexOptions,
    resources: Resources,
) -> tuple[Counted, Counted, Resources]:
    """The old and the new documents, and the resources that are left beside the indexes.

    The matrices are kept in temporary files, because they may not fit in memory.
    """
    window, boundary = options.windows
    context = ContextSettings(window=parse_window(window), boundary=boundary)
    where, against = as_strings(options.where), as_strings(against)
    scopes, names = _scopes(old, new, where, against, options, resources)
    load_kernels()
    sides = []
    for scope, name in zip(scopes, names, strict=True):
        space = _count_on_disk(scope, Settings(tokens=scope.settings, context=context))
        # Messages must name the user's documents, and not the temporary file.
        sides.append((replace(space, path=Path(name)), _spread(scope, options.min_docs)))
    return sides[0], sides[1], scopes[0].resources


def _count_on_disk(scope: Scope, settings: Settings) -> Space:
    """The file loses its name at once, and vanishes when the matrix is no longer used."""
    descriptor, path = mkstemp(prefix="cooc-", dir=temporary_folder())  # only its owner may read it
    os.close(descriptor)
    try:
        destination = Destination(path, "counts", [], force=True)
        return count_corpus(_as_corpus(scope), settings, 0, destination, scope.resources)
    finally:
        remove(Path(path))


def _scopes(
    old: Index,
    new: Index | None,
    where: list[str],
    against: list[str],
    options: IndexOptions,
    resources: Resources,
) -> tuple[list[Scope], list[str]]:
    """The two sets of documents, and what to call them."""
    stopwords, (_, boundary) = options.stopwords, options.windows
    if isinstance(stopwords, Iterator):
        stopwords = list(stopwords)  # It may be read twice.

    def scope_of(index: Index, conditions: list[str], option: str, other: Index | None) -> Scope:
        # Each allows for the other index too, so that a refusal advises enough for both.
        types = index.type_count + (other or index).type_count
        return Scope.of(
            index,
            resources,
            conditions,
            options.lemma,
            options.pos,
            stopwords,
            needs=_WORD_BYTES * types // index.type_count,
            fixed=other.fixed_bytes if other else 0,
            boundary=boundary,
            option=option,
        )

    def named(index: Index, conditions: list[str]) -> str:
        return f"{index.name} ({', '.join(conditions)})" if conditions else index.name

    first = scope_of(old, where, "--where", new)
    if new is None:
        second, its_name = first.reference(against), named(old, against or ["the rest"])
    else:
        second, its_name = scope_of(new, against, "--against", old), named(new, against)
    return [first, second], [named(old, where), its_name]


def _as_corpus(scope: Scope) -> Corpus:
    """Type 0 holds the place of every unlisted token, and the scope's words follow it."""

    def as_block(block: WordBlock) -> Block:
        types = (block.words - UNLISTED).astype(np.uint32)
        return Block(types << BREAK_BITS | block.tokens & BREAKS, b"")

    yield Block(np.zeros(0, np.uint32), DROPPED + b"\n" + scope.vocabulary.text)
    yield from scope.scan("Reading", as_block)


def _spread(scope: Scope, min_docs: int | None) -> F64:
    """For each word that a scope has, its spread as a multiple of what is required.

    A word's spread is the number of documents over which it would be as concentrated as it is,
    if it were shared out evenly: (Σ count)² / Σ count². `mary`, with counts of 90, 5 and 5, is in
    three novels but has a spread of 1.2.
    """
    tally = count_words(scope)
    seen = tally.counts > 0  # The matrix has these words, in the same order.
    spread = tally.counts[seen].astype(np.float64) ** 2 / tally.squares[seen]
    common = best(tally.counts[seen], _COMMON_WORDS)
    required = min(_SHARE_OF_COMMON_SPREAD * float(np.median(spread[common])), _ENOUGH_SPREAD)
    if min_docs is not None:
        required = min(required, min_docs)
        spread[tally.documents[seen] < min_docs] = 0
    return spread / required
