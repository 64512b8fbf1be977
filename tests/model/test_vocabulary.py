import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cooc.model.rows import cut_bands
from cooc.model.vocabulary import Vocabulary

word = st.text("abé가", min_size=1, max_size=3)


@given(st.lists(word, min_size=1, unique=True), st.lists(word | st.just("a\nb")), st.data())
def test_a_vocabulary_acts_as_a_list_of_words(words, queries, data):
    ids = data.draw(st.lists(st.integers(0, len(words) - 1)))
    keep = np.isin(np.arange(len(words)), ids)
    expected = [words.index(query) if query in words else None for query in queries]
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_BLOCK_BYTES", "_BLOCK_WORDS", "_MOST_SEARCHES"):
            patch.setattr(f"cooc.model.vocabulary.{name}", 3)
        text = "".join(f"{word}\n" for word in words).encode()
        vocabulary = Vocabulary(text, np.arange(len(words)))
        assert vocabulary.words_at(np.array(ids, int)) == [words[i] for i in ids]
        assert vocabulary.find(queries) == expected
        vocabulary.prepare_for_lookups()
        assert vocabulary.find(queries) == expected
        kept = vocabulary.only(keep)
        assert kept.words == [words[i] for i in kept.counts] == [words[i] for i in sorted({*ids})]
        assert kept.find(kept.words) == list(range(len(kept)))


def test_bands_hold_what_fits_or_one_row():
    assert cut_bands(np.array([2, 1, 9, 0, 3]), 5) == [slice(0, 2), slice(2, 3), slice(3, 5)]
