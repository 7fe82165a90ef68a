"""The `lab` fixture: a scratch folder in which to build and profile programs."""
import signal

import pytest

from support.lab import Lab, programs_beside
from support.made_up import made  # noqa: F401 (pytest finds fixtures here)
from support.puppet import stage  # noqa: F401


def pytest_configure(config):
    """A background job starts with these signals ignored, and the tests' programs would inherit that."""
    if not hasattr(config, "workerinput"):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGQUIT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    Lab.programs = programs_beside(item.path)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)
