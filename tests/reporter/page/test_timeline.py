"""The timeline of the HTML report."""
import pytest

from support import gmon_writer as gmon
from support.browser import CLICK, ROW_HEIGHT
from support.job import FUNCTIONS, record_timeline

BAR, BAND = 10, 20  # Heights within a track.


@pytest.fixture
def timeline(lab, show):
    record_timeline(lab)
    return show()


def self_times(page):
    return {row["Function"]: float(row["Self"].split()[0]) for row in page.rows(FUNCTIONS)}


def test_a_profile_without_a_timeline_shows_none(page):
    assert not page.shows("#timeline")


def test_each_thread_has_a_track_coloured_by_object_and_by_state(timeline):
    assert timeline.texts(".track button") == ["app 100", "io 101"]
    app, io = ".track:first-child canvas", ".track:last-child canvas"
    assert timeline.pixel(app, 0.1, BAR) == timeline.frame_colour(0.5, 1) != timeline.pixel(io, 0.7, BAR)
    assert [timeline.pixel(track, across, BAND) for track in (app, io) for across in (0.3, 0.8)] == [
        timeline.colour(state) for state in ["running", "blocked", "blocked", "kernel"]]


def test_dragging_narrows_all_views_at_once_and_is_one_step(timeline):
    timeline.mouse(timeline.point_at_time(0.4), CLICK[0], timeline.point_at_time(0.5))
    assert self_times(timeline) == pytest.approx(dict(main=0, solve=1, parse=1), abs=0.03)
    timeline.mouse(timeline.point_at_time(0.7), CLICK[1])
    assert self_times(timeline) == pytest.approx(dict(main=1, solve=2, parse=1, copy=2), abs=0.03)
    assert float(timeline.frame_at(0.5, 0)[1].split()[0]) == pytest.approx(6, abs=0.05)
    timeline.back()
    assert timeline.facts("#trust")["Wall time"] == "20.000 s"


def test_a_stretch_has_the_figures_that_the_command_line_gives_it(lab, timeline):
    timeline.open(lab / "out.html", "#time=1.5-7.25")
    profile = lab.profile("--since=1.5s --until=7.25s gmon.out")
    assert self_times(timeline) == pytest.approx(
        {name: profile[name]["self_seconds"] for name in ["main", "solve", "parse", "kernel", "copy"]},
        abs=0.001)
    assert timeline.facts("#trust")["Blocked"] == "41.3%"


@pytest.mark.slow
def test_at_close_range_the_stacks_are_shown_in_order_of_time(lab, timeline):
    assert not timeline.shows("#chart")
    timeline.open(lab / "out.html", "#time=1.95-2.15")
    assert timeline.frame_at(0.4, 2, "chart") == ["kernel", "libmath.so", "50.0 ms, from 2.0000 s"]
    assert timeline.frame_at(0.2, 2, "chart") == timeline.frame_at(0.6, 2, "chart") == []
    assert timeline.frame_at(0.9, 1, "chart") == ["solve", "app", "200.0 ms, from 1.9500 s"]
    timeline.click_frame(0.4, 2, "chart")
    assert timeline.text("#detail-name") == "kernel"
    timeline.click(".track button", "io")
    assert timeline.frame_at(0.4, 1, "chart")[0] == "parse"


def test_samples_that_overlap_all_count_and_do_not_break_their_frames(made, show):
    app, lib = made.begin(clock=gmon.WALL)
    made.timeline()
    waiting = made.sample([app["main"], lib["work"]], 0.6, activity=gmon.RUNNABLE)
    running = made.sample([app["main"], lib["work"]], 0.4)
    for i in range(100):
        made.event(waiting, i / 100 + 0.003, i / 100 + 0.006)
        made.event(waiting, i / 100 + 0.006, i / 100 + 0.009)
        made.event(running, i / 100 + 0.0055, i / 100 + 0.0095)
    page = show(made.write(), address="#time=0.1-0.2058")
    assert page.facts("#trust")["Wall time"] == "0.103 s"
    assert page.facts("#trust")["Running"] == "39.1%"
    assert page.frame_at(0.5, 1, "chart") == ["work", "libwork.so", "102.8 ms, from 0.1030 s"]


@pytest.mark.slow
def test_the_stacks_in_order_of_time_start_where_they_begin_to_differ(made, show):
    app, lib = made.begin()
    made.timeline()
    for start, name in enumerate(["work", "step"]):
        made.event(made.sample([app["main"]] + [app["parse"]] * 40 + [lib[name]], 1), start, start + 1)
    page = show(made.write(), address="#time=0.5-1.5")
    assert page.frame_at(0.7, page.box("#chart-canvas")["height"] / ROW_HEIGHT - 1, "chart")[0] == "step"


@pytest.mark.slow
def test_the_keys_move_the_stretch(timeline):
    timeline.ask("#tracks", "e.focus()")
    timeline.press("+", "RIGHT")
    assert timeline.texts("#filters button") == ["Time 5.00 to 10.00 s"]
    timeline.press("ESCAPE")
    assert timeline.facts("#trust")["Wall time"] == "20.000 s"


@pytest.mark.slow
def test_what_the_ring_has_dropped_stays_in_the_totals_and_cannot_be_chosen(lab, show):
    record_timeline(lab, dropped_until=4)
    page = show()
    assert page.facts("#trust")["Wall time"] == "20.000 s"
    assert "dropped what came before 4.000 s" in page.text("#timeline-note")
    page.open(lab / "out.html", "#time=0-5")
    assert page.texts("#filters button") == ["Time 4.00 to 5.00 s"]
