"""A space: words, a row of numbers for each, and how they were made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cooc.base.arrays import F32, F64, I64, Array, narrowed, read_only
from cooc.base.errors import UsageError
from cooc.model.origin import Kind, Origin
from cooc.model.rows import Cells, Vectors
from cooc.model.settings import with_lists_on_one_line
from cooc.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORD_ORDER_DISTANCES = (1, 2)
"""`--word-order` also counts the word at each of these distances to the right, on its own."""

_SUMMED_CELLS = 2**20  # at a time, so that a mapped file need not be resident


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Counts, PPMI weights or dense vectors, from `build`, `merge`, `ppmi`, `svd` or `load`.

    Words are looked up as queries are, so case does not matter unless the space keeps it:

        "King" in space    whether the word has a row
        space.id("King")   the number of its row
        space["King"]      the row itself, as a NumPy array
    """

    origin: Origin
    vocabulary: Vocabulary
    rows: Cells | Vectors
    norms: F64
    path: Path | None = None
    # A function, because checking these in a file takes time that most commands need not spend.
    read_word_order: Callable[[], tuple[Cells, ...]] = tuple

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        return f"<Space of {self.kind}, {len(self):,} words>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds all the numbers, so it does not need the file that they came from."""
        word_order = partial(tuple, self.word_order)
        return Space, (self.origin, self.vocabulary, self.rows, self.norms, self.path, word_order)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        from cooc.query.lookup import find_ids

        self.vocabulary.prepare_for_lookups()
        return isinstance(word, str) and find_ids(self, [word])[0] is not None

    def __getitem__(self, word: str) -> Array:
        """A copy of the word's vector, or of its counts or weights with every word."""
        word_id = self.id(word)
        if isinstance(self.rows, Vectors):
            return self.rows.band(slice(word_id, word_id + 1)).data[0].copy()
        return self.rows.row(word_id).dense(len(self))[0]

    def id(self, word: str) -> int:
        """The number of the word's row and column. An unknown word raises `WordError`."""
        # What a typed word means depends on the tokenizer, which lies above this layer.
        from cooc.query.lookup import resolve

        if not isinstance(word, str):
            raise UsageError(
                f"A word must be a string, not {word!r:.60}. For a row by its number, use the "
                "space's `matrix` or `vectors`."
            )
        self.vocabulary.prepare_for_lookups()
        return int(resolve(self, word, need_contexts=False)[0])

    @property
    def kind(self) -> Kind:
        return self.origin.kind

    @property
    def name(self) -> str:
        return str(self.path or "this space")

    @property
    def fixed_bytes(self) -> int:
        """The memory that stays in use beside the rows' numbers. A job reserves it first."""
        row_starts = self.rows.indptr.nbytes if isinstance(self.rows, Cells) else 0
        return self.vocabulary.nbytes + self.norms.nbytes + row_starts

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words in row order."""
        return tuple(self.vocabulary.words)

    @property
    def counts(self) -> I64:
        """How often each word occurs in the corpus."""
        return read_only(self.vocabulary.counts)

    @property
    def unit_counts(self) -> I64 | None:
        """With `window="whole"`, how many units hold each word. Otherwise None."""
        unit_counts = self.vocabulary.unit_counts
        return None if unit_counts is None else read_only(unit_counts)

    @property
    def units(self) -> int | None:
        """With `window="whole"`, the number of units that have any token. Otherwise None."""
        return self.vocabulary.units

    @cached_property
    def word_order(self) -> tuple[Cells, ...]:
        """For counts with `word_order=True`: how often b is one, and then two, places after a."""
        self.require_unchanged()
        return self.read_word_order()

    @property
    def matrix(self) -> "csr_array":
        """A copy of the counts or PPMI weights as a SciPy array."""
        from scipy.sparse import csr_array

        cells = self.cells("`matrix`")
        arrays = cells.data, cells.indices, narrowed(cells.indptr)
        return csr_array(arrays, shape=(len(self), len(self)), copy=True)

    @property
    def vectors(self) -> F32:
        """The dense vectors, a row for each word. Copy them to change them."""
        self.origin.require("`vectors`", self.name, "svd")
        self.require_unchanged()
        return read_only(self.rows.data)

    def cells(self, purpose: str, *kinds: Kind) -> Cells:
        """The sparse rows, provided that they are of one of these kinds (by default, either)."""
        self.origin.require(purpose, self.name, *kinds or ("counts", "ppmi"))
        assert isinstance(self.rows, Cells)
        self.require_unchanged()
        return self.rows

    def require_unchanged(self) -> None:
        """Raise a `DataError` if the file has been overwritten or cut since it was opened."""
        self.rows.pager.require_unchanged()

    def info(self) -> dict[str, Any]:
        """The kind, the size, and every setting that made this space."""
        facts: dict[str, Any] = {"kind": self.kind, "words": len(self)}
        if isinstance(self.rows, Cells):
            facts["cells"] = len(self.rows.data)
        if self.kind == "counts":
            cells = self.cells("info")
            bands = map(cells.band, cells.bands(_SUMMED_CELLS))
            facts["total"] = sum(band.data.sum().item() for band in bands)
        if self.units is not None:
            facts["units"] = self.units
        return facts | with_lists_on_one_line(self.origin.facts())
