"""From lines of text to a network of the 60 best pairs by Jaccard, with scikit-learn and NetworkX.

Arguments: TEXT PICTURE. It prints the pairs. Its labels may overlap, and it draws no legend.
"""

import sys

import matplotlib.pyplot as plt
import networkx
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

_WORDS, _EDGES = 150, 60


def main(text: str, picture: str) -> None:
    vectorizer = CountVectorizer(binary=True, analyzer=lambda line: line.lower().split())
    with open(text, encoding="utf-8") as lines:
        units = vectorizer.fit_transform(lines)
    frequencies = np.asarray(units.sum(axis=0)).ravel()
    common = np.flatnonzero(frequencies >= np.sort(frequencies)[-_WORDS])
    units, frequencies = units[:, common], frequencies[common]
    words = vectorizer.get_feature_names_out()[common]
    together = np.triu((units.T @ units).toarray(), 1)
    jaccard = together / (frequencies[:, None] + frequencies - together)

    graph = networkx.Graph()
    for cell in np.argsort(-jaccard, axis=None)[:_EDGES]:
        a, b = divmod(int(cell), len(words))
        graph.add_edge(a, b, weight=jaccard[a, b])
        print(words[a], words[b], sep="\t")
    communities = networkx.community.louvain_communities(graph, seed=0)
    community_of = {node: number for number, nodes in enumerate(communities) for node in nodes}
    plt.figure(figsize=(8, 6.5))
    networkx.draw_networkx(
        graph,
        networkx.spring_layout(graph, seed=0),
        labels={node: words[node] for node in graph},
        node_color=[community_of[node] for node in graph],
        node_size=2000 * frequencies[list(graph)] / frequencies.max(),
    )
    plt.savefig(picture, dpi=300)


if __name__ == "__main__":
    main(*sys.argv[1:])
