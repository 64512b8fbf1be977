"""PPMI in vectorized SciPy. Arguments: COUNTS OUTPUT."""

import sys
from typing import Any

import numpy as np
from scipy import sparse


def ppmi(counts: Any) -> Any:
    rows, columns = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float)
    expected = np.repeat(rows / rows.sum(), np.diff(counts.indptr)) * columns[counts.indices]
    values = np.maximum(np.log2(counts.data / expected), 0).astype(np.float32)
    weights = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
    weights.eliminate_zeros()
    return weights


if __name__ == "__main__":
    sparse.save_npz(sys.argv[2], ppmi(sparse.load_npz(sys.argv[1])), compressed=False)
