"""The `lab` fixture: a scratch folder in which to build and profile programs."""
import pytest

from support.lab import Lab, programs_beside
from support.made_up import made  # noqa: F401 (pytest finds fixtures here)
from support.puppet import stage  # noqa: F401


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    Lab.programs = programs_beside(item.path)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)
