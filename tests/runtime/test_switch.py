"""`gprof-multi ctl`: switching every process of a live run through its profiles."""
import os
import signal

import pytest
from pytest import approx

from support.lab import REPORTER
from support.machine import native_only, needs_plain_exec
from support.perf_events import need_perf
from support.puppet import seconds, wait_for, wait_for_polling

pytestmark = [native_only("the launcher is the host's"), needs_plain_exec]


def states(stage, folder="prof"):
    """What status says of each process."""
    head, *lines = stage.ctl(f"status {folder}").stdout.splitlines()
    column = slice(head.index("recording"), head.index("profile"))
    return {int(line.split()[0]): line[column].strip() for line in lines}


def switch(stage, puppet, word):
    """A process follows within a quarter of a second of CPU time."""
    assert stage.ctl(f"{word} prof").stderr == ""
    start = puppet.seconds
    while states(stage)[puppet.pid] != word:
        assert puppet.seconds - start < 0.25
        puppet.do("await 100")


@pytest.mark.parametrize("options", ["", "--clock=wall", "--source=timer"])
def test_only_what_happens_between_on_and_off_is_recorded(stage, lab, options):
    puppet = stage.run(f"--paused -o prof/ {options}")
    puppet.do("first 0.15")
    assert states(stage) == {puppet.pid: "off"}
    switch(stage, puppet, "on")
    puppet.do("second 0.2")
    switch(stage, puppet, "off")
    puppet.do("first 0.1")
    profile = lab.profile("prof")
    assert "first" not in profile and seconds(profile, "second") > 0.1


def test_calls_follow_the_switch_without_any_sampling(stage, lab):
    lab.cc("-pg puppet.c -o puppet -ldl")
    puppet = stage.run("--paused --hz=0 -o prof/")
    for word, calls in ("off", 1), ("on", 20), ("off", 300), ("on", 4000):
        switch(stage, puppet, word)
        puppet.do(f"count {calls}")
    lab.profile("prof").assert_calls({"step": 4020})


@pytest.mark.parametrize("options, word, wanted", [("--paused", "on", 0.1), ("", "off", 0)])
def test_processes_that_start_later_follow_the_switch(stage, lab, options, word, wanted):
    """The parent is idle, so it has not even seen the order when it forks."""
    puppet = stage.run(f"{options} -o prof/")
    stage.ctl(f"{word} prof")
    puppet.do("child", "first 0.1", "execute", "second 0.1")
    assert states(stage)[puppet.pid] == word
    profile = lab.profile("prof")
    assert [seconds(profile, name) for name in ("first", "second")] == [approx(wanted, rel=0.3)] * 2


def test_one_profile_stands_for_its_whole_run_and_no_other(stage):
    other = stage.run("--paused -o prof/")
    puppet = stage.run("--paused -o prof/")
    parent = puppet.pid
    puppet.do("child")
    stage.ctl(f"on prof/gmon.out.{puppet.pid}")
    assert {pid: state.split()[0] for pid, state in states(stage).items()} == {parent: "on", puppet.pid: "on"}
    assert states(stage, "prof/gmon.out") == {other.pid: "off"}
    assert "several live runs" in stage.ctl("status prof").stderr


def test_an_idle_process_is_neither_woken_nor_shown_as_switched(stage):
    puppet = stage.run("--paused -o prof/")
    stage.ctl("on prof")
    assert states(stage) == {puppet.pid: "on (pending)"}


def test_an_idle_process_does_not_make_its_run_seem_paused(stage, lab):
    stage.run("--paused -o prof/")
    assert "is paused now" in lab.report("--summary prof")
    stage.ctl("on prof")
    assert "is paused now" not in lab.report("--summary prof")


def test_for_switches_back_after_the_time_or_at_ctrl_c(stage, lab):
    puppet = stage.run("--paused -o prof/")
    stage.ctl("on --for=50ms prof")
    assert states(stage) == {puppet.pid: "off"}
    waiting = stage.start([REPORTER, "ctl", "on", "--for=2h", "prof"])
    wait_for_polling(waiting)
    puppet.do("child", "first 0.1")
    waiting.send_signal(signal.SIGINT)
    lab.finish(waiting)
    assert {state.split()[0] for state in states(stage).values()} == {"off"}
    assert seconds(lab.profile("prof"), "first") > 0.05


def test_a_recording_from_outside_is_switched_too(stage, lab):
    need_perf(lab)
    puppet = stage.puppet()
    with stage.attached(puppet.pid, "--paused --children -o prof/"):
        puppet.do("first 0.1")
        stage.ctl("on prof")
        wait_for(lambda: states(stage) == {puppet.pid: "on"})
        puppet.do("child", "second 0.2", "quit")
        stage.ctl("off prof")
        wait_for(lambda: states(stage) == {puppet.pid: "off"})
        puppet.do("first 0.1")
    profile = lab.profile("prof")
    assert "first" not in profile and profile.data["seconds"] == approx(0.2, rel=0.15)


def test_only_someone_who_may_write_the_profile_can_switch(stage, lab):
    stage.give_up_privileges()
    puppet = stage.run("--paused -o prof/")
    os.chmod(lab / "prof/gmon.out", 0o444)
    assert "may write" in stage.ctl("on prof", status=1).stderr
    assert states(stage) == {puppet.pid: "off"}


def test_what_is_no_live_run_is_explained(stage, lab):
    lab.reporter("run -o over/ true")
    (lab / "empty").mkdir()
    (lab / "text").write_text("gmon")
    for operand, cause in [("over", "running any more"), ("over/gmon.out", "running any more"),
                           ("empty", "has no profile"), ("text", "is not a profile"),
                           ("none", "No such file")]:
        said = stage.ctl(f"on {operand}", status=1).stderr
        assert said.count("\n") == 1 and operand in said and cause in said


@pytest.mark.parametrize("arguments, cause", [
    ("", "on, off or status"), ("up", "on, off or status"), ("on a b", "one profile"),
    ("on --for=0s", "800ms"), ("status --for=1s", "on or off"), ("on --now", "unknown")])
def test_a_wrong_command_line_is_explained(stage, arguments, cause):
    assert cause in stage.ctl(arguments, status=2).stderr
