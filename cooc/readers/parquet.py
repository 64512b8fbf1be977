"""Parquet, through PyArrow, a few rows at a time and only the columns that are needed."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from cooc.readers.frames import BATCH_ROWS, Layout, arrow_values
from cooc.readers.opening import damage_as_error
from cooc.readers.request import Request
from cooc.readers.tables import Rows
from cooc.runtime.budget import MIB

# These writers end a page at about a megabyte, but look at its size only every thousand rows.
_SMALL_PAGE_WRITERS = ("parquet-cpp", "parquet-mr", "parquet-rs", "Polars")


def read(request: Request) -> Iterator[Rows]:
    with damage_as_error(request.source, "Parquet"), request.seekable(cost) as file:
        table = _open(file)
        schema = table.schema_arrow
        # pandas saves row labels that have no name under one of its own.
        names = ["" if name.startswith("__index_level_") else name for name in schema.names]
        nested = {at: _leaves(name, schema.types[at]) for at, name in enumerate(names)}
        layout = Layout(names, nested, request)
        request.selection.note_all_columns_seen()
        wanted = [schema.names[place] for place in layout.places]
        done = 0
        for group in range(table.num_row_groups):
            sizes = table.metadata.row_group(group)
            count = sizes.num_rows * request.block_bytes // max(1, sizes.total_byte_size)
            count = max(1, min(count, BATCH_ROWS))
            for batch in table.iter_batches(count, [group], wanted, use_threads=False):
                done += len(batch)
                request.report(done / table.metadata.num_rows)
                yield layout.take(partial(_values, batch, schema.names))


def _values(batch: Any, names: list[str], place: int) -> list[Any]:
    return arrow_values(batch[names[place]])


def read_cells(request: Request) -> list[list[Any]]:
    """A small table whole: its column names, and then its rows."""
    with damage_as_error(request.source, "Parquet"), request.seekable(cost) as file:
        table = _open(file).read(use_threads=False)
        return [table.column_names, *map(list, zip(*map(arrow_values, table.columns), strict=True))]


def cost(file: IO[bytes]) -> int:
    """A page is held both compressed and decompressed, and so is a column's dictionary."""
    metadata = _open(file).metadata
    has_small_pages = (metadata.created_by or "").startswith(_SMALL_PAGE_WRITERS)
    largest = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        size = group.total_byte_size
        if has_small_pages:
            size = min(size, MIB + size * BATCH_ROWS // max(1, group.num_rows))
        largest = max(largest, size)
    return 4 * largest


def _open(file: IO[bytes]) -> Any:
    # Without a buffer, PyArrow reads all of a row group's column at once.
    return pyarrow.parquet.ParquetFile(file, buffer_size=2**18, pre_buffer=False)


def _leaves(name: str, kind: Any) -> list[str]:
    """The columns that `cells.flatten` makes of one with this type."""
    if pyarrow.types.is_struct(kind):
        return [leaf for field in kind for leaf in _leaves(f"{name}.{field.name}", field.type)]
    return _leaves(name, kind.value_type) if hasattr(kind, "value_field") else [name]
