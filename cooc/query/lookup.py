"""From words as people type them to rows, or to an error that suggests spellings."""

from collections.abc import Callable, Iterable

import numpy as np

from cooc.base.arrays import I64
from cooc.base.errors import WordError
from cooc.model.space import Space
from cooc.model.suggestions import close_spellings
from cooc.tokenizers.rules import normalize

Words = str | Iterable[str]
OnError = Callable[[WordError], object] | None
"""Takes the error of each word that cannot be answered. With None, the first is raised."""

_MOST_ADVISED = 20  # Each costs a pass over the vocabulary, and nobody reads more.


def find_ids(space: Space, words: list[str]) -> list[int | None]:
    return space.vocabulary.find([normalize(word, space.origin.build) for word in words])


def resolve(
    space: Space, words: Words, on_error: OnError = None, need_contexts: bool = True
) -> I64:
    """The ids of the words that can be answered."""
    words = [words] if isinstance(words, str) else list(words)
    ids, failures = [], 0
    for word, word_id in zip(words, find_ids(space, words), strict=True):
        if word_id is None:  # Lowercasing can give a spelling that NFC would change again.
            [word_id] = space.vocabulary.find([word]) if not word.isascii() else [None]
        if word_id is None:
            advice = _advice(space, word) if failures < _MOST_ADVISED else ""
            error = WordError(f"'{word}' is not in the vocabulary of {space.name}.{advice}")
        elif need_contexts and not space.norms[word_id]:
            error = WordError(
                f"'{word}' has no contexts in {space.name}, so there is nothing to go by. Try "
                "more text or a wider --window."
            )
        else:
            ids.append(word_id)
            continue
        if on_error is None:
            raise error
        on_error(error)
        failures += 1
    return np.array(ids, np.int64)


def _advice(space: Space, word: str) -> str:
    if spellings := close_spellings(space.vocabulary, normalize(word, space.origin.build)):
        return f" Did you mean {', '.join(spellings)}?"
    return " `cooc vocab` lists its words."
