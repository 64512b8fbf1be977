"""Choosing what is counted: words or lemmas, less those that `--pos` or a word list drops."""

import numpy as np

from cooc.base.arrays import U32
from cooc.base.choices import TAGGED_SOURCES
from cooc.base.errors import DataError
from cooc.model.corpus import COLUMN_SEPARATOR, COLUMNS, DROPPED, Block, Corpus
from cooc.model.settings import TokenSettings
from cooc.scan.rewrites.columns import column, words_of
from cooc.scan.rewrites.renumbering import PerType, Renumbering
from cooc.scan.rewrites.wordlists import WordList


def select_words(
    corpus: Corpus, settings: TokenSettings, stopwords: WordList | None, vocab: WordList | None
) -> Corpus:
    """A corpus whose types are plain words, in order of first appearance, or DROPPED."""
    selector = _Selector(settings, stopwords, vocab)
    # A list's entry may lie across two blocks. So the last tokens of a block wait for the next,
    # and the ones before those are kept as their context.
    reach = max((each.reach for each in (stopwords, vocab) if each), default=0)
    context = waiting = np.zeros(0, np.uint32)
    trailing_breaks = 0
    for block in require_columns(corpus, settings):
        selector.learn(block.new_types)
        tokens = np.concatenate([context, waiting, block.tokens]) if reach else block.tokens
        ready = max(len(context), len(tokens) - reach)
        yield Block(*selector.select(tokens, slice(len(context), ready)))
        context, waiting = tokens[max(0, ready - reach) : ready], tokens[ready:]
        trailing_breaks = block.trailing_breaks
    last = selector.select(np.concatenate([context, waiting]), slice(len(context), None))
    yield Block(*last, trailing_breaks=trailing_breaks)


def require_columns(corpus: Corpus, settings: TokenSettings) -> Corpus:
    """Refuse `--lemma` or `--pos` at the first words that come without."""
    for block in corpus:
        types = block.new_types
        if settings.lemma and types and not _has(types, "lemma"):
            raise DataError(
                f"--lemma needs lemmas, and this text has none. They come from {TAGGED_SOURCES}, "
                "or from --tokenizer words with a --language that has a dictionary."
            )
        if settings.pos and types and not _has(types, "pos"):
            raise DataError(
                f"--pos needs parts of speech, and this text has none. They come from "
                f"{TAGGED_SOURCES}."
            )
        yield block


def _has(types: bytes, name: str) -> bool:
    """Whether the first of some types has a column. A source gives it to all or to none."""
    return types[: types.index(b"\n")].count(COLUMN_SEPARATOR) >= COLUMNS.index(name)


class _Selector:
    def __init__(
        self, settings: TokenSettings, stopwords: WordList | None, vocab: WordList | None
    ) -> None:
        self._settings, self._stopwords, self._vocab = settings, stopwords, vocab
        self._words = Renumbering()
        [self._dropped] = self._words.add(DROPPED)
        self._entry_of_type = PerType(np.int32)

    def learn(self, types: bytes) -> None:
        entries = self._words.add(words_of(types, self._settings.lemma))
        if wanted := {pos.encode() for pos in self._settings.pos}:
            entries[[pos not in wanted for pos in column(types, "pos")]] = self._dropped
        self._entry_of_type.extend(entries)
        for each in filter(None, (self._stopwords, self._vocab)):
            each.learn(types)

    def select(self, tokens: U32, ready: slice) -> tuple[U32, bytes]:
        entries = self._entry_of_type.of(tokens)
        if self._stopwords:
            entries = np.where(self._stopwords.covers(tokens), self._dropped, entries)
        if self._vocab:
            entries = np.where(self._vocab.covers(tokens), entries, self._dropped)
        return self._words.rewrite(tokens[ready], entries[ready])
