"""The real peak of a build whose reader is the costly part."""

import json

import pyarrow
import pyarrow.parquet
import pytest
from readers.helpers import with_window, write
from support import within_or_advised

ROW = "hot tea and milk".ljust(1000)  # so that a large file is quick to count
ROWS = 120_000


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv", "id,text\n", f'1,"{ROW}"\n', ""),
        ("a.json", '{"rows": [', json.dumps({"text": ROW}) + ",", "{}]}"),
        ("a.html", "", f'<p class="{ROW}">tea', ""),
    ],
    ids=["csv", "json", "html"],
)
def test_a_file_larger_than_the_spare_memory(name, start, row, end):
    assert within_or_advised("build", write(name, start + row * ROWS + end)) == "200M"


def test_parquet_with_one_large_row_group():
    table = pyarrow.table({"text": [ROW] * ROWS})
    pyarrow.parquet.write_table(table, "a.parquet", use_dictionary=False)
    assert int(within_or_advised("build", "a.parquet")[:-1]) < 320


def test_zstd_with_a_window_of_128_mib():
    assert within_or_advised("build", write("a.zst", with_window(27, ROW * 140_000))) != "200M"
