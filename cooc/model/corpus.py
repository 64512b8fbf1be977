"""A corpus: text as token ids, on its way from the scanner or an index to counts or an index.

A token is one uint32: the id of its type, and below that four bits that say what begins at it.
In `Hi there.⏎⏎Hi`, the tokens are

    0 << 4 | NEW_DOCUMENT,   1 << 4,   0 << 4 | NEW_PARAGRAPH

A type is a word, or for tagged text a word with its lemma, part of speech and tag.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from cooc.base.arrays import I64, U32
from cooc.base.records import record

if TYPE_CHECKING:  # A query needs this module's constants, and must start fast.
    from cooc.model.documents import Documents

BREAK_BITS = 4
BREAKS = 2**BREAK_BITS - 1
MAX_TYPES = 2 ** (32 - BREAK_BITS)

LINE, SENTENCE, PARAGRAPH, DOCUMENT = 1, 2, 4, 8
BOUNDARY_BITS = {"line": LINE, "sentence": SENTENCE, "paragraph": PARAGRAPH, "file": DOCUMENT}
"""`token & BOUNDARY_BITS[boundary]` is set on the first token of each unit."""

# A paragraph also starts a line and a sentence, and a document starts all three.
NEW_PARAGRAPH = PARAGRAPH | SENTENCE | LINE
NEW_DOCUMENT = DOCUMENT | NEW_PARAGRAPH

COLUMNS = ("word", "lemma", "pos", "tag")
COLUMN_SEPARATOR = b"\xff"
"""Joins the columns of a type. UTF-8 never has this byte. Columns at the end may be left out."""

DROPPED = b"\xfe"
"""The word of every token that a word list or `--pos` dropped. It only holds their positions."""


@record
class Written:
    """A block as it was written. Places count bytes from the start of the whole corpus's text.

    Tokens may trail the text by a few words, which then come at the start of the next block.
    """

    text: bytes  # the next part of the corpus's text
    starts: I64  # of each token
    ends: I64
    documents: Sequence[tuple[int, "Documents"]]  # each batch in `text`, after the place it starts


@record
class Block:
    """The next tokens of a corpus."""

    tokens: U32
    new_types: bytes  # the types that take the next ids, each followed by a line feed
    written: Written | None = None  # only on the way to an index
    # What the text after the last token begins. The next block's first token repeats it, so it
    # matters only where a corpus is cut up for a cluster.
    trailing_breaks: int = 0

    @property
    def new_type_count(self) -> int:
        # This is ten times as fast as `bytes.count`, and lets other threads run.
        return int(np.count_nonzero(np.frombuffer(self.new_types, np.uint8) == ord("\n")))


Corpus = Iterator[Block]
"""It can be read once. A rewrite, such as joining phrases, is a function from one to another."""
