"""The two kinds of tokenizer: rules that see one chunk, and taggers that need its sentence."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cooc.model.settings import TokenSettings

# NFC sorts a run of combining marks in quadratic time, so a run this long is cut up first.
_LONGEST_RUN_OF_MARKS = 4096


def compose(text: str) -> str:
    """Text in NFC."""
    if len(text) <= _LONGEST_RUN_OF_MARKS or text.isascii():
        return unicodedata.normalize("NFC", text)
    if unicodedata.is_normalized("NFC", text):  # which says no at once to marks out of order
        return text
    import regex

    runs = regex.split(rf"(?:\G|(?<!\p{{M}}))(\p{{M}}{{{_LONGEST_RUN_OF_MARKS}}})", text)
    return "".join(unicodedata.normalize("NFC", run) for run in runs)


class Tokenizer:
    options: tuple[str, ...] = ()
    """Which of `language` and `user_words` it takes."""

    gives_stems = False
    """Whether its verbs are bare stems, which people name by their dictionary forms."""

    def __init__(self, settings: TokenSettings) -> None:
        self.settings = settings

    def normalize(self, text: str) -> str:
        """The spelling that the vocabulary uses, for corpora, word lists and queries alike."""
        text = compose(text)
        return text if self.settings.keep_case else text.lower()

    def keeps(self, token: str) -> bool:
        """Whether a token that came ready-made, as from a treebank, counts as a word."""
        return True

    def retyped(self, word: str) -> list[str]:
        """How else the vocabulary may spell a normalized word, where keyboards cannot type it."""
        return []

    def stems(self, word: str) -> list[str]:
        """The tokens that someone may mean who asks for a word by its dictionary form."""
        return []


class Rules(Tokenizer, ABC):
    """Rules run once for each distinct chunk of a corpus, so even slow ones cost little."""

    @abstractmethod
    def split(self, lines: str) -> str:
        """The words of each line as they are written, with white space between them.

        Line feeds stay where they are, and no line may affect another.
        """

    def tokenize(self, lines: str) -> tuple[str, str]:
        """`split`, and the same words in the vocabulary's spelling."""
        written = self.split(lines)
        return written, self.normalize(written)


class AsGiven(Rules):
    """Another tokenizer's spelling and choice of words, for text whose chunks are its tokens."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer.settings)
        self._tokenizer = tokenizer

    def normalize(self, text: str) -> str:
        return self._tokenizer.normalize(text)

    def split(self, lines: str) -> str:
        tokens = zip(lines.split("\n"), self.normalize(lines).split("\n"), strict=True)
        keeps = self._tokenizer.keeps
        return "\n".join(written if word and keeps(word) else "" for written, word in tokens)


Token = tuple[str, str, str, str]
"""A word, its lemma, its Universal Dependencies part of speech and the tagger's own tag."""


class Passage(NamedTuple):
    """What a tagger found in a passage."""

    tokens: list[Token]
    starts: Sequence[int]  # the character at which each token starts
    ends: Sequence[int]


class Tagger(Tokenizer, ABC):
    """A model that reads whole passages, and also knows lemmas and parts of speech."""

    model_bytes: int
    """The memory that one copy of the model takes at work."""

    joins_lines = True
    """Whether a passage goes on past a line end that falls in the middle of a sentence."""

    has_threads = False
    """Whether the model uses many cores by itself. Otherwise each core gets a process."""

    @abstractmethod
    def tag(self, passages: Iterable[str], threads: int) -> Iterator[Passage]:
        """The tokens of each passage. It may read a few passages ahead, but not all of them."""
