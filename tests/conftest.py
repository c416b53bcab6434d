import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings
from support import SAMPLE, SHARED, Declared, Tiny

import nanospec

# The tests already run one a core, and PyTorch's threads would spin while they wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Every test gets an empty cache of its own."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("NANOSPEC_CACHE", str(folder))
    monkeypatch.delenv("NANOSPEC_SOURCES", raising=False)
    monkeypatch.delenv("NANOSPEC_CREDENTIALS", raising=False)
    return folder


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path)


@pytest.fixture
def declared(tmp_path):
    return Declared(tmp_path / "repository")


@pytest.fixture
def sample(tmp_path):
    """A copy of NanoSample's folder, in a specs folder of its own."""
    return shutil.copytree(SAMPLE, tmp_path / "specs" / SAMPLE.name)


@pytest.fixture(scope="session")
def catalogue(tmp_path_factory):
    """The whole published catalogue, imported. Tests must not change it."""
    folder = tmp_path_factory.mktemp("catalogue") / "specs"
    assert nanospec.import_hakari(SHARED / "catalogue", folder).ok
    return folder
