"""Each word's best collocates by logDice, in SciPy. Arguments: MATRIX TOP WORD..."""

import sys

import numpy as np
from scipy import sparse

from benchmarks.peers.similar import load_words


def main(path: str, top: str, *queries: str) -> None:
    matrix, words, frequencies = sparse.load_npz(path), load_words(path), np.load(path)["counts"]
    column_sums = matrix.sum(axis=0)
    for query in queries:
        word = words.index(query)
        row = matrix[[word]]
        scores = 14 + np.log2(2 * row.data / (frequencies[word] + frequencies[row.indices]))
        expected = column_sums[row.indices] / column_sums.sum() * row.sum()
        for place in np.lexsort((-scores.round(6), row.data <= 2))[: int(top)]:
            numbers = f"{scores[place]:.6f}", row.data[place], f"{expected[place]:.6f}"
            print(query, words[row.indices[place]], *numbers, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
