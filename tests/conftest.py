import prose as generated
import pytest
from bounds import BoundsChecks
from hypothesis import HealthCheck, settings
from support import HELLO, IS_WINE

import cooc

if IS_WINE:  # It lacks the function, and `shutil` copies files in another way if the name is gone.
    import _winapi

    vars(_winapi).pop("CopyFile2", None)

# Examples share a test's folder, and each writes its own files afresh.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--check-bounds",
        action="store_true",
        help="Check every index in every kernel, and fail if some kernel is never called.",
    )


def pytest_configure(config):
    if config.getoption("--check-bounds"):
        config.pluginmanager.register(BoundsChecks())
    from cooc.runtime.native.library import load_kernels

    load_kernels()  # now, so that no test sees the notice of a first run


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def hello():
    return cooc.build(lines=[HELLO])


@pytest.fixture
def hello_file(hello):
    cooc.save(hello, "matrix.npz")
    return "matrix.npz"


@pytest.fixture(scope="session")
def prose_text():
    return generated.prose_text()


@pytest.fixture(scope="session")
def prose(prose_text):
    return cooc.build(lines=[prose_text], preset="prose")


@pytest.fixture(scope="session")
def prose_vectors(prose):
    return cooc.svd(prose, dims=50)
