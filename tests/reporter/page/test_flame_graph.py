"""The flame graph of the HTML report: zoom, inversion, search and focus."""
import random

import pytest

from support import gmon_writer as gmon
from support.browser import ROW_HEIGHT
from support.job import FUNCTIONS, OBJECTS, build


def test_frames_are_as_wide_as_their_time_and_have_their_objects_colours(page):
    assert page.frame_at(0.78, 2) == ["solve", "app", "8.000 s, 80.0%"]
    assert page.frame_at(0.82, 2) == ["parse", "app", "2.000 s, 20.0%"]
    assert page.frame_at(0.6, 3) == []
    page.click("#object-tab")
    swatches = page.evaluate(f"[...document.querySelectorAll('{OBJECTS} .swatch')]"
                             ".map((e) => getComputedStyle(e).color)")
    frames = [page.frame_colour(0.2, 3), page.frame_colour(0.2, 2), page.frame_colour(0.9, 3)]
    assert ["rgb({}, {}, {})".format(*colour) for colour in frames] == swatches
    assert len(set(swatches)) == 3


def test_a_click_on_a_frame_zooms_and_selects(page):
    page.click_frame(0.9, 2)
    assert page.text("#detail-name") == "parse"
    assert page.frame_at(0.1, 3)[0] == "copy"
    assert page.frame_at(0.8, 3) == ["kernel", "libmath.so", "0.500 s, 5.0%"]
    page.click("#flame-reset")
    assert page.frame_at(0.1, 2)[0] == "solve"


def test_the_inverted_view_leads_from_self_time_to_callers(page):
    page.click("#flame-invert")
    assert page.frame_at(0.1, 1) == ["kernel", "libmath.so", "5.500 s, 55.0%"]
    assert page.frame_at(0.1, 2) == ["solve", "app", "5.000 s, 50.0%"]
    assert page.frame_at(0.53, 2) == ["parse", "app", "0.500 s, 5.0%"]
    assert page.frame_at(0.45, 5) == ["main", "app", "1.000 s, 10.0%"]


def test_search_fades_other_frames_and_counts_each_stack_once(page):
    page.press("/", "Solve@A")
    assert page.column(FUNCTIONS, "Function") == ["solve"]
    assert page.text("#flame-matches") == "Matched: 8.000 s, 80.0%"
    assert page.frame_colour(0.5, 2)[3] == 255 > page.frame_colour(0.9, 2)[3]
    page.press("ENTER")
    assert page.text("#detail-name") == "solve"
    page.press("ESCAPE")
    assert len(page.rows(FUNCTIONS)) == 5


@pytest.mark.slow
def test_a_hundred_thousand_stacks_put_only_what_is_seen_into_the_page(lab, show):
    build(lab, "app", [f"n{i}" for i in range(1000)])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    for i in random.Random(1).sample(range(10**6), 100_000):
        out.sample([app["n0"], app[f"n{i // 1000}"], app[f"n{i % 1000}"]], 0.001)
    out.save(lab / "gmon.out")
    page = show()
    assert page.frame_at(0.5, 1) == ["n0", "app", "100.000 s, 100.0%"]
    assert page.frame_at(0.9, 2)[0].startswith("Too narrow")
    first = len(page.rows(FUNCTIONS))
    page.ask(FUNCTIONS, "e.scrollTo(0, 1e6)")
    page.settle()
    assert first < len(page.rows(FUNCTIONS)) < 1000
    page.press("i", "/", "n999")
    assert page.column(FUNCTIONS, "Function") == ["n999"]
    assert page.frame_at(0.5, 0) == ["all", "100.000 s, 100.0%"]


def record_recursion(lab, depth):
    build(lab, "app", ["main", "again", "leaf"])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    out.sample([app["main"]] + [app["again"]] * depth + [app["leaf"]], 1)
    out.save(lab / "gmon.out")


@pytest.mark.parametrize("keys, last", [("", "leaf"), ("i", "main")])
@pytest.mark.slow
def test_the_end_of_a_stack_twenty_thousand_deep_can_be_scrolled_to(lab, show, keys, last):
    record_recursion(lab, 20_000)
    page = show()
    page.press(*keys)
    height = page.ask("#flame-window", "(e.scrollTo(0, 1e7), e.clientHeight)")
    page.settle()
    assert page.frame_at(0.5, height / ROW_HEIGHT - 1)[0] == last


@pytest.mark.slow
def test_search_scrolls_to_a_match_that_is_out_of_sight(lab, show):
    record_recursion(lab, 100)
    page = show()
    page.press("/", "leaf")
    height = page.ask("#flame-window", "e.clientHeight")
    assert page.frame_at(0.5, height / ROW_HEIGHT - 1)[0] == "leaf"


@pytest.mark.slow
def test_inverting_keeps_the_zoom_both_ways(page):
    page.click_frame(0.9, 2)
    page.click("#flame-invert")
    assert page.text("#flame-zoom") == "Only through parse: 2.000 s, 20.0%"
    assert page.frame_at(0.9, 1) == ["kernel", "libmath.so", "0.500 s, 5.0%"]
    page.click_frame(0.9, 1)
    page.click("#flame-invert")
    assert page.frame_at(0.1, 2) == ["parse", "app", "0.500 s, 5.0%"]
    page.click("#flame-reset")
    assert page.frame_at(0.1, 0) == ["all", "10.000 s, 100.0%"]


@pytest.mark.slow
def test_the_focus_merges_frames_between_their_callers_and_callees(page):
    page.click(f"{FUNCTIONS} tbody tr", "solve")
    page.click("#detail-focus")
    assert page.frame_at(0.5, 0) == ["main", "app", "8.000 s, 80.0%"]
    assert page.frame_at(0.5, 1) == ["solve", "app", "8.000 s, 80.0%"]
    # The calls from the first and the third level of the recursion are one frame, beside the self time.
    assert page.frame_at(0.6, 2) == ["kernel", "libmath.so", "5.000 s, 50.0%"]
    assert page.frame_at(0.65, 2) == []
    page.click(f"{FUNCTIONS} tbody tr", "kernel")
    assert page.frame_at(0.5, 4) == ["kernel", "libmath.so", "5.500 s, 55.0%"]
    assert page.frame_at(0.95, 3) == ["parse", "app", "0.500 s, 5.0%"]
    page.click_frame(0.95, 3)
    assert page.frame_at(0.1, 2) == ["kernel", "libmath.so", "0.500 s, 5.0%"]


@pytest.mark.slow
def test_the_keys_cross_from_the_callees_of_the_focus_to_its_callers(page):
    page.press("/", "solve", "ENTER", "TAB", "TAB", "DOWN")
    assert page.text("#flame-tip code") == "kernel"
    page.press("UP", "UP")
    assert page.text("#flame-tip code") == "main"


@pytest.mark.slow
def test_a_function_in_many_narrow_frames_is_marked_by_a_search_and_merged_by_enter(lab, show):
    build(lab, "app", ["main", "wide", "scattered"] + [f"n{i}" for i in range(400)])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    out.sample([app["main"], app["wide"]], 8)
    for i in range(400):
        out.sample([app["main"], app[f"n{i}"]] + [app["scattered"]] * (i % 2), 0.005)
    out.save(lab / "gmon.out")
    page = show()
    page.press("/", "scatt")
    assert page.frame_colour(0.85, 2) == page.colour("match")
    assert page.frame_colour(0.95, 2) == page.colour("frame-merged")
    assert "1.000 s, 10.0%" in "".join(page.frame_at(0.85, 2))
    page.press("ENTER")
    assert page.frame_at(0.5, 2) == ["scattered", "app", "1.000 s, 10.0%"]


@pytest.mark.slow
def test_a_match_far_below_the_window_is_marked_at_its_edge(lab, show):
    record_recursion(lab, 1000)
    page = show()
    page.press("/", "leaf")
    assert page.colour("match") in [page.pixel("#flame-canvas", 0.5, f"e.height - {up}") for up in (3, 7, 11)]
