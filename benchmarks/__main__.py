"""Time cooc beside its peers, check that their results agree, and print Markdown tables."""

import argparse
import compileall
import contextlib
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import corpora
from benchmarks.measuring import ROOT
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import usable_cores

SECTIONS = (
    "counting", "reading", "words", "search", "queries", "statistics", "vectors", "scaling"
)  # fmt: skip


def existing(path: str) -> Path:
    if not Path(path).exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("corpus", nargs="?", type=existing, help="plain UTF-8; default: generated")
    parser.add_argument("--korean", type=existing, help="a Korean corpus; default: generated")
    parser.add_argument(
        "--ratings", nargs="+", type=existing, default=[], help="files for `evaluate`"
    )
    parser.add_argument("--novels", type=existing, help="a folder of Author_Title_Year.txt")
    parser.add_argument("--reviews", type=existing, help="a CSV with a `review` column")
    parser.add_argument(
        "--treebanks", nargs="+", type=existing, default=[], help="CoNLL-U, named like en_*"
    )
    parser.add_argument("--spacy", metavar="MODEL", help="an English model's name or full path")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    inputs = parser.parse_args()
    load_kernels()
    compileall.compile_dir(ROOT / "cooc", quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        inputs.corpus = inputs.corpus or corpora.like_english()
        size = inputs.corpus.stat().st_size / 1e6
        print(f"{inputs.corpus.name}, {size:,.0f} MB, on {usable_cores()} cores")
        for section in inputs.only:
            import_module(f"benchmarks.{section}").run(inputs)


if __name__ == "__main__":
    main()
