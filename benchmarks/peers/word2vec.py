"""gensim. Arguments: train TOKENS OUTPUT THREADS, or ask VECTORS with queries on standard input.

The seconds of the training, or of the queries, are printed last.
"""

import sys
import time

from gensim.models import KeyedVectors, Word2Vec

if __name__ == "__main__":
    if sys.argv[1] == "train":
        settings = {"vector_size": 300, "window": 5, "min_count": 5, "epochs": 5}
        started = time.perf_counter()
        model = Word2Vec(corpus_file=sys.argv[2], sg=1, workers=int(sys.argv[4]), **settings)
        print(time.perf_counter() - started, file=sys.stderr)
        model.wv.save(sys.argv[3])
    else:
        vectors = KeyedVectors.load(sys.argv[2])  # gensim's own format, which loads fastest
        started = time.perf_counter()
        for query in sys.stdin.read().split():
            for rank, (word, score) in enumerate(vectors.most_similar(query, topn=10), 1):
                print(f"{query}\t{rank}\t{word}\t{score:.6f}")
        print(time.perf_counter() - started, file=sys.stderr)
