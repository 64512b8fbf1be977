"""Places in a text. Python and taggers count characters, while the scanner counts bytes."""

from collections.abc import Sequence

import numpy as np

from cooc.base.arrays import I64
from cooc.tokenizers.sentences import sentence_ends


def in_bytes(places: Sequence[int] | I64, text: bytes | bytearray) -> I64:
    """For `né 1`, the characters 0, 2 and 4 are the bytes 0, 3 and 5."""
    data = np.frombuffer(text, np.uint8)
    is_continuation = data & 0xC0 == 0x80
    characters = np.append(np.flatnonzero(~is_continuation), len(data))
    return characters[np.asarray(places, np.int64)]


def sentence_starts(text: bytes | bytearray) -> I64:
    """The bytes from which on the next token begins a sentence."""
    return in_bytes(sentence_ends(text.decode()), text)
