"""What a question is about: which documents, words or lemmas, and which of those may be listed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from cooc.base.arguments import Strings, StrPath, as_strings
from cooc.base.arrays import I32, I64, U32, Mask
from cooc.base.choices import TAGGED_SOURCES
from cooc.base.errors import DataError
from cooc.model.corpus import BREAK_BITS
from cooc.model.index import Index
from cooc.model.paged import PAGE_LENGTH
from cooc.model.rows import even_slices
from cooc.model.settings import TokenSettings
from cooc.model.vocabulary import Vocabulary
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Resources

# Conditions, stop lists and their kernels take longer to import than a plain query takes to run.
# So they are imported where they are first needed.
if TYPE_CHECKING:
    from cooc.scan.rewrites.wordlists import WordList

Result = TypeVar("Result")

UNLISTED = -1
"""In place of the word of a token that `--where`, `--pos` or `--stopwords` leaves out."""

_BYTES_PER_TYPE = 64  # a tally, the frequencies, and the masks of a query and a stop list
_BYTES_PER_DOCUMENT = 4  # masks of documents and of a field's values
_BYTES_PER_BATCH_TOKEN = 160  # a thread's arrays, and the results that wait behind it
_MOST_BATCH_TOKENS = 2**18  # More would not fit the cache.


class WordBlock(NamedTuple):
    """Consecutive tokens of the corpus. The last few may also begin the next block."""

    tokens: U32
    words: I32  # the id of each token's word, or UNLISTED
    size: int  # how many tokens there are, without those that begin the next block
    document_numbers: I64
    document_sizes: I64

    @property
    def documents(self) -> I64:
        """The number of each token's document."""
        return np.repeat(self.document_numbers, self.document_sizes)


@dataclass(eq=False, repr=False)
class Scope:
    index: Index
    resources: Resources  # what is left after the fixed costs
    settings: TokenSettings  # the index's, with this question's `lemma` and `pos`
    documents: Mask | None  # those that are selected, or None for all
    stop_list: "WordList | None"
    option: str  # that selected the documents, for messages

    @classmethod
    def of(
        cls,
        index: Index,
        resources: Resources,
        where: Strings | None = None,
        lemma: bool | None = None,
        pos: Strings | None = None,
        stopwords: StrPath | Iterable[str] | None = None,
        needs: int = 0,
        fixed: int = 0,
        boundary: str = "file",
        option: str = "--where",
    ) -> "Scope":
        """Check a question's options, and reserve its memory. None means as the index was made.

        `needs` is the caller's own bytes for each word, and `fixed` any other bytes that it holds.
        No entry of the stop list matches across a `boundary`. Messages call `where` by `option`.
        """
        settings, where = _settings(index, lemma, pos), as_strings(where)
        fixed += index.fixed_bytes + _BYTES_PER_DOCUMENT * index.document_count * bool(where)
        entries = None
        if stopwords is not None:
            from cooc.scan.rewrites.wordlists import read_word_list, word_list_bytes

            entries = read_word_list(stopwords, settings, index.origin.build.reading.encoding)
            fixed += word_list_bytes(entries)
        tallies = (Lookup.TALLIES, (_BYTES_PER_TYPE + needs) * index.type_count)
        resources = resources.reserve(fixed, f"A query of {index.name}", tallies)

        documents = None
        if where:
            from cooc.search.selection import select_documents

            documents = select_documents(index, where, option)
        stop_list = _stop_list(index, entries, settings, boundary) if entries else None
        scope = cls(index, resources, settings, documents, stop_list, option)
        return scope._with_words(f"The documents that {option} selects")

    def reference(self, against: Strings | None = None) -> "Scope":
        """The documents that `against` selects, or else all, but never any of this scope's own."""
        from cooc.search.selection import select_documents

        assert self.documents is not None
        others = ~self.documents
        if conditions := as_strings(against):
            others &= select_documents(self.index, conditions, "--against")
        if not others.any():
            chosen = "that --against selects" if conditions else f"of {self.index.name}"
            raise DataError(
                f"Nothing is left to compare with: {self.option} selects every document {chosen}."
            )
        return replace(self, documents=others)._with_words("The documents to compare with")

    def _with_words(self, description: str) -> "Scope":
        if not self.tokens:
            raise DataError(f"{description} have no words in them. Choose others.")
        return self

    @property
    def column(self) -> str:
        return "lemma" if self.settings.lemma else "word"

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, or under `--lemma` the lemmas, of the whole index."""
        return self.index.vocabulary_of(self.column)

    @cached_property
    def tokens(self) -> int:
        """How many the selected documents have, listed or not."""
        if self.documents is None:
            return self.index.token_count
        return sum(int(sizes.sum()) for sizes in self._selected_sizes())

    @property
    def documents_with_words(self) -> int:
        return sum(int(np.count_nonzero(sizes)) for sizes in self._selected_sizes())

    def _selected_sizes(self) -> Iterator[I64]:
        for batch, sizes in self.index.document_sizes():
            yield sizes if self.documents is None else sizes[self.documents[batch]]

    @cached_property
    def word_ids(self) -> I32 | None:
        """The word of each type, or None if the types are the words."""
        return self.index.ids_by_type(self.column)

    @cached_property
    def _listed_ids(self) -> I32 | None:
        """`word_ids`, with UNLISTED for each type that `--pos` or a stop word drops."""
        if not self.settings.pos and not self.stop_list:
            return self.word_ids
        ids = np.arange(self.index.type_count) if self.word_ids is None else self.word_ids
        ids = ids.astype(np.int32)
        if self.settings.pos:
            tags = self.index.vocabulary_of("pos").words
            is_wanted = np.array([tag in self.settings.pos for tag in tags])
            ids[~is_wanted[self.index.ids_by_type("pos")]] = UNLISTED
        if self.stop_list:
            ids[self.stop_list.listed_types] = UNLISTED
        return ids

    @property
    def reach(self) -> int:
        """How many neighbours on each side decide whether a token lies in a stop list's entry."""
        return self.stop_list.reach if self.stop_list else 0

    def listed_words(self, tokens: U32, spots: I64 | slice) -> I32:
        """The word of each of `tokens[spots]`, or UNLISTED. `tokens` has a `reach` around them."""
        types = (tokens[spots] >> BREAK_BITS).view(np.int32)
        words = types if self._listed_ids is None else self._listed_ids.take(types)
        if self.stop_list and self.reach:
            words[self.stop_list.covers(tokens)[spots]] = UNLISTED
        return words

    @cached_property
    def frequencies(self) -> I64:
        """How often each word is listed in the selected documents."""
        frequencies = np.zeros(len(self.vocabulary) + 1, np.int64)  # UNLISTED lands in the last.
        if self.documents is not None or self.reach:
            for words in self.scan("Counting words", lambda block: block.words):
                np.add.at(frequencies, words, 1)
        elif self._listed_ids is not None:
            np.add.at(frequencies, self._listed_ids, self.index.type_counts)
        else:
            return self.index.type_counts
        return frequencies[:-1]

    @property
    def batch_tokens(self) -> int:
        """How many tokens a thread handles at once."""
        affordable = self.resources.share(Lookup.PAGES) // self.resources.threads
        pages = min(affordable // _BYTES_PER_BATCH_TOKEN, _MOST_BATCH_TOKENS) // PAGE_LENGTH
        return max(pages, 1) * PAGE_LENGTH

    def scan(
        self, stage: str, function: Callable[[WordBlock], Result], overlap: int = 0
    ) -> Iterator[Result]:
        """Apply a function, on threads, to each block of tokens that has a selected document."""

        def work(positions: slice) -> list[Result]:
            block = self._read_block(positions.start, positions.stop, overlap)
            return [] if block is None else [function(block)]

        blocks = even_slices(self.index.token_count, self.batch_tokens)
        for results in self.resources.run(stage, work, blocks):
            yield from results

    def _read_block(self, start: int, stop: int, overlap: int) -> WordBlock | None:
        end = min(stop + overlap, self.index.token_count)
        documents, sizes = self.index.documents_between(start, end)
        is_selected = np.True_ if self.documents is None else self.documents[documents]
        if not is_selected.any():
            return None
        margin = min(self.reach, start)
        tokens = self.index.array("tokens").read(start - margin, end + self.reach)
        own = slice(margin, margin + end - start)
        words = self.listed_words(tokens, own)
        if not is_selected.all():
            words[np.repeat(~is_selected, sizes)] = UNLISTED
        return WordBlock(tokens[own], words, stop - start, documents, sizes)


def _settings(index: Index, lemma: bool | None, pos: Strings | None) -> TokenSettings:
    settings = index.origin.build.tokens
    if lemma is not None:
        settings = replace(settings, lemma=lemma)
    if tags := as_strings(pos):
        from cooc.scan.options import parts_of_speech

        settings = replace(settings, pos=parts_of_speech(tags))
    elif pos is not None:
        settings = replace(settings, pos=())
    if settings.lemma and "lemma" not in index.columns:
        raise DataError(
            f"--lemma needs lemmas, and {index.name} has none. Index the text with --language, "
            f"with {TAGGED_SOURCES}."
        )
    if settings.pos and "pos" not in index.columns:
        raise DataError(
            f"--pos needs parts of speech, and {index.name} has none. Index the text with "
            f"{TAGGED_SOURCES}."
        )
    return settings


def _stop_list(index: Index, entries: str, settings: TokenSettings, boundary: str) -> "WordList":
    from cooc.scan.rewrites.wordlists import WordList
    from cooc.search.corpus import types_in_blocks

    stop_list = WordList(entries, settings, boundary)
    for types in types_in_blocks(index):
        stop_list.learn(types)
    return stop_list
