"""Ready-made tokens, from a tagger, a treebank or a Python list, as the types of a corpus."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, repeat

import numpy as np

from cooc.base.arrays import I64
from cooc.base.records import record
from cooc.model.corpus import COLUMN_SEPARATOR
from cooc.model.documents import Tagged
from cooc.readers.cutting import SEPARATORS
from cooc.scan.interning import Chunks
from cooc.tokenizers.protocols import Tokenizer

_SPACES = re.compile(f"[{SEPARATORS}]+")


@record
class TaggedTypes:
    types: Chunks  # one for each token
    starts: I64  # in the block's text
    ends: I64
    sentence_starts: I64 | None  # also in the text; None if the source does not know them

    @classmethod
    def of(cls, batches: Sequence[tuple[int, Tagged]], tokenizer: Tokenizer) -> "TaggedTypes":
        """Each batch comes after the place in the block at which its text starts."""
        types: list[bytes] = []
        for _, tagged in batches:
            columns = [tagged.words, tagged.lemmas, tagged.pos, tagged.tags]
            tokens = zip(*(column for column in columns if column is not None), strict=True)
            types += map(_as_type, tokens, repeat(tokenizer))

        kept = np.fromiter(map(bool, types), bool, len(types))
        starts = np.concatenate([place + tagged.starts for place, tagged in batches])
        ends = np.concatenate([place + tagged.ends for place, tagged in batches])
        known = [
            place + tagged.starts[tagged.sentences]
            for place, tagged in batches
            if tagged.sentences is not None
        ]
        sentences = np.concatenate(known) if known else None
        return cls(Chunks.of(b" ".join(compress(types, kept))), starts[kept], ends[kept], sentences)


@lru_cache(maxsize=2**14)  # about 8 MB, for the types that come in every block
def _as_type(token: tuple[str, ...], tokenizer: Tokenizer) -> bytes:
    """A token's type, or nothing if it is no word. A space inside a column becomes `_`."""
    columns = [*map(tokenizer.normalize, token[:2]), *token[2:]]
    columns = [_SPACES.sub("_", column.strip(SEPARATORS)) for column in columns]
    if not columns[0] or not tokenizer.keeps(columns[0]):
        return b""
    return COLUMN_SEPARATOR.join(column.encode(errors="replace") for column in columns)
