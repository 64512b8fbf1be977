"""Each command keeps to --memory, or refuses and advises a size that it then keeps to."""

import pytest
from support import peak_memory, within_or_advised, zipf_text

import cooc


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """`the` meets each of a million words, so its row is as long as a row can be."""
    folder = tmp_path_factory.mktemp("memory")
    paths = {name: folder / f"{name}.npz" for name in ("wide", "dense", "index")}
    text = folder / "wide.txt"
    text.write_text(" ".join(f"the w{number}" for number in range(10**6)), "utf-8")
    cooc.build(text, output=paths["wide"])
    cooc.index(text, output=paths["index"])
    cooc.build(lines=[zipf_text(400_000, 20_000)], window=5, output=paths["dense"])
    return paths


@pytest.mark.parametrize(
    "command",
    [
        "collocates wide the --measure log-likelihood",
        "compare wide the w5",
        "compare index the w5 --window 1",
        "drift wide wide the --min-count 1",
        "export dense --to graphml --top 500000 -o network.graphml",
        "plot dense --kind network --edges 10 --dpi 1200",
        "plot dense w1 w2 --kind network --top 45 --dpi 30",
    ],
)
def test_a_large_job(files, command):
    within_or_advised(*(files.get(argument, argument) for argument in command.split()))


def test_an_ordinary_picture_fits_the_least_memory(files):
    command = "plot", files["dense"], "w1", "w2", "--kind", "network", "--top", 5
    assert peak_memory(*command, "--memory", "200M") <= 200
