"""A part of a run's time: --since, --until and --last on a timeline, and --base."""
import calendar

import pytest
from pytest import approx

from support import gmon_writer as gmon

START = calendar.timegm((2030, 1, 1, 23, 59, 58)) * 10**9


def self_times(profile):
    return {row["name"]: approx(row["self_seconds"], abs=1e-5)
            for row in profile.data["functions"] if row["self_seconds"]}


def record(made, dropped_until=0):
    """One process is in parse for a second and then waits in idle for three.  Another, which starts
    two seconds later, is in step for one."""
    app, lib = made.begin(start_ns=START, clock=gmon.WALL)
    made.timeline(dropped_until)
    made.calls(app["main"], app["parse"], 7)
    made.event(made.sample([app["main"], lib["idle"]], 3, activity=gmon.BLOCKED), 1, 4)
    parse = made.sample([app["main"], app["parse"]], 1)
    for tenth in range(10):
        made.event(parse, tenth / 10, (tenth + 1) / 10)
    made.write("gmon.out")
    app, lib = made.begin(start_ns=START + 2 * 10**9, pid=101, clock=gmon.WALL)
    made.timeline()
    made.event(made.sample([app["main"], lib["step"]], 1), 0, 1)
    made.write("gmon.out.101")
    made.lab.env["TZ"] = "UTC"


@pytest.mark.parametrize("options, expected", [
    ("--until=500ms", {"parse": 0.5}),
    ("--since=0.75s --until=2.5", {"parse": 0.25, "idle": 1.5, "step": 0.5}),
    ("--last=1.25s", {"idle": 1.25, "step": 0.25}),
    ("--until=2s --last=1s", {"idle": 1}),
    ("--last=2h", {"parse": 1, "idle": 3, "step": 1}),
    ("--since=23:59:59.5 --until=00:00", {"idle": 0.5}),
    ("--since=2030-01-02T00:00:01", {"idle": 1}),
    ("--since=2s --object=libwork.so --process=101", {"step": 1})])
def test_a_stretch_holds_its_share_of_each_event_across_processes(made, lab, options, expected):
    record(made)
    profile = lab.profile(f"{options} .")
    assert self_times(profile) == expected
    assert [row["calls"] for row in profile.data["functions"] + profile.data["arcs"]
            if row["calls"] is not None] == []


def test_a_pack_keeps_the_timeline(made, lab):
    record(made)
    lab.report("--format=pack -o run.gmon .")
    assert self_times(lab.profile("--last=1.25s run.gmon")) == {"idle": 1.25, "step": 0.25}


def test_a_pack_of_a_stretch_says_so_and_claims_no_counts(made, lab):
    lab.library("libwork.so", "-O0 -pg made_up_library.c")
    record(made)
    assert [row["instrumented"] for row in lab.profile(".").data["objects"]
            if "libwork" in row["path"]] == [True]
    lab.report("--format=pack --since=2s -o run.gmon .")
    assert lab.report("run.gmon").count("only the time from 2.000 to 4.000 s into the run") == 1
    profile = lab.profile("run.gmon")
    assert self_times(profile) == {"idle": 2, "step": 1}
    assert not any(row["instrumented"] for row in profile.data["objects"])


def test_a_stretch_that_is_partly_gone_begins_where_all_processes_have_events(made, lab):
    record(made, dropped_until=2.5)
    assert "dropped all before 2.500 seconds" in lab.reporter("--until=3s .").stderr
    assert self_times(lab.profile("--until=3s .")) == {"idle": 0.5, "step": 0.5}
    assert lab.reporter("--until=3s --process=101 .").stderr == ""
    assert self_times(lab.profile(".")) == {"parse": 1, "idle": 3, "step": 1}


@pytest.mark.parametrize("options, status, words", [
    ("--until=400ms", 1, "is gone"), ("--since=1m", 1, "after the run"),
    ("--until=23:00", 1, "before the run"),
    ("--since=3s --until=2s", 1, "is empty"), ("--since=soon", 2, "800ms"), ("--last=12:00", 2, "800ms"),
    ("--since=25:00", 2, "time of day"), ("--since=1s --last=1s", 2, "either"),
    ("--base=gmon.out --last=1s", 2, "either")])
def test_a_stretch_that_cannot_be_shown_says_why(made, lab, options, status, words):
    record(made, dropped_until=0.5)
    assert words in lab.reporter(f"{options} .", status=status).stderr


def test_a_stretch_needs_a_timeline(made, lab):
    app, _ = made.begin()
    made.sample([app["main"]], 1)
    assert "--timeline" in lab.reporter(f"--last=1s {made.write()}", status=1).stderr


def states(made):
    """By the later state the worker has ended and been summed with others, and all lies elsewhere."""
    app, lib = made.begin(state=gmon.SNAPSHOT)
    made.calls(app["main"], lib["step"], 10)
    made.calls(app["main"], app["parse"], 1)
    made.sample([app["main"], app["parse"]], 2)
    made.sample([app["main"], lib["step"]], 1)
    made.sample([lib["work"]], 3, thread=made.thread("worker", 7))
    made.write("before")
    made.objects = 0
    app, lib = made.begin()
    made.sample([lib["work"]], 3.5, thread=made.thread("worker", 0))
    made.sample([app["main"], lib["step"]], 0.25, thread=made.thread("helper", 8))
    made.thread()
    made.sample([app["main"], lib["step"]], 1)
    made.sample([app["main"], app["parse"]], 2)
    for part in 8, 6:
        made.calls(app["main"], lib["step"], part)
    made.calls(app["main"], app["parse"], 1)
    made.write("after")


def test_a_base_is_taken_off_time_and_counts(made, lab):
    states(made)
    profile = lab.profile("--base=before after")
    assert self_times(profile) == {"work": 0.5, "step": 0.25}
    assert "parse" not in profile and profile["step"]["calls"] == 4
    assert {row["name"]: row["seconds"] for row in profile.data["threads"]} == {"worker": 0.5, "helper": 0.25}


def test_a_base_that_is_no_earlier_state_is_refused(made, lab):
    states(made)
    assert "later state" in lab.reporter("--base=after before", status=1).stderr
    app, _ = made.begin(pid=5, run=5)
    made.sample([app["main"]], 1)
    assert "--diff" in lab.reporter(f"--base=before {made.write()}", status=1).stderr
