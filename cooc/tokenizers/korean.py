"""`korean`: morphemes from Kiwi."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from cooc.base.errors import DataError, needs_extra
from cooc.runtime.budget import MIB
from cooc.tokenizers.protocols import Passage, Tagger, Token

# Kiwi's tags by how they start. The first match holds.
_PARTS_OF_SPEECH = {
    "PROPN": ("NNP",),
    "NOUN": ("NN", "XR"),
    "PRON": ("NP",),
    "NUM": ("NR", "SN", "W_SERIAL"),
    "VERB": ("VV",),
    "ADJ": ("VA", "VCN"),
    "AUX": ("VX", "VCP", "EP"),
    "DET": ("MM",),
    "CCONJ": ("MAJ", "JC"),
    "ADV": ("MAG",),
    "INTJ": ("IC",),
    "ADP": ("J",),
    "SCONJ": ("EC",),
    "PART": ("E", "XP", "XS", "Z_"),
    "PUNCT": ("SF", "SP", "SS", "SE", "SO"),
    "SYM": ("SW", "SB", "W_"),
}
_PROPER_NOUN = "NNP"
_ROOTS, _ADJECTIVE_SUFFIX = ("XR", "NNG"), "XSA"
# A bonus to the log probability of a listed word, so that it beats a likelier cut into two.
_USER_WORD_SCORE = 15.0


class Korean(Tagger):
    options = ("user_words",)
    model_bytes = 380 * MIB
    gives_stems = True
    joins_lines = False
    has_threads = True

    def tag(self, passages: Iterable[str], threads: int) -> Iterator[Passage]:
        kiwi = _kiwi(self.settings.user_words, threads)
        for morphemes in kiwi.tokenize(map(self._in_lower_case, passages)):
            tokens: list[Token] = []
            for each in morphemes:
                form, tag = each.form, each.tag
                if tag.startswith(_ADJECTIVE_SUFFIX) and tokens and tokens[-1][3] in _ROOTS:
                    # 지루하다 is cut into 지루, 하 and 다. The root carries the whole adjective.
                    root, _, _, root_tag = tokens[-1]
                    tokens[-1] = root, f"{root}{form}다", "ADJ", root_tag
                tokens.append((form, each.lemma, _part_of_speech(tag), tag))
            starts, ends = [each.start for each in morphemes], [each.end for each in morphemes]
            yield Passage(tokens, starts, ends)

    def _in_lower_case(self, passage: str) -> str:
        """So that `--user-words` match in any case, unless that would move the characters."""
        lowered = self.normalize(passage)
        return lowered if len(lowered) == len(passage) else passage

    def retyped(self, word: str) -> list[str]:
        """An ending such as `ㄴ다` starts with a final consonant, which no keyboard has."""
        name = unicodedata.name(word[:1] or " ", "").replace("HANGUL LETTER", "HANGUL JONGSEONG")
        try:
            return [unicodedata.lookup(name) + word[1:]] if "JONGSEONG" in name else []
        except KeyError:  # a vowel
            return []

    def stems(self, word: str) -> list[str]:
        """`좋다` is counted as `좋`, but `바다` is no form of `바`."""
        if not word.endswith("다"):
            return []
        [passage] = self.tag([word], 1)
        return [stem for stem, lemma, *_ in passage.tokens if lemma == word != stem]


@lru_cache(maxsize=1)
def _kiwi(user_words: str | None, threads: int) -> Any:
    with needs_extra("korean", "--tokenizer korean"):
        from kiwipiepy import Kiwi
    kiwi = Kiwi(num_workers=threads, load_multi_dict=False)  # no entries with spaces in them
    for entry in (user_words or "").splitlines():
        word, _, tag = entry.rpartition("/")
        if not (word and tag.isascii() and tag.isalpha()):
            word, tag = entry, _PROPER_NOUN
        try:
            kiwi.add_user_word(word, tag.upper(), score=_USER_WORD_SCORE)
        except ValueError as error:
            raise DataError(f"Kiwi cannot take '{entry}' from --user-words: {error}") from None
    return kiwi


@cache
def _part_of_speech(tag: str) -> str:
    return next((pos for pos, tags in _PARTS_OF_SPEECH.items() if tag.startswith(tags)), "X")
