"""What a word is. These rules run once for each distinct chunk of text between white space."""

import unicodedata
from collections.abc import Callable
from functools import cache, partial

from cooc.model.settings import Settings

SEPARATORS = (
    " \n\r\t\v\f\0\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
)
"""What `str.split` splits at, and NUL and the byte-order mark."""

_HAN = r"[\p{Han}&&[\p{L}\p{N}]]"
_LETTER = r"[[\p{L}\p{M}\p{N}]--\p{Han}]"
_WORD = rf"""
    {_HAN} \p{{M}}*
  | (?! \p{{Variation_Selector}} )  # invisible, and left over from an emoji
    {_LETTER}++ (?: (?: ' | (?<=\d) [.,] (?=\d) ) {_LETTER}++ )*+
"""
_IDLE_MARKS = [(",\n", "\n"), (".\n", "\n"), *((mark, " ") for mark in '()"-:;/')]


def normalize(text: str, settings: Settings) -> str:
    """The spelling that the vocabulary uses, for corpora, word lists and queries alike."""
    text = unicodedata.normalize("NFC", text)
    if not settings.tokens.keep_case:
        text = text.lower()
    return text.replace("’", "'") if settings.tokens.tokenizer == "words" else text


def space_out(text: str, settings: Settings) -> str:
    """Normalize text and put spaces between its words. Line feeds stay where they are."""
    text = normalize(text, settings)
    if settings.tokens.tokenizer == "period":
        return text.replace(".", " .")
    if settings.tokens.tokenizer == "words":
        # For speed alone: with the commonest marks gone, most words need no match of their own.
        for mark, blank in _IDLE_MARKS:
            text = text.replace(mark, blank)
        return " ".join(_find_words()(text))
    return text  # Korean is spaced out before it is cut into chunks: it needs the sentence.


def split(text: str) -> list[str]:
    return text.replace("\0", " ").replace("\ufeff", " ").split()


@cache
def _find_words() -> Callable[[str], list[str]]:
    import regex  # `re` has no Unicode properties, and its \w misses combining marks.

    # The first branch takes a stretch of plain words, with their spacing, in one match.
    pattern = regex.compile(rf"[a-z0-9가-힣 \n]*[ \n] | {_WORD}", regex.VERBOSE | regex.V1)
    return partial(pattern.findall, concurrent=False)  # or it gives up the GIL at every match
