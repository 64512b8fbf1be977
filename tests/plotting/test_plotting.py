import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.image import imread
from matplotlib.text import Text

import cooc
from cooc.base.choices import PLOTS
from cooc.plotting import canvas, layout, selection
from cooc.query.lookup import resolve

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib only warns of a missing glyph.
every_kind = pytest.mark.parametrize("kind", PLOTS)


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Plot to a PNG, check that no text overlaps or is cut off, and give the texts."""
    save, boxes = canvas.Canvas.save, []

    def measuring_save(self, file, format):
        save(self, file, format)
        self.figure.draw_without_rendering()
        boxes[:] = [(t.get_text(), t.get_window_extent()) for t in self.axes.texts]
        assert not any(text.get_parse_math() for text in self.figure.findobj(Text))

    def draw(space, words, **options):
        cooc.plot(space, words, tmp_path / "drawn.png", **options)
        assert [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)] == []
        pixels = imread(tmp_path / "drawn.png")
        assert pixels.min() < 0.5
        pixels[10:-10, 10:-10] = 1
        assert pixels.min() == 1, "ink reaches the edge"
        return [text for text, _ in boxes]

    monkeypatch.setattr(canvas.Canvas, "save", measuring_save)
    return draw


@pytest.fixture
def installed_fonts(monkeypatch):
    """The font files of a machine that has only matplotlib's own, for a test to add to."""
    manager, installed = font_manager.fontManager, []
    own = [f for f in manager.ttflist if Path(f.fname).is_relative_to(matplotlib.get_data_path())]
    monkeypatch.setattr(manager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    return installed


def write_font(path, characters):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "peak"], pen.glyph())
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "peak"))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Test Peaks", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@every_kind
def test_crowded_labels_do_not_overlap(draw, prose, kind):
    words = ["class", "function", "string", "the", "exception"]
    assert len(set(draw(prose, words, kind=kind, top=18))) > 50


@every_kind
def test_tiny_spaces_of_every_kind(draw, hello, kind):
    spaces = [hello, cooc.ppmi(hello), *([] if kind == "network" else [cooc.svd(hello)])]
    for space in spaces:
        assert "you" in draw(space, "You", kind=kind)
    assert "a" in draw(cooc.build(lines=["a a"]), "a", kind=kind)


def test_identical_rows_and_repeated_words_get_one_label_each(draw):
    words = [f"word{i}" for i in range(60)]
    space = cooc.build(lines=[f"{word} x" for word in words], boundary="line")
    assert sorted(draw(space, ["word0", "WORD0", "word1"], top=59)[:-1]) == sorted(words)


@every_kind
def test_labels_are_only_text(draw, tmp_path, kind):
    words = ["$x^$", "<b>&", "a\x01\x1b-->", "\\frac", "w" * 5000]
    space = cooc.build(lines=[" ".join(words)], tokenizer="whitespace")
    labels = {"$x^$", "<b>&", r"a\x01\x1b-->", "\\frac", "w" * 29 + "…"}
    assert labels <= set(draw(space, words, kind=kind))
    cooc.plot(space, words, tmp_path / "odd.svg", kind=kind)
    assert ElementTree.parse(tmp_path / "odd.svg").getroot().tag.endswith("}svg")


@pytest.mark.parametrize(
    ("name", "magic"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF-")]
)
def test_each_format_is_the_same_whatever_the_users_settings(hello, tmp_path, name, magic):
    path = tmp_path / name
    cooc.plot(hello, "you", path)
    first = path.read_bytes()
    assert first.startswith(magic)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40, "savefig.dpi": 10}):
        cooc.plot(hello, "you", path)  # A picture may be replaced.
        assert matplotlib.rcParams["font.size"] == 40
    assert path.read_bytes() == first


def test_a_map_holds_the_neighbours_at_their_cosines(prose):
    graph = selection.neighbourhood(prose, resolve(prose, "class"), 5, 50)
    found = cooc.similar(prose, "class", top=5, min_count=50)
    assert graph.words == ["class", *(row.word for row in found)]
    assert graph.distances[2, 4] == pytest.approx(1 - cooc.cosine(prose, *graph.words[2:5:2]))


def test_a_flat_arrangement_is_recovered():
    def distances(points):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        return apart / apart.mean()

    grid = distances(np.argwhere(np.ones((3, 5))))
    assert distances(layout.embed(grid)) == pytest.approx(grid, abs=0.01)


def test_a_network_holds_the_collocates(prose):
    graph = selection.collocations(prose, resolve(prose, "class"), 5, 50)
    counts = dict(zip(prose.words, prose.counts, strict=True))
    found = cooc.collocates(prose, "class", top=100)
    found = [row for row in found if row.word != "class" and counts[row.word] >= 50][:5]
    assert graph.words[1:] == [row.word for row in found]
    assert graph.links[0, 1:] == pytest.approx([row.score for row in found])


def test_a_shared_collocate_joins_two_words(hello):
    graph = selection.collocations(hello, resolve(hello, ["you", "hello"]), 5, 1)
    assert sorted(graph.words) == [".", "hello", "say", "you"]
    assert graph.distances[0, 1] == 2


def test_a_heatmap_holds_the_cells(draw, hello):
    words = ["say", "you"]
    assert draw(hello, words, kind="heatmap") == [*words, "1", "1", *words]
    assert draw(cooc.ppmi(hello), "you", kind="heatmap") == ["you", "say", "1.81", "you"]
    table = selection.table(hello, resolve(hello, ["you", "and"]), 1, 1)
    assert table.words == ["you", "and", "say", "goodbye"]
    assert table.values.tolist() == [[0, 0, 1, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize(
    "text", [b"notes", b"%PDF-1.7 a thesis", b"<?xml version='1.0'?><html><svg /></html>"]
)
def test_only_force_replaces_what_is_not_a_picture(hello, tmp_path, text):
    path = tmp_path / "notes.svg"
    path.write_bytes(text)
    with pytest.raises(cooc.DataError, match="force=True"):
        cooc.plot(hello, "you", path)
    assert path.read_bytes() == text
    cooc.plot(hello, "you", path, force=True)
    assert path.read_bytes() != text


def test_the_input_is_never_replaced(tmp_path):
    space = cooc.build(lines=["a b"], output=tmp_path / "counts.png")
    with pytest.raises(cooc.DataError, match="also an input"):
        cooc.plot(space, "a", tmp_path / "counts.png", force=True)


def test_unknown_words_are_reported_and_the_rest_drawn(draw, hello):
    errors = []
    assert "you" in draw(hello, ["helo", "you"], on_error=errors.append)
    assert ["Did you mean hello" in str(error) for error in errors] == [True]


def test_refusals_write_nothing(hello, prose, tmp_path):
    path = tmp_path / "plot.png"
    with pytest.raises(cooc.UsageError, match=r"\.png, \.svg or \.pdf"):
        cooc.plot(hello, "you", tmp_path / "plot.jpg")
    with pytest.raises(cooc.UsageError, match="map, network, heatmap"):
        cooc.plot(hello, "you", path, kind="pie")
    with pytest.raises(cooc.UsageError, match=r"room for 300 words.*top="):
        cooc.plot(prose, "class", path, top=300)
    with pytest.raises(cooc.DataError, match=r"needs counts or PPMI.*`cooc build`"):
        cooc.plot(cooc.svd(hello), "you", path, kind="network")
    with pytest.raises(cooc.WordError, match="no word to draw"):
        cooc.plot(hello, "zebra", path, on_error=lambda _: None)
    assert list(tmp_path.iterdir()) == []


def test_without_matplotlib_the_extra_is_named(hello, tmp_path, monkeypatch):
    monkeypatch.delattr("cooc.plotting.canvas")
    monkeypatch.delitem(sys.modules, "cooc.plotting.canvas")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(cooc.DataError, match=r"needs matplotlib.*cooc\[plot\]"):
        cooc.plot(hello, "you", tmp_path / "plot.png")


@pytest.mark.parametrize(
    ("word", "package"), [("서울", "fonts-nanum"), ("東", "fonts-noto-cjk"), ("घर", "fonts-noto")]
)
def test_a_missing_font_is_named(installed_fonts, tmp_path, word, package):
    with pytest.raises(cooc.DataError, match=f"'{word}'.*{package}"):
        cooc.plot(cooc.build(lines=[f"{word} a"]), "a", tmp_path / "plot.png")
    assert list(tmp_path.iterdir()) == []


def test_a_newly_installed_font_is_used(draw, installed_fonts, tmp_path):
    write_font(tmp_path / "peaks.ttf", "서울")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    installed_fonts += map(str, tmp_path.glob("*.ttf"))
    assert "서울" in draw(cooc.build(lines=["서울 seoul"]), "seoul")
