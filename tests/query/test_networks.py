"""The strongest pairs and their communities, mostly as GraphML gives them."""

import math
import random
from collections import Counter

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cells_of, cramped, small_spaces

import cooc
from cooc.query import networks

TOPICS = [["tea", "cup", "pot", "milk", "sugar"], ["ship", "sail", "sea", "mast"], ["ink", "pen"]]


def exported(space, **options):
    cooc.export(space, "graphml", "network.graphml", force=True, **options)
    graph = networkx.read_graphml("network.graphml")
    return networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))


@pytest.fixture(scope="module")
def topics():
    draw = random.Random(0)
    everything = [word for topic in TOPICS for word in topic]
    lines = [draw.choices(draw.choice(TOPICS), k=4) for _ in range(600)]
    lines += [draw.sample(everything, 2) for _ in range(200)]
    return cooc.build(lines=[" ".join(line) for line in lines], boundary="line", window="whole")


@given(small_spaces(), st.integers(1, 12))
def test_graphml_holds_the_strongest_attested_pairs_by_logdice(space, top):
    frequency = dict(zip(space.words, space.counts.tolist(), strict=True))
    place, symmetric = space.words.index, space.origin.build.context.symmetric
    ranked = sorted(
        (
            count <= 2,
            -round(14 + math.log2(2 * count / (frequency[a] + frequency[b])), 6),
            place(a),
            place(b),
        )
        for (a, b), count in cells_of(space).items()
        if place(a) < place(b) or (a != b and not symmetric)
    )
    with cramped(band=6):
        graph = exported(space, top=top)
    assert graph.is_directed() != symmetric
    assert graph.number_of_edges() == len(ranked[:top])
    for _, loss, a, b in ranked[:top]:
        assert graph[space.words[a]][space.words[b]]["weight"] == pytest.approx(-loss, abs=2e-6)
    assert dict(graph.nodes(data="frequency")) == {word: frequency[word] for word in graph}


def test_pairs_are_taken_among_the_commonest_words():
    draw = random.Random(0)
    lines = [f"w{draw.randrange(200)} w{draw.randrange(200)}" for _ in range(5000)]
    space = cooc.build(lines=[*lines, *["nicole kidman"] * 5], boundary="line")
    assert "nicole" not in exported(space, top=60)
    assert exported(space, top=100)["nicole"]["kidman"]["weight"] == 14


def test_communities_are_the_topics_from_the_largest_down(topics):
    graph = exported(topics)
    assert graph.number_of_edges() > 50  # Nearly every pair is linked, so only weights can tell.
    expected = {word: number for number, topic in enumerate(TOPICS, 1) for word in topic}
    assert dict(graph.nodes(data="community")) == expected
    assert graph.nodes["ink"]["frequency"] == topics.unit_counts[topics.id("ink")]
    assert graph.nodes["ink"]["count"] == topics.counts[topics.id("ink")]


def test_beyond_the_clustered_edges_a_word_joins_its_strongest_neighbour(monkeypatch):
    monkeypatch.setattr(networks, "_MOST_CLUSTERED_EDGES", 2)
    pairs = [(0, 1), (2, 3), (4, 3), (4, 0), (5, 6), (7, 4), (6, 1), (1, 2)]
    scores = np.arange(len(pairs), 0, -1.0)
    edges = networks.Edges(*np.transpose(pairs), scores, scores > 0)
    assert networks.communities(edges).tolist() == [2, 2, 1, 1, 1, 3, 3, 1]


def test_the_picture_shows_the_exported_network(topics, monkeypatch):
    from cooc.plotting import network

    drawn, draw = [], network.draw
    monkeypatch.setattr(network, "draw", lambda found: draw(drawn.append(found) or found))
    cooc.plot(topics, output="network.svg", kind="network", edges=20)
    [picture], graph = drawn, exported(topics, top=20)
    nodes = zip(picture.words, picture.frequencies, picture.groups + 1, strict=True)
    assert {word: (frequency, community) for word, frequency, community in nodes} == {
        word: (data["frequency"], data["community"]) for word, data in graph.nodes(data=True)
    }
    pairs = Counter(frozenset(picture.words[end] for end in ends) for ends in picture.ends)
    assert pairs == Counter(map(frozenset, graph.edges))
