"""Lists of stop words, kept words or phrases, and where their entries stand in a corpus."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, product

import numpy as np

from cooc.base.arguments import StrPath
from cooc.base.arrays import U32, Mask
from cooc.model.corpus import BOUNDARY_BITS, COLUMN_SEPARATOR, SENTENCE
from cooc.model.rows import even_slices
from cooc.model.settings import TokenSettings
from cooc.model.vocabulary import Vocabulary
from cooc.readers.lists import read_entries
from cooc.readers.sources import Source
from cooc.scan.rewrites.columns import as_lines, column, words_of
from cooc.scan.rewrites.renumbering import PerType
from cooc.scan.rewrites.runs import Found, Runs
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.queries import chunks_of, tokenize

Entries = StrPath | Iterable[str]
"""A file, or the entries themselves."""

_BYTES_PER_ENTRY = 130  # in the hash table and the trie, beside three copies of its text
_ENTRIES_AT_ONCE = 2**13
_WORDS_AT_ONCE = 2**16


def read_word_list(
    entries: Entries | Source | None,
    settings: TokenSettings,
    encoding: str,
    has_phrases: bool = False,
) -> str | None:
    """A list as `Settings` holds it: distinct normalized entries, sorted, one on each line.

    A file of one line holds a word between each two spaces, unless it `has_phrases`.
    """
    if entries is None:
        return None
    if isinstance(entries, str | os.PathLike | Source):
        entries = read_entries(entries, encoding, "entry" if has_phrases else "words")
    normalize = tokenizer_for(settings).normalize
    spaced = sorted(filter(None, (" ".join(chunks_of(normalize(entry))) for entry in entries)))
    return "\n".join(entry for entry, _ in groupby(spaced))


def word_list_bytes(entries: str | None) -> int:
    """The memory that a `WordList` takes."""
    return _BYTES_PER_ENTRY * entries.count("\n") + 3 * len(entries.encode()) if entries else 0


def listed_words(vocabulary: Vocabulary, entries: str, settings: TokenSettings) -> Mask:
    """For each word of a vocabulary, whether it is an entry by itself."""
    word_list = WordList(entries, settings)
    for ids in even_slices(len(vocabulary), _WORDS_AT_ONCE):
        word_list.learn(vocabulary.text_between(ids))
    return word_list.listed_types


class WordList:
    """An entry matches its tokens where they stand together, and a token that is spelled like it.

    So `so-called` matches `so called` under the `words` tokenizer, and `new york` also matches the
    phrase `new_york`. In tagged text, `을/JKO` matches that word with that tag.
    """

    def __init__(self, entries: str, settings: TokenSettings, boundary: str = "file") -> None:
        self._settings = settings
        self._stops = SENTENCE | BOUNDARY_BITS[boundary]
        self.size = entries.count("\n") + bool(entries)
        self._entry_of_run = PerType(np.int32)
        self._runs = Runs(self._readings(entries))
        self._single = PerType(np.int32)  # the symbol by which a type is listed alone, or -1

    def _readings(self, entries: str) -> Iterator[bytes]:
        """Each way in which each entry may stand in the corpus, as a line of tokens."""
        retyped = tokenizer_for(self._settings).retyped
        lines = (match[0] for match in re.finditer(".+", entries))
        number = 0
        while batch := list(islice(lines, _ENTRIES_AT_ONCE)):
            readings: list[str] = []
            numbers: list[int] = []
            for entry, tokens in zip(batch, tokenize(batch, self._settings), strict=True):
                as_one_token = "_".join(tokens), entry.replace(" ", "_"), *retyped(entry)
                distinct = {" ".join(tokens), *as_one_token} - {""}
                readings += distinct
                numbers += [number] * len(distinct)
                number += 1
            self._entry_of_run.extend(np.array(numbers))
            yield "\n".join([*readings, ""]).encode(errors="replace")

    @property
    def reach(self) -> int:
        """How many tokens a match may go on past its first. 0 if every entry is one token."""
        return self._runs.longest - 1

    def learn(self, types: bytes) -> None:
        """Take note of the corpus's next types."""
        symbols = self._runs.learn(words_of(types, self._settings.lemma))
        if COLUMN_SEPARATOR in types:
            for readings in self._other_names(types):
                others = self._runs.symbols_of(readings)
                symbols = np.where(self._runs.is_end[others], others, symbols)
        self._single.extend(np.where(self._runs.is_end[symbols], symbols, -1))

    def _other_names(self, types: bytes) -> Iterator[bytes]:
        """Each further way in which an entry can name one tagged type, for all the types."""
        by_lemma = self._settings.lemma or tokenizer_for(self._settings).gives_stems
        if by_lemma:  # Whichever of the two is counted, the entry may be the other.
            yield words_of(types, not self._settings.lemma)
        for form, tag in product(("word", "lemma") if by_lemma else ("word",), ("tag", "pos")):
            yield self._with_tags(types, form, tag)

    def _with_tags(self, types: bytes, form: str, tag: str) -> bytes:
        """Each type as two of its columns, spelled as the entry `을/JKO` is."""
        # Kiwi adds `-I` or `-R` to the tag of some verbs, but its lists leave that out.
        tags = (each.removesuffix(b"-I").removesuffix(b"-R") for each in column(types, tag))
        text = as_lines(list(map(b"/".join, zip(column(types, form), tags, strict=True))))
        return tokenizer_for(self._settings).normalize(text.decode()).encode()

    @property
    def listed_types(self) -> Mask:
        """For each type, whether it is an entry by itself."""
        return self._single.values >= 0

    def find(self, tokens: U32, limit: int, may_overlap: bool) -> Found:
        """The longest entry of several tokens that starts at each place before `limit`."""
        return self._runs.find(tokens, limit, self._stops, may_overlap)

    def covers(self, tokens: U32) -> Mask:
        """For each token, whether it lies in a match of some entry."""
        symbols = self._single.of(tokens)
        self._runs.was_seen[symbols] = True
        covered = symbols >= 0
        if self.reach:
            starts, lengths, _ = self.find(tokens, len(tokens), may_overlap=True)
            for step in range(lengths.max(initial=0)):
                covered[starts[lengths > step] + step] = True
        return covered

    @property
    def matched(self) -> Mask:
        """For each entry, whether it has matched so far."""
        matched = np.zeros(self.size, bool)
        matched[self._entry_of_run.values[self._runs.was_seen[self._runs.nodes]]] = True
        return matched
