import sys
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import networkx
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.image import imread
from matplotlib.patches import Circle
from matplotlib.text import Text

import cooc
from cooc.plotting import canvas, layout, selection
from cooc.plotting import network as network_drawing
from cooc.plotting.network_layout import lay_out

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib only warns of a missing glyph.
every_kind = pytest.mark.parametrize("kind", ["map", "network", "heatmap"])


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Plot to a PNG, check that no text overlaps or is cut off, and give the texts."""
    save, boxes = canvas.Canvas.save, []

    def measuring_save(self, *arguments):
        save(self, *arguments)
        self.figure.draw_without_rendering()
        boxes[:] = [(t.get_text(), t.get_window_extent()) for t in self.axes.texts]
        assert not any(text.get_parse_math() for text in self.figure.findobj(Text))

    def draw(space, words=None, **options):
        cooc.plot(space, words, tmp_path / "drawn.png", dpi=72, **options)
        assert [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)] == []
        pixels = imread(tmp_path / "drawn.png")
        assert pixels.min() < 0.5
        pixels[6:-6, 6:-6] = 1
        assert pixels.min() == 1, "ink reaches the edge"
        return [text for text, _ in boxes]

    monkeypatch.setattr(canvas.Canvas, "save", measuring_save)
    return draw


@pytest.fixture
def chosen(monkeypatch):
    """What `plot` selects for a picture, without the time that drawing it takes."""
    select = selection.select

    class Selected(Exception):
        pass

    def stop_after_selecting(*arguments):
        raise Selected(select(*arguments))

    def chosen(space, words=None, **options):
        with monkeypatch.context() as patch, pytest.raises(Selected) as stop:
            patch.setattr(selection, "select", stop_after_selecting)
            cooc.plot(space, words, **options)
        return stop.value.args[0]

    return chosen


def edges_of(network):
    ends = (frozenset(network.words[end] for end in ends) for ends in network.ends)
    edges = dict(zip(ends, network.scores.tolist(), strict=True))
    assert len(edges) == len(network.scores), "one edge for a pair"
    return edges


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
    words = ["class", "function", "string", "value", "module"]
    assert len(set(draw(prose, words, kind=kind, top=12, title="Five nouns"))) > 30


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
    assert {*labels, r"$a^$ \x1b"} <= set(draw(space, words, kind=kind, title="$a^$ \x1b"))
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


def test_dpi_sets_the_pixels_and_not_the_layout(hello):
    cooc.plot(hello, "you", "usual.png")
    cooc.plot(hello, "you", "coarse.png", dpi=100)
    assert np.divide(imread("usual.png").shape[:2], 3) == pytest.approx(
        imread("coarse.png").shape[:2], abs=1
    )


def test_a_map_holds_the_neighbours_at_their_cosines(chosen, prose):
    found = chosen(prose, "class", top=5, min_count=50)
    neighbours = cooc.similar(prose, "class", top=5, min_count=50)
    assert found.words == ["class", *(row.word for row in neighbours)]
    assert found.cosines[2, 4] == pytest.approx(cooc.cosine(prose, *found.words[2:5:2]))


def test_a_flat_arrangement_is_recovered():
    def distances(points):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        return apart / apart.mean()

    grid = distances(np.argwhere(np.ones((3, 5))))
    assert distances(layout.embed(grid)) == pytest.approx(grid, abs=0.01)


@pytest.mark.parametrize("measure", ["logdice", "t-score"])
def test_a_network_holds_the_collocates_and_every_edge_as_strong(chosen, prose, measure):
    network = chosen(prose, ["class", "list"], kind="network", top=5, min_count=50, measure=measure)
    rows = cooc.collocates(prose, network.words, top=10**6, measure=measure)
    rows = [row for row in rows if row.word != row.query and prose.counts[prose.id(row.word)] >= 50]
    brought = [
        row for query in ("class", "list") for row in [r for r in rows if r.query == query][:5]
    ]
    assert set(network.words) == {"class", "list", *(row.word for row in brought)}
    weakest = min(row.score for row in brought)
    assert edges_of(network) == pytest.approx(
        {
            frozenset([row.query, row.word]): row.score
            for row in rows
            if row.word in network.words and row.score >= weakest
        },
        abs=1e-6,
    )


@pytest.fixture(scope="module")
def people():
    lines = ["old man"] * 40 + ["clever man"] * 30 + ["clever woman"] * 10 + ["kind woman"] * 3
    return cooc.build(lines=lines, boundary="line")


def test_a_collocate_in_one_top_list_is_linked_to_both_words(chosen, people):
    network = chosen(people, ["man", "woman"], kind="network", top=1)
    assert network.words == ["man", "woman", "old", "clever"]
    assert set(edges_of(network)) == {
        frozenset(pair.split()) for pair in ["old man", "clever man", "clever woman"]
    }
    assert network.groups.tolist() == [0, 1, 0, -1]


def test_edges_stopwords_and_min_pairs_narrow_a_network(chosen, people):
    def words(*named, **options):
        return set(chosen(people, named or None, kind="network", **options).words)

    assert words() == words("man", "woman") == {"old", "man", "clever", "woman", "kind"}
    assert words(edges=1) == words("man", edges=1) == {"old", "man"}
    assert words(min_pairs=15) == words(min_count=20) == {"old", "man", "clever"}
    assert words("woman", min_pairs=4) == {"woman", "clever"}
    assert words(stopwords=["Man", "clever woman"]) == {"clever", "woman", "kind"}
    assert words("man", stopwords=["old", "man"]) == {"man", "clever"}


def test_the_corpus_network_keeps_to_common_words_unless_min_count_says_otherwise(chosen):
    lines = [f"w{number} w{number + 1}" for number in range(200)] * 9 + ["nicole kidman"] * 5
    space = cooc.build(lines=lines, boundary="line")
    assert "nicole" not in chosen(space, kind="network").words
    assert "nicole" in chosen(space, kind="network", min_count=5).words


def test_an_uneven_window_gives_a_pair_its_stronger_direction(chosen):
    space = cooc.build(
        lines=["a b"] * 9 + ["b a"] * 5 + ["c d"] * 3, boundary="line", window=(0, 1)
    )
    network = chosen(space, kind="network", measure="count", edges=2)
    assert edges_of(network) == {frozenset("ab"): 9, frozenset("cd"): 3}


def test_the_corpus_network_has_a_legend_and_says_how_it_was_made(draw, prose_text):
    space = cooc.build(lines=[prose_text], tokenizer="words", window="whole", boundary="sentence")
    texts = draw(space, kind="network", edges=25)
    assert {"Community", "Frequency, in sentences", "Jaccard"} <= set(texts)
    assert texts[-1].startswith("The 25 strongest pairs by Jaccard, among the")


def test_discs_grow_with_frequency_and_lines_with_the_score(chosen, people):
    found = chosen(people, kind="network")
    axes = network_drawing.draw(found).axes
    discs = [patch for patch in axes.patches if isinstance(patch, Circle)][: len(found.words)]
    assert (
        np.argsort([disc.radius for disc in discs]).tolist()
        == np.argsort(found.frequencies).tolist()
    )
    widths = list(axes.collections[0].get_linewidths())
    lengths = [np.linalg.norm(np.subtract(*line)) for line in axes.collections[0].get_segments()]
    centres = np.array([disc.center for disc in discs])
    by_score = np.linalg.norm(np.subtract(*centres[found.ends.T]), axis=1)  # strongest first
    assert np.take(lengths, np.argsort(widths)[::-1]) == pytest.approx(by_score)
    for (one, group), (other, its) in combinations(zip(discs, found.groups, strict=True), 2):
        assert (one.get_facecolor() == other.get_facecolor()) == (group == its)


@pytest.mark.parametrize("seed", range(3))
def test_no_two_nodes_of_a_layout_touch(seed):
    random = np.random.default_rng(seed)
    sizes = random.uniform(14, (90, 40), (30, 2))
    ends = np.array(networkx.gnm_random_graph(30, 15 * (seed + 1), seed).edges)
    centres = lay_out(sizes, ends, np.full(len(ends), 18))
    touching = (np.abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2).all(axis=2)
    assert touching.sum() == len(sizes)  # each only itself


def test_a_heatmap_of_counts_sets_words_against_their_collocates(chosen, people):
    table = chosen(people, ["man", "woman"], kind="heatmap")
    assert (table.columns, table.rows) == (["man", "woman"], ["old", "clever", "kind"])
    np.testing.assert_array_equal(table.values, [[40, np.nan], [30, 10], [np.nan, 3]])
    scored = chosen(people, ["man", "woman"], kind="heatmap", measure="jaccard")
    assert (scored.measure, scored.values[0, 0]) == ("Jaccard", pytest.approx(40 / 70))


def test_a_heatmap_writes_its_cells(draw, hello):
    words = ["say", "you"]
    assert draw(hello, words, kind="heatmap", top=0) == [*words, "1", "1", *words]
    assert draw(cooc.ppmi(hello), "you", kind="heatmap")[:3] == ["you", "1.81", "say"]


def test_weighted_counts_are_called_so(chosen, prose):
    assert chosen(prose, "class", kind="heatmap").measure == "weighted count"
    assert "weighted" in chosen(prose, "class", kind="network").caption


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (None, {}, "Name the words"),
        ("you", {"edges": 5}, "edges= is for a network, not for a map"),
        ("you", {"measure": "pmi"}, "measure= is for a network or a heatmap"),
        (None, {"kind": "network", "top": 5}, "Give edges="),
        (None, {"kind": "network", "edges": 501}, "from 1 to 500"),
        ("you", {"dpi": 10**6}, "dpi="),
    ],
)
def test_an_option_is_never_ignored(hello, words, options, message):
    with pytest.raises(cooc.UsageError, match=message):
        cooc.plot(hello, words, **options)


def test_weights_cannot_be_scored_again(hello):
    with pytest.raises(cooc.DataError, match="needs counts"):
        cooc.plot(cooc.ppmi(hello), kind="network", measure="pmi")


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
