import pytest

from cooc.runtime.blas import single_threaded_blas


@pytest.fixture(autouse=True)
def one_blas_thread():
    """On a busy machine, BLAS's threads wait for each other far longer than they work."""
    with single_threaded_blas():
        yield
