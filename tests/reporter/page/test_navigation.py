"""Getting about in the HTML report: the address, the keys, the filters and the layout."""
import re

import pytest

from support import gmon_writer as gmon
from support.job import CALLEES, CALLERS, FUNCTIONS, OBJECTS, record_job


@pytest.mark.slow
def test_a_click_on_a_heading_sorts_and_another_reverses(page):
    page.click(f"{FUNCTIONS} button", "Total")
    assert page.column(FUNCTIONS, "Function") == ["main", "solve", "kernel", "parse", "copy"]
    page.click(f"{FUNCTIONS} button", "Total")
    assert page.column(FUNCTIONS, "Function") == ["copy", "parse", "kernel", "solve", "main"]
    page.click(f"{FUNCTIONS} button", "Function")
    assert page.column(FUNCTIONS, "Function") == ["copy", "kernel", "main", "parse", "solve"]
    page.click(f"{FUNCTIONS} button", "Calls")
    assert page.column(FUNCTIONS, "Function")[:3] == ["kernel", "solve", "parse"]


def test_a_click_on_an_object_narrows_the_functions_until_the_next(page):
    page.click("#object-tab")
    page.click(f"{OBJECTS} tbody tr", "app")
    assert sorted(page.column(FUNCTIONS, "Function")) == ["main", "parse", "solve"]
    page.click("#object-bar span", "app")
    assert len(page.rows(FUNCTIONS)) == 5


@pytest.mark.slow
def test_the_theme_follows_the_system_until_the_button_is_pressed(lab, show):
    def is_dark():
        return int(re.search(r"\d+", page.ask("body", "getComputedStyle(e).backgroundColor"))[0]) < 128

    record_job(lab)
    page = show(scheme="dark")
    dark_frame = page.frame_colour(0.5, 1)
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    assert page.frame_colour(0.5, 1) != dark_frame


@pytest.mark.slow
def test_a_narrow_window_needs_no_sideways_scrolling(lab, show):
    record_job(lab, command=["./app", "long" * 100])
    assert show(width=400).evaluate("document.documentElement.scrollWidth") <= 400


def view_of(page):
    return [page.ask("#scope", "e.value"), page.ask("#search", "e.value"), page.text("#flame-zoom"),
            page.ask("#flame-invert", "e.ariaPressed"), page.text("#detail-name"), page.rows(FUNCTIONS)]


@pytest.mark.slow
def test_a_reload_and_a_copied_address_give_the_view_and_back_undoes_each_step(lab, page):
    views = []
    for step in [lambda: page.choose("#scope", "io"), lambda: page.press("/", "lib"),
                 lambda: page.click("#flame-invert"), lambda: page.click_frame(0.9, 1),
                 lambda: page.click(f"{FUNCTIONS} button", "Self")]:
        views.append(view_of(page))
        step()
        assert view_of(page) not in views
    last, address = view_of(page), page.address()
    page.reload()
    assert view_of(page) == last
    for view in reversed(views):
        page.back()
        assert view_of(page) == view
    page.open(lab / "out.html", address)
    assert view_of(page) == last


def test_an_address_made_for_another_profile_gives_the_opening_view(lab, page):
    opening = view_of(page)
    page.open(lab / "out.html", "#threads=thread-9&function=x&focus=y&object=z&down=zz.%3F&time=a-&table=q")
    assert view_of(page) == opening


@pytest.mark.slow
def test_tab_moves_a_whole_view_and_the_keys_work_in_each(page):
    def tab():
        page.press("TAB")
        return page.evaluate("document.activeElement.closest('[id]').id")

    assert [tab() for _ in range(4)] == ["scope", "search", "theme", "flame-window"]
    page.press("DOWN", "DOWN", "RIGHT")
    assert page.text("#flame-tip code") == "parse"
    page.press("ENTER")
    assert page.text("#flame-zoom") == "parse: 2.000 s, 20.0%"
    assert tab() == "function-table"
    page.press("s", "DOWN", "ENTER")
    assert page.text("#detail-name") == "solve"
    page.press("RIGHT")
    assert page.shows("#object-table")
    assert [tab(), tab()] == ["caller-table", "callee-table"]
    page.press("ENTER")
    assert page.text("#detail-name") == "kernel"


@pytest.mark.parametrize("place", ["#scope", "#search", "#theme", "#flame-window",
                                   f"{FUNCTIONS} [tabindex='0']"])
@pytest.mark.slow
def test_escape_and_slash_work_wherever_the_focus_is(page, place):
    page.click_frame(0.9, 2)
    page.ask(place, "e.focus()")
    page.press("/", "par")
    assert page.column(FUNCTIONS, "Function") == ["parse"]
    page.ask(place, "e.focus()")
    page.press("ESCAPE", "ESCAPE")
    assert len(page.rows(FUNCTIONS)) == 5 and not page.shows("#flame-reset")


@pytest.mark.slow
def test_a_filter_can_be_undone_when_the_row_that_set_it_is_gone(page):
    page.click("#object-bar span", "libplain.so")
    page.choose("#scope", "app")
    page.press("/", "nothing")
    assert page.rows(FUNCTIONS) == []
    for title in "Object", "Search", "Only":
        page.click("#filters button", title)
    assert len(page.rows(FUNCTIONS)) == 5 and page.texts("#filters button") == []


def test_on_a_small_screen_the_result_of_a_click_is_in_sight(lab, show):
    record_job(lab, lost_calls=1)
    page = show(width=1280, height=720)
    page.click_frame(0.9, 2)
    for part in "#detail-name", f"{CALLERS} td", f"{CALLEES} td", "#flame-canvas", f"{FUNCTIONS} td":
        assert page.is_in_sight(part), part
    assert page.evaluate("[scrollY, document.documentElement.scrollHeight]") == [0, 720]


@pytest.mark.slow
def test_at_640_pixels_no_column_is_lost(lab, show):
    for rank in 0, 1:
        record_job(lab, f"old{rank}", 100, rank=rank, pid=200 + rank, clock=gmon.WALL)
        out = record_job(lab, "unused", 200, 10**12, rank=rank, pid=300 + rank, clock=gmon.WALL, run=2)
        out.sample([gmon.UNKNOWN], 1000, activity=gmon.KERNEL)
        out.save(lab / f"new{rank}")
    page = show("--diff=old0 --diff=old1 new0 new1", width=640)
    tabs = page.texts("#table-tabs button")
    assert len(tabs) == 7
    for tab in tabs:
        page.click("#table-tabs button", tab)
        assert page.evaluate("[...document.querySelectorAll('html, .table')]"
                             ".filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.id)") == []
