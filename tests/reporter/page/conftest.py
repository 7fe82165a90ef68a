"""Fixtures that open HTML reports.  Browsers are slow to start, so all tests share one of each."""
import pytest

from support.browser import Chromium
from support.job import record_job


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def show(lab, chromium):
    """Make a report and open it.  The test fails if the page throws, or asks for anything outside itself."""
    def open_report(arguments="gmon.out", **window):
        lab.report("--format=html -o out.html " + arguments)
        chromium.open(lab / "out.html", **window)
        return chromium
    yield open_report
    assert chromium.complaints() == []


@pytest.fixture
def page(lab, show):
    record_job(lab)
    return show()
