"""Which words are kept."""

import numpy as np

from cooc.base.arrays import I32, I64
from cooc.base.errors import DataError
from cooc.base.records import record
from cooc.model.corpus import DROPPED
from cooc.model.origin import CorpusFacts, Origin
from cooc.model.settings import Settings
from cooc.model.vocabulary import Vocabulary


@record
class Pruned:
    origin: Origin
    vocabulary: Vocabulary
    # For each word that was seen. All dropped words get the gap: the id after the last word's.
    new_ids: I32


def prune(seen: Vocabulary, settings: Settings, files: int, already_excluded: int = 0) -> Pruned:
    """Apply the minimum count, and then the maximum size. Word lists have been applied before."""
    cuts = settings.vocabulary
    is_word = seen.counts > 0
    # No word has this byte, since it is not UTF-8.
    if (place := seen.text.find(DROPPED)) >= 0:
        is_word[seen.text.count(b"\n", 0, place)] = False
    tokens = already_excluded + int(seen.counts.sum())

    keep = is_word & (seen.counts >= cuts.min_count)
    if not keep.any():
        raise DataError(f"No words are left: {_why_none(seen.counts[is_word], tokens, settings)}")
    if cuts.max_vocab is not None:
        ranked = seen.commonest()
        keep[ranked[keep[ranked]][cuts.max_vocab :]] = False

    pruned_counts = seen.counts[is_word & ~keep]
    facts = CorpusFacts(
        files=files,
        tokens=tokens,
        excluded_tokens=tokens - int(seen.counts.sum(where=is_word)),
        pruned_words=len(pruned_counts),
        pruned_tokens=int(pruned_counts.sum()),
    )
    vocabulary = seen if keep.all() else seen.only(keep)
    new_ids = np.full(len(seen), len(vocabulary), np.int32)
    new_ids[keep] = np.arange(len(vocabulary), dtype=np.int32)
    return Pruned(Origin(settings, facts), vocabulary, new_ids)


def _why_none(counts: I64, tokens: int, settings: Settings) -> str:
    if not tokens:
        return "the corpus is empty, or has nothing that the tokenizer takes for a word."
    if not len(counts):
        options = "--pos, --stopwords" if settings.tokens.pos else "--stopwords"
        return f"{options} or --vocab drops every word of the corpus. Check those lists."
    return (
        f"none reaches --min-count {settings.vocabulary.min_count}. The highest count is "
        f"{counts.max():,}, so lower --min-count."
    )
