"""`japanese`: words from SudachiPy, in its shortest units, which the treebanks also use."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from operator import itemgetter
from typing import Any

from cooc.base.errors import needs_extra
from cooc.runtime.budget import MIB
from cooc.tokenizers.protocols import Passage, Tagger, Token

# Sudachi's tags by how they start. The first match holds.
_PARTS_OF_SPEECH = {
    "PROPN": ("名詞-固有名詞",),
    "NUM": ("名詞-数詞",),
    "AUX": ("助動詞", "名詞-助動詞語幹", "形状詞-助動詞語幹"),
    "NOUN": ("名詞", "接頭辞", "接尾辞-名詞的"),
    "PRON": ("代名詞",),
    "VERB": ("動詞",),
    "ADJ": ("形容詞", "形状詞"),
    "DET": ("連体詞",),
    "ADV": ("副詞",),
    "CCONJ": ("接続詞",),
    "INTJ": ("感動詞",),
    "SCONJ": ("助詞-接続助詞", "助詞-準体助詞"),
    "PART": ("助詞-終助詞", "接尾辞"),
    "ADP": ("助詞",),
    "PUNCT": ("補助記号-句点", "補助記号-読点", "補助記号-括弧"),
    "SYM": ("補助記号", "記号"),
}
# Sudachi takes 49,149 bytes at once. Longer passages are cut, after a sentence if possible.
_WITHIN_LIMIT = re.compile(r".{1,4000}(?:$|。)|.{4000}", re.DOTALL)


class Japanese(Tagger):
    model_bytes = 240 * MIB  # mostly the mapped dictionary

    def tag(self, passages: Iterable[str], threads: int) -> Iterator[Passage]:
        tokenizer, tags = _sudachi()
        for passage in passages:
            tokens: list[Token] = [
                (each.surface(), each.dictionary_form()) + tags[each.part_of_speech_id()]
                for text in _WITHIN_LIMIT.findall(passage)
                for each in tokenizer.tokenize(text)
            ]
            # Every character is in one token, white space too.
            edges = array("q", [0, *accumulate(map(len, map(itemgetter(0), tokens)))])
            yield Passage(tokens, edges[:-1], edges[1:])


@cache
def _sudachi() -> tuple[Any, list[tuple[str, str]]]:
    """The tokenizer, and for each of its ids the part of speech and the tag."""
    with needs_extra("japanese", "--tokenizer japanese"):
        import sudachidict_core  # noqa: F401  # Without it, Sudachi's own error names no remedy.
        from sudachipy import Dictionary, SplitMode
    dictionary = Dictionary()
    tags: list[tuple[str, str]] = []
    while levels := dictionary.pos_of(len(tags)):
        tag = "-".join(level for level in levels[:4] if level != "*")
        matching = (pos for pos, starts in _PARTS_OF_SPEECH.items() if tag.startswith(starts))
        tags.append((next(matching, "X"), tag))
    return dictionary.tokenizer(SplitMode.A), tags
