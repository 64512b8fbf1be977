"""Plain loops of f-strings. Arguments: vocab|pairs|all FILE [TOP]."""

import sys

import numpy as np

if __name__ == "__main__":
    job, file, write = sys.argv[1], np.load(sys.argv[2]), sys.stdout.write
    words = file["words"].tobytes().decode().split("\n")[:-1]
    if job == "vocab":
        for number, (word, count) in enumerate(zip(words, file["counts"].tolist(), strict=True)):
            write(f"{number}\t{word}\t{count}\n")
    elif job == "pairs":
        rows = np.repeat(np.arange(len(words)), np.diff(file["indptr"])).tolist()
        for a, b, count in zip(rows, file["indices"].tolist(), file["data"].tolist(), strict=True):
            write(f"{words[a]}\t{words[b]}\t{count}\n")
    else:
        units = file["vectors"] / file["norms"][:, None]
        cosines = units @ units.T
        np.fill_diagonal(cosines, -2)
        for query, scores in zip(words, cosines, strict=True):
            best = np.argsort(-scores)[: int(sys.argv[3])]
            for rank, (b, score) in enumerate(
                zip(best.tolist(), scores[best].tolist(), strict=True), 1
            ):
                write(f"{query}\t{rank}\t{words[b]}\t{score:.6f}\n")
