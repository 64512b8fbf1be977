"""The SciPy recipe: `str.split`, a dict of ids, and one COO matrix for each distance, summed."""

import argparse
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

_WORD = (
    r"[\p{Han}&&[\p{L}\p{N}]]\p{M}*|(?!\p{Variation_Selector})"
    r"LETTER++(?:(?:'|(?<=\d)[.,](?=\d))LETTER++)*+"
).replace("LETTER", r"[[\p{L}\p{M}\p{N}]--\p{Han}]")


def splitter(tokenizer: str) -> Callable[[str], list[str]]:
    def clean(line: str) -> str:
        return unicodedata.normalize("NFC", line).lower().replace("\ufeff", " ").replace("\0", " ")

    if tokenizer == "period":
        return lambda line: clean(line).replace(".", " .").split()
    import regex

    find = regex.compile(_WORD, regex.V1).findall
    return lambda line: find(clean(line).replace("’", "'"))


def count(
    corpus: str,
    window: int = 1,
    min_count: int = 1,
    boundary: str = "file",
    weights: str = "flat",
    tokenizer: str = "period",
) -> Any:
    """Rare words give up their positions."""
    ids: defaultdict[str, int] = defaultdict(lambda: len(ids))
    split, tokens, ends = splitter(tokenizer), [], []
    for path in sorted(Path(corpus).iterdir()) if Path(corpus).is_dir() else [corpus]:
        with open(sys.stdin.fileno() if path == "-" else path, encoding="utf-8") as file:
            for line in file:
                tokens += map(ids.__getitem__, split(line))
                if boundary == "line":
                    ends.append(len(tokens))
        ends.append(len(tokens))
    stream = np.array(tokens, np.int32)
    del tokens
    parts = np.repeat(np.arange(len(ends), dtype=np.int32), np.diff(ends, prepend=0))
    keep = np.bincount(stream) >= min_count
    if min_count > 1:
        kept = keep[stream]
        stream, parts = (np.cumsum(keep, dtype=np.int32) - 1)[stream[kept]], parts[kept]

    shape = (int(keep.sum()),) * 2
    total = sparse.csr_array(shape, dtype=np.int32)
    for distance in range(1, window + 1):
        same = parts[:-distance] == parts[distance:]
        pairs = stream[:-distance][same], stream[distance:][same]
        values = np.full(len(pairs[0]), 1 / distance if weights == "harmonic" else np.int32(1))
        total = total + sparse.coo_array((values, pairs), shape).tocsr()
    return total + total.T


if __name__ == "__main__":
    parser = argparse.ArgumentParser(argument_default=argparse.SUPPRESS)
    for name in ("corpus", "-o", "--boundary", "--weights", "--tokenizer"):
        parser.add_argument(name)
    for name in ("--window", "--min-count"):
        parser.add_argument(name, type=int)
    options = vars(parser.parse_args())
    output = options.pop("o")
    sparse.save_npz(output, count(**options), compressed=False)
