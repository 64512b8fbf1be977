"""Load, normalize and multiply, in SciPy. Argument: MATRIX. Queries come on standard input."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse


def load_words(path: str) -> list[str]:
    return np.load(path)["words"].tobytes().decode().split("\n")[:-1]


def load_units(path: str) -> Any:
    matrix = sparse.load_npz(path)
    matrix.data = matrix.data.astype(np.float32, copy=False)
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares.sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def similar(path: str, queries: Iterable[str], top: int = 5) -> Iterator[str]:
    units, words = load_units(path), load_words(path)
    ids = {word: number for number, word in enumerate(words)}
    for query in queries:
        scores = units @ units[[ids[query]]].toarray()[0]
        scores[ids[query]] = -1
        best = np.argpartition(-scores, top)[:top]
        for rank, word in enumerate(best[np.argsort(-scores[best])], 1):
            yield f"{query}\t{rank}\t{words[word]}\t{scores[word]:.6f}\n"


if __name__ == "__main__":
    sys.stdout.writelines(similar(sys.argv[1], sys.stdin.read().split()))
