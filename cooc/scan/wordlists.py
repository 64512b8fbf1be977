"""Stop lists and vocabulary lists."""

import os
import re
from collections.abc import Iterable

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError
from cooc.model.settings import Settings
from cooc.readers.decoding import read_lines
from cooc.tokenizers.rules import normalize, split

WordList = StrPath | Iterable[str]
"""A file, or the words themselves."""

# `#word` alone is a hashtag, and `#` or `|` alone is a word.
_COMMENT = re.compile(r"^\s*(#\S*\s+[^#\s]|\|.*\S).*|(?<=\S)\s+(#\s|\|).*")
_COMMA_AFTER_WORD = re.compile(r"[^\W\d][\"']?[,;]")
_LIST_OF_FIELDS = re.compile(r"(\S+[,;] ){2}|\".*\"[,;] ?\"")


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
    lines = [" ".join(words) for line in lines if (words := split(_COMMENT.sub("", line)))]
    with_commas = sum(bool(_COMMA_AFTER_WORD.search(line)) for line in lines)
    if 2 * with_commas > len(lines) or any(map(_LIST_OF_FIELDS.match, lines)):
        raise DataError(
            f"{name} seems to separate its words with commas or semicolons, which can also be "
            "part of a word. Put one word on each line."
        )
    if all(len(line) > 2 and line[0] == line[-1] == '"' for line in lines):  # a column of CSV
        return [line[1:-1] for line in lines]
    return lines
