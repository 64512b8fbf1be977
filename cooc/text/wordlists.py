"""Stop lists and vocabulary lists."""

import os
import re
from collections.abc import Iterable

from cooc.errors import DataError
from cooc.settings import Settings
from cooc.storage.output import StrPath
from cooc.text.decoding import read_lines
from cooc.text.tokenizers import normalize, split

WordList = StrPath | Iterable[str]
"""A file, or the words themselves."""

_COMMA_SEPARATED = re.compile(r"[^\W\d][\"']?[,;]")


def read_word_list(words: WordList | None, settings: Settings) -> str | None:
    """The distinct words of a list, normalized as the corpus is, in the form of `Settings`."""
    if words is None:
        return None
    if isinstance(words, str | os.PathLike):
        words = _entries(read_lines(words, settings), os.fspath(words))
    return " ".join(sorted(set(split(normalize(" ".join(words), settings)))))


def _entries(lines: list[str], name: str) -> list[str]:
    rows = [fields for fields in map(split, lines) if fields]
    # `cooc vocab` writes id, word and count. GloVe's lists have word and count.
    if all(len(row) in (2, 3) and "".join(row[:-2] + row[-1:]).isdecimal() for row in rows):
        return [row[-2] for row in rows]
    rows = [row for row in rows if not (row[0] == "#" and len(row) > 1)]
    if 2 * sum(bool(_COMMA_SEPARATED.search(" ".join(row))) for row in rows) > len(rows):
        raise DataError(
            f"{name} seems to separate its words with commas or semicolons, which can also be "
            "part of a word. Put one word on each line."
        )
    return [word for row in rows for word in row]
