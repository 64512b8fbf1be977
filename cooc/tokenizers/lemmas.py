"""Lemmas for `words`, from simplemma's dictionaries, which need no context."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from cooc.model.settings import TokenSettings
from cooc.tokenizers import tokenizer_for

# A loaded dictionary takes up to this many times the size of its unpacked file.
_LOADED_SIZE = 30


@cache
def _dictionaries() -> Any:
    from simplemma.strategies.dictionaries import dictionary_factory

    return dictionary_factory


def languages_with_lemmas() -> list[str]:
    return sorted(_dictionaries().SUPPORTED_LANGUAGES)


@cache
def dictionary_bytes(language: str) -> int:
    import lzma

    packed = (_dictionaries().DATA_FOLDER / f"{language}.plzma").read_bytes()
    return _LOADED_SIZE * len(lzma.decompress(packed))


def lemmatize(words: Sequence[str], settings: TokenSettings) -> list[str]:
    """The lemma of each normalized word. A word that the dictionary lacks is its own lemma.

    simplemma can also guess from affixes, but that takes several times as long.
    """
    from simplemma.strategies import DictionaryLookupStrategy

    look_up, language = DictionaryLookupStrategy().get_lemma, settings.language or ""
    normalize = cache(tokenizer_for(settings).normalize)
    # The dictionary would turn "don't" into "do".
    lemmas = (None if word.endswith("n't") else look_up(word, language) for word in words)
    return [
        "_".join(normalize(lemma).split()) if lemma and lemma != word else word
        for word, lemma in zip(words, lemmas, strict=True)
    ]
