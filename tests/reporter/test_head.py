"""The head of the text report says how far to trust the run."""
import re
import struct

import pytest

from support import gmon_writer as gmon


def head(made, counted=gmon.MCOUNT, **fields):
    app, lib = made.begin(**fields)
    if counted:
        made.calls(app["main"], app["parse"], 4, counted)
    made.sample([app["main"], lib["work"]], 1.5, samples=999)
    made.sample([app["parse"]], 0.5, samples=1, end=gmon.TOO_DEEP)
    made.note("a remark")
    made.note("no longer so", withdrawn=True)
    return re.sub(r"\s+", " ", made.lab.report(made.write()).split("Flat profile")[0])


def test_an_ordinary_run(made):
    made.lab.env["TZ"] = "EET-2"
    assert head(made, command=["./app", "-n", "3"], start_ns=10**18).startswith(
        "Profile of ./app -n 3 Process: 100 on host Started: 2001-09-09 03:46:40"
        " Clock: cpu, 2.00 seconds in 1000 samples"
        " Source: perf events, CPU timer Rate: 1000 Hz asked, 500 Hz reached Samples lost: 0"
        " Whole stacks: 99.9%; 1 cut: 1 too deep Not instrumented: libwork.so Note: a remark"
        " To see more: to count more calls, record with --count=libwork.so"
        " Time by object: % self % total self seconds total seconds calls object"
        " 75.00 1.50 75.00 1.50 libwork.so 25.00 0.50 100.00 2.00 4 app")


@pytest.mark.parametrize("fields, words", [
    (dict(state=gmon.OPEN), "process 100 did not end normally"),
    (dict(state=gmon.EXECED), "exec another program"),
    (dict(state=gmon.SNAPSHOT), "snapshot"),
    (dict(flags=2), "was paused"),
    (dict(clock=gmon.WALL, sources=gmon.OBSERVER), "Clock: wall"),
    (dict(sources=gmon.TIMER | gmon.PERF_REFUSED), "CPU timer (perf events were refused)"),
    (dict(lost_samples=7, lost_ns=250_000_000), "Samples lost: 7 (0.25 seconds"),
    (dict(lost_calls=9), "Calls dropped: 9"),
    (dict(counted=None), "compile with -pg"),
    (dict(counted=gmon.LIBCALL), "only calls through the dynamic symbol"),
])
def test_what_limits_the_figures_is_said_and_only_then(made, fields, words):
    assert words in head(made, **fields)
    assert words not in head(made)


def test_a_profile_with_no_figures_still_gets_a_report(made, lab):
    made.begin(hz=0)
    assert made.profile().data["functions"] == []
    assert "time was not measured" in lab.report()


def test_a_list_of_counts_says_why_it_is_empty(made, lab):
    app, lib = made.begin()
    made.sample([app["main"], lib["work"]], 1.5)
    assert "compile with -pg" in lab.reporter(["-C", made.write()]).stderr


def test_dropped_figures_get_a_warning_where_there_is_no_head(made, lab):
    made.begin(lost_calls=9, lost_samples=2)
    said = lab.reporter(["--format=folded", made.write()]).stderr
    assert "gmon.out ran out of room: in all, 9 calls and 2 samples were dropped" in said


@pytest.mark.parametrize("ranks, words", [
    ([0, 1, 2], "3 processes of 1 run\n"), ([0, 1, 0, 1], "4 processes of 2 runs"),
    ([0, 1, -1], "of 2 runs")])
def test_the_ranks_of_a_job_are_one_run(made, lab, ranks, words):
    for run, rank in enumerate(ranks):
        made.begin(run=run, rank=rank, pid=100 + run)
    assert words in lab.report(made.write())


def test_a_run_that_was_never_switched_on_is_not_told_to_recompile(made, lab):
    made.begin(flags=1)
    text = lab.report(["-b", made.write()])
    assert "switch recording on" in text and "-pg" not in text
    assert "the executable has no calls or time" in lab.reporter("--format=gmon", status=1).stderr


@pytest.mark.parametrize("seconds, cause, words", [
    (3, 7, "30.0% of the time has no stack; 30.0% in the program's sandbox (try --source=outside)"),
    (1, 5, "10.0% of the time has no stack; 10.0% while the program blocked the sampling signal"),
    (1, None, "10.0% of the time has no stack; 10.0% in short threads or with"),
    (0.4, 7, None)])
def test_much_unsampled_time_is_named_with_its_cause(made, lab, seconds, cause, words):
    app, _ = made.begin()
    made.sample([app["main"]], 10 - seconds)
    made.sample([gmon.UNSAMPLED], seconds, samples=0, end=gmon.NOT_TAKEN, cause=cause)
    name = made.write()
    for options in "-b", "--summary":
        text = " ".join(lab.report([options, name]).split())
        assert f"Unsampled: {words}" in text if words else "Unsampled:" not in text


def test_the_coverage_of_a_patched_object_is_never_rounded_up(made, lab):
    app, lib = made.begin()
    coverage = 19
    made.record(coverage, struct.pack("<5I4x", lib.ref, 10000, 9999, 0, 0))
    made.sample([app["main"], lib["work"]], 1)
    text = " ".join(lab.report(made.write()).split())
    assert "Counted: libwork.so, 99.9% of its 10000 functions Not instrumented: app " in text
    objects = {row["label"]: row["coverage"] for row in lab.profile().data["objects"]}
    assert objects == {"app": None, "libwork.so": {"functions": 10000, "counted": 9999, "undescribed": 0}}


def test_a_recording_from_outside_does_not_list_objects_without_hooks(made):
    text = head(made, counted=None, sources=16)
    assert "recorded from outside" in text and "Not instrumented" not in text
