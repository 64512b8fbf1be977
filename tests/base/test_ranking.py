import numpy as np
import pytest

from cooc.base.ranking import ID_BITS, MOST_GROUPS, best_of_each


def test_the_last_group_fits_in_a_key_and_no_later_one_is_taken():
    groups, ids = np.array([MOST_GROUPS - 1, 0]), np.array([2**ID_BITS - 1, 0])
    cosines = np.array([-1.0, 1.0])
    assert best_of_each(groups, ids, cosines, top=1)[0].tolist() == [1, 0]
    with pytest.raises(AssertionError):
        best_of_each(groups + 1, ids, cosines, top=1)
