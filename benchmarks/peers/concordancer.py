"""Conc, in its own Python. Arguments: index FOLDER SAVED, or ask SAVED WORD COMMON_WORD.

`ask` prints, as JSON, the seconds and the answer of each question.
"""

import json
import sys
import time
from pathlib import Path

from conc.conc import Conc
from conc.corpus import Corpus


def timed(question):
    started = time.perf_counter()
    answer = question()
    return time.perf_counter() - started, answer


def column(result, name):
    return result.df.lazy().collect()[name].to_list()


if __name__ == "__main__":
    if sys.argv[1] == "index":
        Corpus(name="corpus").build_from_files(f"{sys.argv[2]}/", f"{sys.argv[3]}/")
    else:
        [saved] = Path(sys.argv[2]).iterdir()
        conc, (word, common_word) = Conc(Corpus().load(str(saved))), sys.argv[3:]
        answers = {
            "kwic": timed(lambda: conc.concordance(word).summary_data["total_count"]),
            "collocates": timed(lambda: column(conc.collocates(common_word), "token")),
            "trigrams": timed(lambda: column(conc.ngram_frequencies(3), "ngram")),
        }
        print(json.dumps(answers))
