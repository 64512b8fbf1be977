from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from support import refusal, run

import cooc
from cooc.plotting import canvas
from cooc.plotting.trend_selection import positions_of

pytestmark = pytest.mark.filterwarnings("error")

TABLE = """year,author,date,text
1851,Ann,2020-01-15,tea tea cup pot
1858,Bo,2020-01-20,tea and a cup of it
1861,Ann,2020-02-01,no tea
1903,$x^$,2021-01-01,coffee cup
,Bo,2021-01-02,tea
"""


@pytest.fixture
def index():
    Path("corpus.csv").write_text(TABLE, "utf-8")
    return cooc.index("corpus.csv", output="corpus.npz")


@pytest.fixture
def chart(index, monkeypatch):
    """Draw a trend, check that no two texts overlap, and give its axes and its texts."""
    save, seen = canvas.Canvas.save, []

    def checking_save(page, *arguments):
        save(page, *arguments)
        page.figure.draw_without_rendering()
        [axes] = page.axes.child_axes
        texts = [*page.axes.texts, *axes.get_xticklabels()]
        assert not any(text.get_parse_math() for text in page.figure.findobj(Text))
        for one, other in combinations(texts, 2):
            assert not one.get_window_extent().overlaps(other.get_window_extent())
        seen[:] = axes, [text.get_text() for text in texts]

    def chart(queries, **options):
        cooc.plot(index, queries, "trend.svg", kind="trend", **options)
        return seen

    monkeypatch.setattr(canvas.Canvas, "save", checking_save)
    return chart


def test_numbers_get_lines_to_scale_with_zeros_where_a_word_is_absent(chart):
    axes, texts = chart(["tea", "coffee|pot", "cup", "co*"], by="year:10")
    assert axes.lines[0].get_xydata().tolist() == [[1850, 300_000], [1860, 500_000], [1900, 0]]
    assert axes.lines[1].get_ydata().tolist() == [100_000, 0, 500_000]
    assert axes.get_ylim()[0] == 0
    assert axes.get_xlabel() == "year"
    assert texts[:4] == ["tea", "coffee|pot", "cup", "co*"]
    assert "tea 4;" in texts[4] and "no value" in texts[4].replace("\n", " ")


def test_names_get_bars_from_the_highest_down(chart):
    axes, texts = chart("tea", by="author", where="date<2021-01-02")
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([1e6 / 2, 1e6 / 6, 0])
    assert texts[1:4] == ["Ann", "Bo", "$x^$"]
    assert not axes.lines


def test_months_lie_to_scale(chart):
    axes, _ = chart("tea", by="date:month")
    assert np.diff(axes.lines[0].get_xdata()).tolist() == [31, 335]


@pytest.mark.parametrize("groups", [["1", "nan"], ["2020-01", "2020-13"], ["1", "two"]])
def test_what_only_looks_like_numbers_or_dates_has_no_axis(groups):
    assert positions_of(groups) is None


def test_the_command_and_its_refusals(index, hello_file):
    trend = "tea", "--kind", "trend"
    run("plot", "corpus.npz", *trend, "--by", "year", "--title", "Tea", "--dpi", 50)
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert "year, author" in refusal("plot", "corpus.npz", *trend, status=2)
    assert "`cooc index`" in refusal("plot", hello_file, *trend, "--by", "year")
    assert "`cooc build corpus.npz`" in refusal("plot", "corpus.npz", "tea")
    with pytest.raises(cooc.UsageError, match="room for 8 queries"):
        cooc.plot(index, list("abcdefghi"), kind="trend", by="year")
