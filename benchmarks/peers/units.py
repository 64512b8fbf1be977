"""Words that share a review or a line: scikit-learn's binary `CountVectorizer`, and then XᵀX."""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.peers.count import splitter

if __name__ == "__main__":
    corpus, _, output = sys.argv[1:]
    vectorizer = CountVectorizer(analyzer=splitter("period"), binary=True, dtype=np.int32)
    with open(corpus, encoding="utf-8", newline="") as file:
        is_table = corpus.endswith(".csv")
        units = (row["review"] for row in csv.DictReader(file)) if is_table else file
        holds = vectorizer.fit_transform(units)
    # The diagonal is left in, and the rows unsorted, which spares the peer that work.
    sparse.save_npz(output, holds.T.tocsr() @ holds, compressed=False)
    ids = vectorizer.vocabulary_
    Path(output).with_suffix(".words").write_text("\n".join(sorted(ids, key=ids.get)), "utf-8")
