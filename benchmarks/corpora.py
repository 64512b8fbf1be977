"""Generated text, and other shapes of a corpus. Files are made in the working folder."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.peers.count import splitter

_LINE_WORDS = 80


def zipf(name: str, tokens: int, words: int, letters: str, exponent: float) -> Path:
    """Random words whose frequency falls as a power of their rank. Rare words are longer."""
    random = np.random.default_rng(0)
    lengths = 2 + np.log(np.arange(1, words + 1)) * 1.6 / np.log(len(letters))
    drawn = "".join(random.choice(list(letters), int(lengths.sum())))
    ends = np.cumsum(lengths.astype(int)).tolist()
    spellings = np.array(
        [drawn[start:end] for start, end in zip([0, *ends], ends, strict=False)], object
    )
    odds = (np.arange(words) + 2.7) ** -exponent
    text = spellings[
        random.choice(words, (tokens // _LINE_WORDS, _LINE_WORDS), p=odds / odds.sum())
    ]
    with open(name, "w", encoding="utf-8") as file:
        file.writelines(" ".join(line) + ".\n" for line in text)
    return Path(name)


def like_english() -> Path:
    return zipf("latin.txt", 16_000_000, 700_000, "abcdefghijklmnopqrstuvwxyz", 1.2)


def like_korean() -> Path:
    return zipf(
        "hangul.txt", 3_000_000, 3_000_000, "".join(map(chr, range(0xAC00, 0xD7A4, 16))), 1.0
    )


def one_line(corpus: Path) -> Path:
    Path("line.txt").write_bytes(corpus.read_bytes().replace(b"\n", b" "))
    return Path("line.txt")


def split(corpus: Path, count: int) -> list[Path]:
    """A folder of files with about as many lines each."""
    lines, folder = corpus.read_bytes().splitlines(keepends=True), Path(f"split-{count}")
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number:05}.txt" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_bytes(
            b"".join(lines[len(lines) * number // count : len(lines) * (number + 1) // count])
        )
    return paths


def ten_copies(corpus: Path) -> Path:
    with open("ten.txt", "wb") as copies:
        for _ in range(10):
            with corpus.open("rb") as file:
                shutil.copyfileobj(file, copies)
    return Path("ten.txt")


def tokenized(corpus: Path, tokenizer: str) -> Path:
    """For peers that only split at spaces. This work is not charged to them."""
    split_line, path = splitter(tokenizer), Path(f"{tokenizer}-tokens.txt")
    with corpus.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(split_line(line)) + "\n" for line in lines)
    return path
