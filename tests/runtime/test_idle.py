"""A process that sleeps, is paused or is stopped costs next to nothing, and its time is told rightly."""
import os
import signal
import time

import pytest

from support.lab import MODULE, need
from support.machine import native_only, needs_plain_exec

pytestmark = native_only("/proc shows the emulator")
WALL = {"GMON_CLOCK": "wall"}


@pytest.fixture
def idle(lab):
    lab.cc("idle.c -o idle")
    return lab


def naps(lab, env):
    return map(float, lab.record("./idle naps", env=env).stdout.split())


@pytest.mark.parametrize("clock", ["cpu", "wall"])
def test_a_paused_process_wakes_at_most_five_times_a_second(idle, clock):
    wakes, _, _ = naps(idle, {"GMON_CLOCK": clock, "GMON_PAUSED": 1})
    assert wakes <= 5


def test_a_paused_process_that_is_busy_gets_at_most_five_signals_a_second(idle):
    paused, recording = (int(idle.record("./idle signals", env={"GMON_PAUSED": flag}).stdout)
                         for flag in (1, 0))
    assert paused <= 3 < 20 < recording


@needs_plain_exec
def test_the_switch_is_seen_within_a_quarter_second_at_the_lowest_rate(stage):
    puppet = stage.run("--hz=1 -o prof/")
    for word in "off", "on", "off":
        stage.ctl(f"{word} prof")
        puppet.do("first 0.25")
        assert f" {word} " in stage.ctl("status prof").stdout.replace(" (", "(")


def test_long_sleeps_are_looked_at_rarely_and_still_told_apart(idle):
    wakes, long_nap, short_naps = naps(idle, WALL)
    assert wakes < 100
    profile = idle.profile()
    assert profile["long_nap"]["total_seconds"] == pytest.approx(long_nap, rel=0.1)
    assert profile["short_nap"]["total_seconds"] == pytest.approx(short_naps, rel=0.25)


def test_a_stopped_process_is_not_waiting_for_a_core(idle):
    child = idle.launch("./idle stopped", env=WALL)
    os.waitid(os.P_PID, child.pid, os.WSTOPPED)
    # The stop itself is what is measured, so nothing can be waited for.
    time.sleep(0.5)
    child.send_signal(signal.SIGCONT)
    stopped = float(idle.finish(child).stdout.split()[1])
    blocked = sum(thread["blocked_seconds"] for thread in idle.profile().data["threads"])
    assert blocked > 0.7 * min(stopped, 0.5)


@needs_plain_exec
def test_waits_have_stacks_under_the_proc_of_an_outer_pid_namespace(idle):
    need("unshare")
    if idle.run("unshare -Urpf true", status=None).returncode:
        pytest.skip("namespaces are refused here")
    idle.run(f"unshare -Urpf env LD_AUDIT={MODULE} ./idle naps", env=WALL)
    assert idle.profile()["long_nap"]["total_seconds"] > 0.8
