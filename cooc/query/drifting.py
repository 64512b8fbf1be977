"""`drift`: the words whose company differs most between two corpora. See `profiles.py` too."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import Size, StrPath, as_strings, public
from cooc.base.arrays import F64, I64, Array, Mask
from cooc.base.errors import DataError, UsageError, WordError, require_range
from cooc.base.ranking import best, rounded
from cooc.base.records import record
from cooc.model.index import Index
from cooc.model.measures import Pairs, logdice
from cooc.model.rows import Cells, cut_bands
from cooc.model.space import Space
from cooc.query.attestation import THIN_COUNT, best_first_among
from cooc.query.index_options import IndexOptions
from cooc.query.lookup import OnError, Words, report, resolve
from cooc.query.profiles import lost_agreement
from cooc.query.word_contexts import SCORED_CELL_BYTES
from cooc.runtime.budget import Score
from cooc.runtime.resources import Progress, Resources
from cooc.vectors.association import MARGIN_BYTES, Margins, Totals

_CONTEXTS = 500  # Rarer contexts say more about topics than about how a word is used.
_CONTEXT_CANDIDATES = 10 * _CONTEXTS  # They are chosen from so many of the old corpus's words.
_TYPICAL_CONTEXTS = 5
_SPREAD_OF_TYPICAL = 0.5  # A telling context is often rare, so less is asked of it.
_USUAL_TOP = 20

# The default --min-count follows the size of the corpora within this range, but is always low
# enough for `_LEAST_JUDGED` words.
_MIN_COUNT_RANGE = 20, 100
_LEAST_JUDGED = 50

# A small corpus needs the average of several deals, and can afford it.
_DEALT_WORDS, _MOST_DEALS = 8000, 8
_DENSE_ROW_CELLS = 4 * _CONTEXTS  # what a word's profiles weigh, in cells of the matrix
_MATCHED_WORD_BYTES = 250  # a Python string, its entry in a dict, and its two ids


class Shift(NamedTuple):
    rank: int
    word: str
    score: float
    old: list[str]
    new: list[str]


@record
class Side:
    """One of the two corpora."""

    space: Space
    # For each word, its spread over documents as a multiple of what is required. Only an index
    # knows it.
    spread: F64 | None = None

    @property
    def cells(self) -> Cells:
        return self.space.cells("drift", "counts")

    def is_spread(self, ids: Array, share_of_required: float = 1) -> Mask:
        if self.spread is None:
            return np.ones(len(ids), bool)
        return self.spread[ids] >= share_of_required

    def table(self, words: I64, contexts: I64, margins: Margins) -> Pairs:
        """Dense counts, with a row for each word and a column for each context."""
        observed = self.cells.take(words).columns(contexts).astype(np.float64)
        return Pairs(observed, margins.rows[words, None], margins.columns[contexts], margins.total)

    def typical_contexts(self, word_id: int, totals: Totals) -> list[str]:
        row = self.cells.row(word_id)
        pairs = totals.pairs(row, np.array([word_id]))
        telling = (pairs.observed > THIN_COUNT) & (pairs.observed > pairs.expected)
        preferred = telling & self.is_spread(row.indices, _SPREAD_OF_TYPICAL)
        chosen = best_first_among(logdice(pairs), preferred, _TYPICAL_CONTEXTS)
        return self.space.vocabulary.words_at(row.indices[chosen])


@public
def drift(
    old: Space | Index,
    new: Space | Index | None = None,
    words: Words | None = None,
    *,
    top: Size | None = None,
    min_count: Size | None = None,
    against: str | Iterable[str] | None = None,
    window: int | tuple[int, int] | str | None = None,
    boundary: str | None = None,
    where: str | Iterable[str] | None = None,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int | None = None,
    on_error: OnError = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Shift]:
    """Rank words by how much their use differs between two corpora, with typical contexts in each.

    From indexes, only words that are spread over documents are ranked, which keeps names out.

    Args:
        old: Counts, or an index.
        new: Counts that were built like `old`, or a second index. Leave it out to compare two
            sets of documents of one index.
        words: Judge only these, however rare or concentrated they are.
        top: How many words to give. By default 20, or all of `words`.
        min_count: Judge only words seen so often in both. By default up to 100, by corpus size.
        against: For an index, conditions that choose the new documents. By default they are
            those that `where` leaves out, or all those of a second index.
        window: For an index, the words counted on each side (5), or `(left, right)`.
        boundary: For an index, what no window crosses: "file" (the default), "paragraph",
            "sentence" or "line".
        where: For an index, conditions that choose the old documents, such as "year<1880".
        lemma: For an index, whether to use dictionary forms.
        pos: For an index, the only parts of speech to count, such as "NOUN,ADJ".
        stopwords: For an index, a file or list of words not to count.
        min_docs: For an index, the least number of documents that a word is in, on each side.
            A low number also asks less of its spread, and 1 asks nothing.
        on_error: Called with the error of each unknown word. By default the first is raised.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    for option, value in [("--top", top), ("--min-count", min_count), ("--min-docs", min_docs)]:
        if value is not None:
            require_range(option, value, 1)
    resources = Resources.of(threads, memory, progress)
    named = None if words is None else as_strings(words)
    options = IndexOptions(window, boundary, where, lemma, pos, stopwords, min_docs)
    if isinstance(old, Space) and isinstance(new, Space):
        options.refuse(old.name, against=against)
        return _shifts(Side(old), Side(new), named, top, min_count, on_error, resources)
    if isinstance(old, Space) or isinstance(new, Space) or (new is None and not where):
        raise UsageError(
            "drift needs two files of counts, two indexes, or one index and --where to choose its "
            "old documents."
        )

    from cooc.query.index_counts import counted_sides

    before, after, resources = counted_sides(old, new, against, options, resources)
    return _shifts(Side(*before), Side(*after), named, top, min_count, on_error, resources)


def _shifts(
    old: Side,
    new: Side,
    named: list[str] | None,
    top: int | None,
    min_count: int | None,
    on_error: OnError,
    resources: Resources,
) -> list[Shift]:
    """Here a word is a pair of ids, so a list of words is an array with two columns."""
    _require_comparable(old, new)
    least_count = min_count or _MIN_COUNT_RANGE[0]
    resources = _reserve(old, new, least_count, resources)
    shared = _shared_words(old, new, least_count)
    counts = np.minimum(old.space.counts[shared[:, 0]], new.space.counts[shared[:, 1]])
    commonest = best(counts, _CONTEXTS)
    least_count = min_count or _usual_min_count(counts[commonest])
    has_contexts = (old.space.norms[shared[:, 0]] > 0) & (new.space.norms[shared[:, 1]] > 0)
    judged, contexts = shared[(counts >= least_count) & has_contexts], shared[commonest]
    if not len(judged):
        spread = "" if old.spread is None else " and spread over documents"
        options = "--min-count" if old.spread is None else "--min-count or --min-docs"
        raise DataError(
            f"No word occurs {least_count} times, with contexts{spread}, in both "
            f"{old.space.name} and {new.space.name}. Lower {options}, or use more text."
        )

    words = judged if named is None else _named_words(old, new, named, min_count or 1, on_error)
    if not len(words):
        return []
    deals = int(np.clip(_DEALT_WORDS // len(judged), 1, _MOST_DEALS))
    scores = _scores(old, new, words, contexts, deals, resources)
    old_totals, new_totals = Totals.of(old.space, resources), Totals.of(new.space, resources)
    ranked = best(scores, top or (_USUAL_TOP if named is None else len(words)))
    return [
        Shift(
            rank,
            old.space.vocabulary[words[place, 0]],
            float(scores[place]),
            old.typical_contexts(words[place, 0], old_totals),
            new.typical_contexts(words[place, 1], new_totals),
        )
        for rank, place in enumerate(ranked, 1)
    ]


def _require_comparable(old: Side, new: Side) -> None:
    for side in (old, new):
        side.space.cells("drift", "counts")
    settings = old.space.origin.build
    options = ["window", "weights", "tokenizer", "rules", "keep_case", "lemma"]
    if settings.context.window == "whole":
        options.append("boundary")
    settings.require_same(new.space.origin.build, options, f"{old.space.name} and {new.space.name}")


def _reserve(old: Side, new: Side, least_count: int, resources: Resources) -> Resources:
    vocabulary = old.space.vocabulary
    matched = int(np.count_nonzero(vocabulary.counts >= least_count)) + _CONTEXT_CANDIDATES
    spelling_bytes = 4 * len(vocabulary.text) // len(vocabulary)  # a string's worst, for each word
    longest_row = max(old.cells.longest_row(), new.cells.longest_row())
    needed = (
        min(matched, len(vocabulary)) * (_MATCHED_WORD_BYTES + spelling_bytes)
        + MARGIN_BYTES * (len(old.space) + len(new.space))
        + SCORED_CELL_BYTES * longest_row
    )
    return resources.reserve(
        old.space.fixed_bytes + new.space.fixed_bytes,
        f"Comparing the words of {old.space.name} and {new.space.name}",
        (Score.WORDS, needed),
    )


def _shared_words(old: Side, new: Side, least_count: int) -> I64:
    """The words of both that may be judged or be contexts. Most of a vocabulary is too rare."""
    wanted = old.space.counts >= least_count
    wanted[best(old.space.counts, _CONTEXT_CANDIDATES)] = True
    old_ids = np.flatnonzero(wanted)
    new_ids = new.space.vocabulary.find(old.space.vocabulary.words_at(old_ids))
    pairs = [ids for ids in zip(old_ids.tolist(), new_ids, strict=True) if ids[1] is not None]
    shared = np.array(pairs, np.int64).reshape(-1, 2)
    return shared[old.is_spread(shared[:, 0]) & new.is_spread(shared[:, 1])]


def _usual_min_count(context_counts: I64) -> int:
    """The count of the rarest context, within limits. `context_counts` are in falling order."""
    if not len(context_counts):
        return _MIN_COUNT_RANGE[0]
    usual = np.clip(context_counts[-1], *_MIN_COUNT_RANGE)
    return int(min(usual, context_counts[:_LEAST_JUDGED][-1]))


def _named_words(old: Side, new: Side, named: list[str], min_count: int, on_error: OnError) -> I64:
    def id_in(side: Side, word: str) -> int:
        [word_id] = resolve(side.space, word)
        if (count := side.space.counts[word_id]) < min_count:
            raise WordError(
                f"'{word}' has a count of {count} in {side.space.name}. Lower --min-count."
            )
        return int(word_id)

    found = []
    for word in named:
        try:
            found.append((id_in(old, word), id_in(new, word)))
        except WordError as error:
            report(error, on_error)
    return np.array(list(dict.fromkeys(found)), np.int64).reshape(-1, 2)


def _scores(
    old: Side, new: Side, words: I64, contexts: I64, deals: int, resources: Resources
) -> F64:
    old_margins, new_margins = Margins.of(old.space, resources), Margins.of(new.space, resources)

    def score(band: slice) -> F64:
        old_table = old.table(words[band, 0], contexts[:, 0], old_margins)
        new_table = new.table(words[band, 1], contexts[:, 1], new_margins)
        return lost_agreement(old_table, new_table, deals, seeds=words[band, 0])

    sizes = np.maximum(old.cells.sizes_of(words[:, 0]), new.cells.sizes_of(words[:, 1]))
    bands = cut_bands(sizes + _DENSE_ROW_CELLS, resources.band_cells)
    return rounded(np.concatenate(list(resources.run("Comparing", score, bands))))
