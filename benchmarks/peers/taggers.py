"""A tagger alone, on every core. Arguments: TOKENIZER FILE CORES. It prints the number of tokens.

Like any real use, it reads each token's form, lemma and tag.
"""

import sys
from multiprocessing import Pool


def kiwi(lines: list[str], cores: int) -> int:
    from kiwipiepy import Kiwi

    tagged = Kiwi(num_workers=cores, load_multi_dict=False).tokenize(map(str.lower, lines))
    return sum(len([(token.form, token.lemma, token.tag) for token in line]) for line in tagged)


def sudachi(lines: list[str]) -> int:
    from sudachipy import Dictionary, SplitMode

    tagged = map(Dictionary().tokenizer(SplitMode.A).tokenize, lines)
    return sum(
        len([(each.surface(), each.dictionary_form(), each.part_of_speech()) for each in line])
        for line in tagged
    )


def spacy_model(model: str, lines: list[str]) -> int:
    import spacy

    tagged = spacy.load(model, exclude=["ner", "parser", "senter"]).pipe(lines, batch_size=32)
    return sum(len([(token.text, token.lemma_, token.pos_) for token in line]) for line in tagged)


if __name__ == "__main__":
    tokenizer, path, cores = sys.argv[1], sys.argv[2], int(sys.argv[3])
    with open(path, encoding="utf-8") as file:
        lines = [line.strip() for line in file if line.strip()]
    if tokenizer == "korean":
        print(kiwi(lines, cores))
    else:
        shares = [lines[core::cores] for core in range(cores)]
        with Pool(cores) as pool:
            if tokenizer == "japanese":
                print(sum(pool.map(sudachi, shares)))
            else:
                model = tokenizer.partition(":")[2]
                print(sum(pool.starmap(spacy_model, [(model, share) for share in shares])))
