"""`words`: Unicode's word boundaries, with the changes that counting words needs.

A word is a run of letters, marks and digits. ICU says where one ends in scripts that have no
spaces, and whether a sign such as Hebrew's `״` or Persian's zero-width non-joiner lies inside
one. Latin punctuation has rules of our own, since ICU keeps `_dined_` and `end.Next` whole, and so
does a change of script, since ICU cuts up `제2차`.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, partial

from cooc.tokenizers.protocols import Rules, compose

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai and Lao, Myanmar, Khmer
    "\u3005-\u3007\u3041-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff\U000e0100-\U000e01ef"  # Han and its variants
)
# Armenian's and Hebrew's abbreviation marks, Arabic's number signs, and the joiners.
_INNER_SIGNS = "\u055f\u05f3\u05f4\u066b\u066c\u200c\u200d"
# Soft hyphens, word joiners and direction marks, which no reader sees.
_INVISIBLE = "\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"

_FOR_ICU = f"[{_UNSPACED}{_INNER_SIGNS}]"
_BREAK = "\0"  # No chunk holds it.
_OVERRULED_BREAK = f"{_BREAK}(?<!{_FOR_ICU}{_BREAK})(?!{_FOR_ICU})"

_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}{_INVISIBLE}]"
_WORD = rf"""
    [\p{{L}}\p{{N}}] {_LETTER}*+
    (?: (?: ['’]                          # don't
          | [{_INNER_SIGNS}]++            # where ICU found no boundary
          | (?<=\d) [.,] (?=\d)           # 3.14
          | (?<=[lL]) · (?=[lL])          # Catalan; elsewhere the dot parts the items of a list
          | (?<=[א-ת]) " (?=[א-ת])        # a Hebrew abbreviation, as keyboards type it
        )
        [\p{{L}}\p{{M}}\p{{N}}] {_LETTER}*+
    )*+
"""
# Several plain words and the spaces between them need only one match.
_PLAIN_WORDS = r"[A-Za-z0-9가-힣 \n]*[ \n]"
# These marks never lie in a word. With them gone first, most of a text is plain words.
_OUTER_MARKS = [(",\n", "\n"), (".\n", "\n"), *((mark, " ") for mark in "()-:;/")]

# Short words that join the next with an apostrophe, as in "l'eau".
_ELIDED = {
    "fr": "c|d|j|l|m|n|s|t|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": "c|d|l|m|n|s|t|v|un|(?:a|da|de|ne|su|co|que|be)ll|gl|quest|quant|tutt|senz|anch|com|dov",
    "ca": "d|l|m|n|s|t",
}
_DOTLESS_I_LANGUAGES = ("tr", "az")

_LIGATURES_AND_WIDE_FORMS = "\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
_VARIATION_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_RESPELLED = f"[{_LIGATURES_AND_WIDE_FORMS}{_INVISIBLE}{_VARIATION_SELECTORS}]"


class Words(Rules):
    options = ("language",)

    def split(self, lines: str) -> str:
        lines = _with_icu_breaks(lines)
        for mark, blank in _OUTER_MARKS:
            lines = lines.replace(mark, blank)
        return " ".join(self._find_words(lines))

    @cached_property
    def _find_words(self) -> Callable[[str], list[str]]:
        import regex  # `re` has no Unicode properties, and its \w misses combining marks.

        patterns = [_PLAIN_WORDS, _WORD]
        if elided := _ELIDED.get(self.settings.language or ""):
            patterns.insert(1, rf"(?i: {elided} ) ['’] (?=\p{{L}})")
        pattern = regex.compile("|".join(patterns), regex.VERBOSE | regex.V1)
        return partial(pattern.findall, concurrent=False)  # or it gives up the GIL at every match

    def normalize(self, text: str) -> str:
        if not text.isascii():
            text = compose(re.sub(_RESPELLED, _plain_letters, text)).replace("’", "'")
        if self.settings.keep_case:
            return text
        if self.settings.language in _DOTLESS_I_LANGUAGES:
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()  # Python would keep the dot, as a mark of its own.

    def keeps(self, token: str) -> bool:
        return any(map(str.isalnum, token))


def _plain_letters(match: re.Match[str]) -> str:
    """`ﬁ` is `fi`, `Ａ` is `A`, and what cannot be seen is nothing."""
    return unicodedata.normalize("NFKC", match[0]) if match[0].isalnum() else ""


def _with_icu_breaks(lines: str) -> str:
    """Put a space at each of ICU's boundaries that lies beside a character in `_FOR_ICU`."""
    result: list[str] = []
    done = 0
    needs_icu = re.compile(_FOR_ICU)  # here, so that a query for one word does not wait for it
    while found := needs_icu.search(lines, done):
        from icu4py.breakers import WordBreaker

        start = lines.rfind("\n", 0, found.start()) + 1
        end = lines.find("\n", found.start()) + 1 or len(lines)
        broken = _BREAK.join(WordBreaker(lines[start:end], "und"))
        result += lines[done:start], re.sub(_OVERRULED_BREAK, "", broken).replace(_BREAK, " ")
        done = end
    return "".join([*result, lines[done:]])
