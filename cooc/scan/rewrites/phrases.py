"""Joining each listed phrase into one token: `new york` becomes `new_york`."""

from dataclasses import replace

import numpy as np

from cooc.base.arrays import I32, I64, U32, Mask
from cooc.model.corpus import COLUMN_SEPARATOR, Block, Corpus, Written
from cooc.scan.rewrites.columns import words_of
from cooc.scan.rewrites.renumbering import PerType, Renumbering
from cooc.scan.rewrites.runs import Found
from cooc.scan.rewrites.wordlists import WordList


def join_phrases(corpus: Corpus, phrases: WordList, lemma: bool) -> Corpus:
    """Going from left to right, the longest phrase at each place wins."""
    joiner = _Joiner(phrases, lemma)
    last = None
    for last in corpus:
        yield joiner.join(last, is_last=False)
    if last:  # The tokens that were held back are still to come.
        nothing = np.zeros(0, np.int64)
        written = last.written and Written(b"", nothing, nothing, [])
        yield joiner.join(Block(last.tokens[:0], b"", written, last.trailing_breaks), is_last=True)


class _Joiner:
    def __init__(self, phrases: WordList, lemma: bool) -> None:
        self._phrases = phrases
        self._lemma = lemma
        self._types = Renumbering()
        self._entry_of_type = PerType(np.int32)
        self._entry_of_phrase: dict[int, int] = {}
        # The last tokens of a block are held back, since a phrase may go on in the next.
        self._held: U32 = np.zeros(0, np.uint32)
        self._held_starts: I64 = np.zeros(0, np.int64)
        self._held_ends: I64 = np.zeros(0, np.int64)

    def join(self, block: Block, is_last: bool) -> Block:
        self._phrases.learn(block.new_types)
        self._entry_of_type.extend(self._types.add(block.new_types))
        tokens = np.concatenate([self._held, block.tokens])
        limit = len(tokens) if is_last else max(0, len(tokens) - self._phrases.reach)
        found = self._phrases.find(tokens, limit, may_overlap=False)
        lasts = found.starts + found.lengths - 1
        done = max(limit, int(lasts.max(initial=-1)) + 1)
        tokens, self._held = tokens[:done], tokens[done:]

        entries = self._entry_of_type.of(tokens)
        entries[found.starts] = self._joined(entries, found)
        kept = _without_later_words(found, done)
        joined, new_types = self._types.rewrite(tokens[kept], entries[kept])

        written = block.written
        if written:
            starts = np.concatenate([self._held_starts, written.starts])
            ends = np.concatenate([self._held_ends, written.ends])
            ends[found.starts] = ends[lasts]
            self._held_starts, self._held_ends = starts[done:], ends[done:]
            written = replace(written, starts=starts[:done][kept], ends=ends[:done][kept])
        return Block(joined, new_types, written, block.trailing_breaks if is_last else 0)

    def _joined(self, entries: I32, found: Found) -> I32:
        """The entry of each phrase that was found. It has the part of speech of its last word."""
        keys = found.nodes.astype(np.int64) << 32 | entries[found.starts + found.lengths - 1]
        distinct, examples, which = np.unique(keys, return_index=True, return_inverse=True)
        for key, example in zip(distinct.tolist(), examples.tolist(), strict=True):
            if key not in self._entry_of_phrase:
                start, length = found.starts[example], found.lengths[example]
                joined = self._joined_type(self._types.lines(entries[start : start + length]))
                self._entry_of_phrase[key] = int(self._types.add(joined)[0])
        return np.array([self._entry_of_phrase[key] for key in distinct.tolist()], np.int32)[which]

    def _joined_type(self, types: bytes) -> bytes:
        """The phrase is both its word and its lemma."""
        phrase = words_of(types, self._lemma).rstrip(b"\n").replace(b"\n", b"_")
        columns = types.split(b"\n")[-2].split(COLUMN_SEPARATOR)
        return COLUMN_SEPARATOR.join([phrase, phrase, *columns[2:]][: len(columns)])


def _without_later_words(found: Found, size: int) -> Mask:
    kept = np.ones(size, bool)
    for step in range(1, found.lengths.max(initial=0)):
        kept[found.starts[found.lengths > step] + step] = False
    return kept
