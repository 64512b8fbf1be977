"""Ready-made tokens, from a tagger or a treebank, as the types of a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from cooc.base.arrays import I64
from cooc.base.records import record
from cooc.model.corpus import COLUMN_SEPARATOR
from cooc.model.documents import Tagged
from cooc.readers.cutting import as_one_chunk
from cooc.scan.interning import Chunks
from cooc.tokenizers.protocols import Tokenizer

_MOST_REMEMBERED = 2**15  # types, which take about 15 MB


@record
class TaggedTypes:
    types: Chunks  # one for each token
    starts: I64  # in the block's text
    ends: I64
    sentence_starts: I64 | None  # also in the text; None if the source does not know them

    @classmethod
    def of(cls, batches: Sequence[tuple[int, Tagged]], tokenizer: Tokenizer) -> "TaggedTypes":
        """Each batch comes after the place in the block at which its text starts."""
        types, starts, ends, sentences = [], [], [], []
        for place, tagged in batches:
            if tagged.sentences is not None:
                sentences.append(place + tagged.starts[tagged.sentences])
            if not isinstance(tagged.tokens, bytes):
                found = list(types_of(tagged.tokens, tokenizer))
                tagged = packed(found, tagged.starts, tagged.ends)
            assert isinstance(tagged.tokens, bytes)
            types.append(tagged.tokens)
            starts.append(place + tagged.starts)
            ends.append(place + tagged.ends)
        known = np.concatenate(sentences) if sentences else None
        return cls(Chunks.of(b" ".join(types)), np.concatenate(starts), np.concatenate(ends), known)


def types_of(tokens: Iterable[tuple[str, ...]], tokenizer: Tokenizer) -> Iterator[bytes]:
    """Each token's type, or nothing if it is no word. A space inside a column becomes `_`."""
    return map(_remembered_types(tokenizer).__getitem__, tokens)


def packed(types: list[bytes], starts: I64, ends: I64) -> Tagged:
    """The tokens that are words, in a form that passes quickly from one process to another."""
    kept = slice(None) if all(types) else np.fromiter(map(bool, types), bool, len(types))
    return Tagged(b" ".join(types), starts[kept], ends[kept])


class _Types(dict[tuple[str, ...], bytes]):
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer

    def __missing__(self, token: tuple[str, ...]) -> bytes:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()  # It fills again with the types that are common.
        columns = [*map(self._tokenizer.normalize, token[:2]), *token[2:]]
        columns = list(map(as_one_chunk, columns))
        is_word = columns[0] and self._tokenizer.keeps(columns[0])
        encoded = [column.encode(errors="replace") for column in columns]
        self[token] = result = COLUMN_SEPARATOR.join(encoded) if is_word else b""
        return result


_remembered_types = lru_cache(maxsize=1)(_Types)
