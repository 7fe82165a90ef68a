"""The HTML report in Firefox, which is slow to start."""
import pytest

from support.browser import Firefox
from support.job import FUNCTIONS, record_timeline


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"))
    yield browser
    browser.close()


@pytest.fixture
def page(lab, firefox):
    record_timeline(lab)
    lab.report("--format=html -o out.html gmon.out")
    firefox.open(lab / "out.html")
    return firefox


@pytest.mark.slow
def test_the_view_lives_in_the_address(page):
    page.choose("#scope", "io")
    page.click("#flame-invert")
    page.click_frame(0.1, 1)
    zoomed = page.text("#flame-zoom")
    assert zoomed.endswith("5.000 s, 50.0%")
    page.reload()
    assert page.text("#flame-zoom") == zoomed
    page.back()
    page.back()
    assert page.frame_at(0.1, 2) == ["parse", "app", "10.000 s, 100.0%"]


@pytest.mark.slow
def test_the_keys_search_focus_and_move_by_views(page):
    page.press("/", "kern", "ENTER")
    assert page.frame_at(0.5, 2) == ["kernel", "libmath.so", "0.050 s, 0.3%"]
    page.press("ESCAPE", "ESCAPE")
    assert len(page.rows(FUNCTIONS)) == 5
    stops = []
    for _ in range(6):
        page.press("TAB")
        stops.append(page.evaluate("document.activeElement.closest('[id]').id"))
    assert stops == ["theme", "tracks", "flame-window", "function-table", "caller-table", "callee-table"]


@pytest.mark.slow
def test_dragging_over_the_timeline_narrows_the_views(page):
    page.drag_time(0.1, 0.3)
    assert float(page.facts("#trust")["Wall time"].split()[0]) == pytest.approx(4, abs=0.1)
    assert page.frame_at(0.51, 2, "chart")[0] == "kernel"
