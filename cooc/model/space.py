"""A space: words, a row of numbers for each, and how they were made."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cooc.base.arrays import F32, F64, I64, narrowed, read_only
from cooc.model.origin import Kind, Origin
from cooc.model.rows import Cells, Vectors
from cooc.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Counts, PPMI weights or dense vectors, from `build`, `merge`, `ppmi`, `svd` or `load`."""

    origin: Origin
    vocabulary: Vocabulary
    rows: Cells | Vectors
    norms: F64
    path: Path | None = None

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __repr__(self) -> str:
        return f"<Space of {self.kind}, {len(self):,} words>"

    @property
    def kind(self) -> Kind:
        return self.origin.kind

    @property
    def name(self) -> str:
        return str(self.path or "this space")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words in row order."""
        return tuple(self.vocabulary.words)

    @property
    def counts(self) -> I64:
        """How often each word occurs in the corpus."""
        return read_only(self.vocabulary.counts)

    @property
    def matrix(self) -> "csr_array":
        """A copy of the counts or PPMI weights as a SciPy array."""
        from scipy.sparse import csr_array

        cells = self.cells("`matrix`")
        parts = cells.data, cells.indices, narrowed(cells.indptr)
        return csr_array(parts, shape=(len(self), len(self)), copy=True)

    @property
    def vectors(self) -> F32:
        """The dense vectors, a row for each word. Copy them to change them."""
        self.origin.require("`vectors`", self.name, "svd")
        return read_only(self.rows.data)

    def cells(self, purpose: str, *kinds: Kind) -> Cells:
        """The sparse rows, provided that they are of one of these kinds (by default, either)."""
        self.origin.require(purpose, self.name, *kinds or ("counts", "ppmi"))
        assert isinstance(self.rows, Cells)
        return self.rows

    def info(self) -> dict[str, Any]:
        """The kind, the size, and every setting that made this space."""
        facts: dict[str, Any] = {"kind": self.kind, "words": len(self)}
        if isinstance(self.rows, Cells):
            facts["cells"] = len(self.rows.data)
        if self.kind == "counts":
            cells = self.cells("info")
            facts["total"] = sum(cells.band(rows).data.sum().item() for rows in cells.bands(2**20))
        for step in self.origin.as_dict().values():
            facts |= step or {}
        return facts
