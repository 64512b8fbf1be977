"""`keywords`: the words that set one corpus, or some of its documents, apart from another."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np

from cooc.base.arguments import StrPath, as_strings, public
from cooc.base.arrays import I64, Mask
from cooc.base.errors import DataError, UsageError, require_range
from cooc.base.ranking import as_rows, best, rounded
from cooc.model.index import Index
from cooc.model.measures import Pairs, log_likelihood
from cooc.model.rows import even_slices
from cooc.model.settings import Settings, TokenSettings
from cooc.model.space import Space
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Progress, Resources
from cooc.scan.rewrites.renumbering import Renumbering
from cooc.scan.rewrites.wordlists import listed_words, read_word_list, word_list_bytes
from cooc.search.scope import Scope
from cooc.search.tally import count_words

ZERO_COUNT = 0.5  # stands for a count of 0 in `log_ratio`

_SAME_WORDS = [setting.name for setting in fields(TokenSettings)]
_BYTES_PER_WORD = 100  # a tally, and the table that pairs the words of two files
_BYTES_PER_ROW = 400  # as Python objects
_WORDS_AT_ONCE = 2**15

log = logging.getLogger(__name__)


class Keyword(NamedTuple):
    rank: int
    word: str
    score: float
    log_ratio: float
    count: int  # type: ignore[assignment]
    reference_count: int
    documents: int | None  # None for a count file, which does not know


class _Side(NamedTuple):
    settings: Settings
    vocabulary: Vocabulary
    counts: I64
    tokens: int
    documents: I64 | None = None  # that hold each word


@public
def keywords(
    target: Index | Space,
    reference: Index | Space | None = None,
    *,
    where: str | Iterable[str] | None = None,
    against: str | Iterable[str] | None = None,
    top: int = 20,
    lemma: bool | None = None,
    pos: str | Iterable[str] | None = None,
    stopwords: StrPath | Iterable[str] | None = None,
    min_docs: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> list[Keyword]:
    """The words that are commoner in the target than in the reference, ranked by G².

    Args:
        target: An index, or counts from `build`.
        reference: Another. Without one, the reference is other documents of the target.
        where: The target is the documents that meet these conditions, such as "author=Dickens".
        against: The reference is the documents that meet these. The default is all the others.
        top: How many words to list.
        lemma: Count dictionary forms. The default is as the target was made.
        pos: List only these parts of speech, such as "NOUN,PROPN".
        stopwords: Leave out these words (a file, or a list).
        min_docs: List only words that occur in this many of the target's documents. If it has
            fewer, they must occur in all of those, and the reference's documents make up the
            number.
        threads: How many to use. The default is every core.
        memory: The most to use, such as "600M".
        progress: Called with a stage's name, the work done and the total.
    """
    require_range("--top", top, 1)
    require_range("--min-docs", min_docs, 1)
    where, against = as_strings(where), as_strings(against)
    _check_choice(target, reference, where, against, min_docs)
    files = [target] if reference is None else [target, reference]
    resources = _reserve(files, top, Resources.of(threads, memory, progress))
    lemma = target.origin.build.tokens.lemma if lemma is None else lemma
    pos = target.origin.build.tokens.pos if pos is None else as_strings(pos)
    if not isinstance(stopwords, str | os.PathLike | None):
        stopwords = list(stopwords)  # Both sides read it.

    def scope_of(index: Index, conditions: list[str], option: str) -> Scope:
        return Scope.of(index, resources, conditions, lemma, pos, stopwords, option=option)

    lacking = 0  # how many documents the target is short of `min_docs`
    if isinstance(target, Space):
        ours = _from_counts(target, lemma, pos, stopwords, resources)
    else:
        if reference is None and not where:  # The target is what `against` leaves out.
            scope = scope_of(target, against, "--against").reference()
        else:
            scope = scope_of(target, where, "--where")
        ours = _from_index(scope, with_documents=True)
        lacking = max(0, min_docs - scope.documents_with_words)
    if reference is None:
        theirs = _from_index(scope.reference(against), lacking > 0)
    elif isinstance(reference, Space):
        theirs = _from_counts(reference, lemma, pos, None, resources)
    else:
        theirs = _from_index(scope_of(reference, against, "--against"), lacking > 0)
    ours.settings.require_same(theirs.settings, _SAME_WORDS, " and ".join(f.name for f in files))
    return _rank(ours, theirs, _is_spread(ours, theirs, min_docs, lacking), top)


def _is_spread(ours: _Side, theirs: _Side, min_docs: int, lacking: int) -> Mask:
    """Whether each word is in `min_docs` documents, of which `lacking` are the reference's."""
    if ours.documents is None:
        return np.ones(len(ours.counts), bool)
    is_spread = ours.documents >= min_docs - lacking
    if not lacking:
        return is_spread
    if theirs.documents is None:
        raise DataError(f"The target has fewer documents than --min-docs {min_docs}. Lower it.")
    log.warning(
        f"The target has only {min_docs - lacking:,} of the {min_docs:,} documents asked for, "
        f"so each word listed is also in {lacking:,} or more of the reference's."
    )
    elsewhere = _by_words_of(ours.vocabulary, theirs.vocabulary, theirs.documents)
    return is_spread & (elsewhere >= lacking)


def _check_choice(
    target: Index | Space,
    reference: Index | Space | None,
    where: list[str],
    against: list[str],
    min_docs: int,
) -> None:
    if reference is None and (isinstance(target, Space) or not (where or against)):
        raise UsageError(
            "keywords needs something to compare with. Give a second file or, on an index, choose "
            "the target's documents with --where."
        )
    for file, is_asked in [(target, where or min_docs > 1), (reference, against)]:
        if isinstance(file, Space):
            file.origin.require("keywords", file.name, "counts")
            if is_asked:
                raise DataError(
                    f"--where, --against and --min-docs need an index, but {file.name} holds "
                    "counts, which keep no documents. Run `cooc index` on the corpus."
                )


def _reserve(files: list[Index | Space], top: int, resources: Resources) -> Resources:
    sizes = [len(file) if isinstance(file, Space) else file.type_count for file in files]
    # A scope reserves its own index, and so only the smaller of two is left to reserve here.
    indexes = sorted(file.fixed_bytes for file in files if isinstance(file, Index))
    fixed = sum(file.fixed_bytes for file in files) - sum(indexes[-1:])
    needs = [
        (Lookup.TALLIES, _BYTES_PER_WORD * sum(sizes)),
        (Lookup.RESULTS, _BYTES_PER_ROW * min(top, sizes[0])),
    ]
    what = f"Comparing the words of {' and '.join(file.name for file in files)}"
    resources.reserve(fixed + sum(indexes[-1:]), what, *needs)
    return resources.reserve(fixed, what)


def _from_index(scope: Scope, with_documents: bool) -> _Side:
    settings = replace(scope.index.origin.build, tokens=scope.settings)
    if not with_documents:
        return _Side(settings, scope.vocabulary, scope.frequencies, scope.tokens)
    tally = count_words(scope)
    return _Side(settings, scope.vocabulary, tally.counts, scope.tokens, tally.documents)


def _from_counts(
    space: Space,
    lemma: bool,
    pos: Iterable[str],
    stopwords: StrPath | Iterable[str] | None,
    resources: Resources,
) -> _Side:
    from cooc.scan.options import parts_of_speech

    settings, facts = space.origin.build, space.origin.corpus
    if (lemma, parts_of_speech(list(pos))) != (settings.tokens.lemma, settings.tokens.pos):
        raise DataError(
            f"{space.name} was counted with another --lemma or --pos, which only an index can "
            "change. Build it again with them, or run `cooc index` on the corpus."
        )
    if facts.pruned_words or facts.excluded_tokens:
        log.warning(
            "Some words were dropped when %s was built, and they count as absent from it. An "
            "index keeps every word.",
            space.name,
        )
    counts = space.vocabulary.counts
    if entries := read_word_list(stopwords, settings.tokens, settings.reading.encoding):
        resources.reserve(word_list_bytes(entries), "The stop list")
        counts = np.where(listed_words(space.vocabulary, entries, settings.tokens), 0, counts)
    return _Side(settings, space.vocabulary, counts, facts.tokens)


def _rank(ours: _Side, theirs: _Side, is_spread: Mask, top: int) -> list[Keyword]:
    other_counts = _by_words_of(ours.vocabulary, theirs.vocabulary, theirs.counts)
    scores = np.zeros(len(other_counts))
    for ids in even_slices(len(scores), _WORDS_AT_ONCE):
        here = ours.counts[ids].astype(np.float64)
        size, total = np.full(1, float(ours.tokens)), float(ours.tokens + theirs.tokens)
        scores[ids] = log_likelihood(Pairs(here, here + other_counts[ids], size, total))
    # G² is negated for a word that is rarer in the target.
    listed = np.flatnonzero((rounded(scores) > 0) & is_spread)
    chosen = listed[best(scores[listed], top)]

    counts, other_counts = ours.counts[chosen], other_counts[chosen]
    ratios = (counts / ours.tokens) / (np.maximum(other_counts, ZERO_COUNT) / theirs.tokens)
    return as_rows(
        Keyword,
        range(1, len(chosen) + 1),
        ours.vocabulary.words_at(chosen),
        rounded(scores[chosen]).tolist(),
        rounded(np.log2(ratios)).tolist(),
        counts.tolist(),
        other_counts.tolist(),
        [None] * len(chosen) if ours.documents is None else ours.documents[chosen].tolist(),
    )


def _by_words_of(vocabulary: Vocabulary, other: Vocabulary, values: I64) -> I64:
    """Values for the words of `other`, by the ids of `vocabulary`. A word that it lacks gets 0."""
    if vocabulary is other:
        return values
    # The words of `vocabulary` enter the table first, so that their entries are their ids.
    table = Renumbering()
    for _, text in _in_batches(vocabulary):
        table.add(text)
    result = np.zeros(len(vocabulary), np.int64)
    for ids, text in _in_batches(other):
        entries = table.add(text)
        is_shared = entries < len(vocabulary)
        result[entries[is_shared]] = values[ids][is_shared]
    return result


def _in_batches(words: Vocabulary) -> Iterator[tuple[slice, bytes]]:
    for ids in even_slices(len(words), _WORDS_AT_ONCE):
        yield ids, words.text_between(ids)
