"""A diff in the HTML report."""
import pytest

from support import gmon_writer as gmon
from support.job import CALLEES, CALLERS, build, record_job


@pytest.mark.slow
def test_a_diff_has_the_largest_change_first_and_leads_to_the_function(lab, show):
    record_job(lab, "old", solve_seconds=6, kernel_calls=1000)
    record_job(lab, "new", solve_seconds=4, kernel_calls=3000)
    page = show("--diff=old new")
    assert page.rows("#change-table")[0] == {
        "Function": "kernel@libmath.so", "Self before": "7.500", "Self after": "5.500",
        "Self, change": "−2.000", "Total, change": "−2.000",
        "Calls before": "1,005", "Calls after": "3,005", "Calls, change": "+2,000"}
    assert page.facts("#change-facts")["Time"] == "12.000 → 10.000 s −2.000"
    page.click("#change-table tbody tr", "solve")
    assert page.text("#detail-name") == "solve"
    page.click("#object-change-tab")
    assert page.column("#object-change-table", "Object")[0] == "libmath.so"


def test_a_diff_with_a_run_that_was_not_sampled_has_calls_and_no_times(lab, show, made):
    for name, hz, calls in ("old", 1000, 4), ("new", 0, 6):
        app, _ = made.begin(hz=hz)
        made.calls(app["main"], app["parse"], calls)
        if hz:
            made.sample([app["main"], app["parse"]], 0.5)
        made.write(name)
    page = show("--diff=old new")
    assert page.rows("#change-table") == [
        {"Function": "parse", "Calls before": "4", "Calls after": "6", "Calls, change": "+2"}]
    assert "Time" not in page.facts("#change-facts")


def record_pair(made, **old):
    """`step` is called more from `parse` and less from `main`, and `idle` is gone."""
    for name, from_parse, from_main, process in ("old", 1, 3, old), ("new", 6, 2, {}):
        app, lib = made.begin(**process)
        made.calls(app["main"], app["parse"], 1)
        for stack, seconds in ([app["main"], app["parse"]], from_parse), ([app["main"]], from_main):
            made.calls(stack[-1], lib["step"], 10 * seconds)
            made.sample(stack + [lib["step"]], seconds)
        made.sample([app["main"], lib["idle" if name == "old" else "work"]], 2)
        made.write(name, finished="state" not in process)
    return "--diff=old new"


def test_a_diff_says_what_the_old_run_was_and_repeats_its_warnings(made, show):
    page = show(record_pair(made, command=["./app", "--baseline"], pid=77, state=gmon.OPEN),
                width=1280, height=720)
    assert page.text("#trust-notes .warning").startswith("Old run: State: process 77 did not end normally")
    assert page.text(".old-run").startswith("Old run: ./app --baseline; process 77 on host; 6.000 s")
    assert page.is_in_sight("#trust-notes .warning") and page.is_in_sight(".old-run")


def test_the_flame_graph_of_a_diff_is_coloured_by_change(made, show):
    page = show(record_pair(made))
    assert page.frame_at(0.3, 2) == ["parse", "app", "1.000 → 6.000 s +5.000"]
    assert page.frame_colour(0.3, 2) == page.colour("grew-3")
    page.click("#flame-widths")
    assert page.frame_at(0.3, 2) == ["step", "libwork.so", "3.000 → 2.000 s −1.000"]
    assert page.frame_colour(0.3, 2) == page.colour("shrank-2")
    assert page.frame_at(0.7, 2) == ["idle", "libwork.so", "2.000 → 0.000 s −2.000"]


def test_a_diff_has_changes_by_caller(made, show):
    page = show(record_pair(made))
    page.click("#change-table tbody tr", "step")
    assert [list(row.values()) for row in page.rows(CALLERS)] == [
        ["parse", "1.000", "6.000", "+5.000", "+50"], ["main", "3.000", "2.000", "−1.000", "−10"]]


def test_a_search_with_the_executables_name_finds_its_change(made, show):
    page = show(record_pair(made))
    page.press("/", "parse@app")
    assert page.column("#change-table", "Function") == ["parse"]


def test_a_function_that_is_gone_can_be_selected_and_focused_on(made, show):
    page = show(record_pair(made))
    page.click("#change-table tbody tr", "goneidle")
    assert page.text("#detail-name") == "idle"
    assert page.facts("#detail-facts")["Self"] == "2.000 → 0.000 s −2.000"
    assert page.column(CALLERS, "Change") == ["−2.000"] and page.rows(CALLEES) == []
    page.press("f")
    assert page.frame_at(0.5, 1) == ["idle", "libwork.so", "2.000 → 0.000 s −2.000"]


@pytest.mark.slow
def test_a_function_whose_parameters_changed_can_be_selected_in_both_forms(lab, show):
    for name, symbol, seconds in ("old", "_Z5parsei", 3), ("new", "_Z5parsel", 1):
        (lab / name).mkdir()
        build(lab, f"{name}/app", ["main", symbol])
        out = gmon.Writer()
        out.process()
        app = out.object(lab / name / "app", executable=True)
        out.sample([app["main"], app[symbol]], seconds)
        out.save(lab / f"{name}.out")
    page = show("--diff=old.out new.out")
    for row, whole in ("newparse", "parse(long)"), ("goneparse", "parse(int)"):
        page.click("#change-table tbody tr", row)
        assert page.text("#detail-whole") == whole


@pytest.mark.slow
def test_a_thread_is_not_compared_with_the_whole_old_run(lab, show):
    record_job(lab, "old", solve_seconds=6)
    record_job(lab, "new")
    page = show("--diff=old new")
    page.choose("#scope", "io")
    assert page.rows("#change-table") == [] and page.facts("#change-facts") == {}
    assert page.frame_at(0.5, 1) == ["main", "app", "2.000 s, 100.0%"]
