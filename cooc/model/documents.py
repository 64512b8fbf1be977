"""What readers give: text, cut into documents that have fields."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from cooc.base.arrays import I64
from cooc.base.records import record


@record
class Tagged:
    """Tokens that a treebank or a tagger has already found in some text."""

    # Each token's columns, as `corpus.COLUMNS` lists them. On its way to the scanner, this becomes
    # the tokens' types, with a space between each two.
    tokens: Sequence[tuple[str, ...]] | bytes
    starts: I64  # where each is written, in bytes from the start of the text; never falling
    ends: I64
    sentences: I64 | None = None  # the first token of each sentence, if the source knows them


@record
class Documents:
    """Consecutive documents of one file.

    A long document goes on in the next batch: text before the first of `starts` belongs to the
    last document that began. Text never ends inside a word or a CRLF, and white space lies
    between any two documents in it.
    """

    file: str
    text: bytes  # UTF-8
    starts: I64  # where each document begins, in bytes
    rows: I64 | None = None  # the row or line of each; None if the whole file is one document
    # For each field, a value for each document, or one string that holds for them all.
    fields: Mapping[str, Sequence[str] | str] = field(default_factory=dict)
    tagged: Tagged | None = None
    # Plain UTF-8 is passed on undecoded, because the scanner decodes only distinct chunks. This
    # is then the line (if known) and byte of the file at which the text starts, for the error.
    unchecked_from: tuple[int | None, int] | None = None
    is_split: bool = False  # whether each chunk is a token, as from a Python caller's lists

    @property
    def has_tokens(self) -> bool:
        return self.is_split or self.tagged is not None
