"""Plain loops of f-strings. Arguments: pairs FILE, or all FILE TOP."""

import sys

import numpy as np

if __name__ == "__main__":
    job, file, write = sys.argv[1], np.load(sys.argv[2]), sys.stdout.write
    words = file["words"].tobytes().decode().split("\n")[:-1]
    if job == "pairs":
        rows = np.repeat(np.arange(len(words)), np.diff(file["indptr"])).tolist()
        for a, b, count in zip(rows, file["indices"].tolist(), file["data"].tolist(), strict=True):
            write(f"{words[a]}\t{words[b]}\t{count}\n")
    else:
        has_vector = np.flatnonzero(file["norms"])
        words = [words[word] for word in has_vector]
        units = file["vectors"][has_vector] / file["norms"][has_vector, None]
        cosines = units @ units.T
        np.fill_diagonal(cosines, -2)  # below every cosine, so that no word answers itself
        for query, scores in zip(words, cosines, strict=True):
            best = np.argsort(-scores)[: int(sys.argv[3])]
            answers = zip(best.tolist(), scores[best].tolist(), strict=True)
            for rank, (word, score) in enumerate(answers, 1):
                write(f"{query}\t{rank}\t{words[word]}\t{score:.6f}\n")
