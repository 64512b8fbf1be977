"""What a script would do in place of `show`, `vocab` or `info`. Arguments: that, FILE, WORD…"""

import json
import sys

import numpy as np

if __name__ == "__main__":
    job, path, *chosen = sys.argv[1:]
    file, write = np.load(path), sys.stdout.write
    words = file["words"].tobytes().decode().split("\n")[:-1]
    if job == "vocab":
        for number, (word, count) in enumerate(zip(words, file["counts"].tolist(), strict=True)):
            write(f"{number}\t{word}\t{count}\n")
    elif job == "info":
        data = file["data"]
        facts = {"words": len(words), "cells": len(data), "total": data.sum()}
        for key, value in (facts | json.loads(file["settings"].item())["build"]).items():
            write(f"{key}\t{value}\n")
    else:
        from scipy.sparse import load_npz

        ids = [words.index(word) for word in chosen]
        print("word", *chosen, sep="\t")
        for word, row in zip(chosen, load_npz(path)[ids][:, ids].toarray().tolist(), strict=True):
            print(word, *row, sep="\t")
