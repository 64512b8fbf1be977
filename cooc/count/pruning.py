"""Which words are kept."""

from dataclasses import dataclass

import numpy as np

from cooc.base.arrays import I32, Mask
from cooc.base.errors import DataError
from cooc.count.grid import Grid
from cooc.model.origin import CorpusFacts, Origin
from cooc.model.settings import Settings
from cooc.model.vocabulary import Vocabulary
from cooc.scan.interning import look_up


@dataclass(frozen=True)
class Pruned:
    origin: Origin
    vocabulary: Vocabulary
    grid: Grid
    new_ids: I32  # for each word that was seen; `grid.gap` if it was dropped


def prune(seen: Vocabulary, settings: Settings, files: int, already_excluded: int = 0) -> Pruned:
    """Apply the word lists, then the minimum count, then the maximum size."""
    listed = np.ones(len(seen), bool)
    if settings.vocabulary.vocab is not None:
        listed &= look_up(seen.text, settings.vocabulary.vocab.encode(), -1) >= 0
    if settings.vocabulary.stopwords is not None:
        listed &= look_up(seen.text, settings.vocabulary.stopwords.encode(), -1) < 0
    keep = listed & (seen.counts >= settings.vocabulary.min_count)
    if not keep.any():
        raise DataError(f"No words are left: {_why_none(seen, listed, settings)}")
    if settings.vocabulary.max_vocab is not None:
        ranked = seen.commonest()
        keep[ranked[keep[ranked]][settings.vocabulary.max_vocab :]] = False

    pruned = seen.counts[listed & ~keep]
    facts = CorpusFacts(
        files=files,
        tokens=already_excluded + int(seen.counts.sum()),
        excluded_tokens=already_excluded + int(seen.counts[~listed].sum()),
        pruned_words=len(pruned),
        pruned_tokens=int(pruned.sum()),
    )
    vocabulary = seen if keep.all() else seen.only(keep)
    grid = Grid.of(settings, len(vocabulary))
    new_ids = np.full(len(seen), grid.gap, np.int32)
    new_ids[keep] = np.arange(len(vocabulary))
    return Pruned(Origin(settings, facts), vocabulary, grid, new_ids)


def _why_none(seen: Vocabulary, listed: Mask, settings: Settings) -> str:
    if not len(seen):
        return "the corpus is empty, or has nothing that the tokenizer takes for a word."
    if not listed.any():
        return "--stopwords or --vocab drops every word of the corpus. Check those lists."
    return (
        f"none reaches --min-count {settings.vocabulary.min_count}. The highest count is "
        f"{seen.counts[listed].max():,}, so lower --min-count."
    )
