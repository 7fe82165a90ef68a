"""The ring of --timeline, as the module and the recorder write it."""
import datetime
import os
import signal

import pytest
from pytest import approx

from support import gmon_reader
from support.machine import native_only, needs_plain_exec
from support.perf_events import need_perf
from support.puppet import seconds, wait_for

pytestmark = [native_only("the launcher is the host's"), needs_plain_exec]


@pytest.fixture(params=["auto", "outside"])
def run(request, stage, lab):
    need_perf(lab)
    return lambda options: stage.run(f"--source={request.param} -o prof/ {options}")


def now():
    return f"{datetime.datetime.now():%H:%M:%S.%f}"


def used(path):
    return gmon_reader.decode(path.read_bytes()[:32], "Header").used


def stages(lab, window):
    profile = lab.profile(f"{window} prof")
    return [name for name in ("first", "helper", "second") if name in profile]


def test_stretches_hold_what_ran_then_in_any_thread_or_process(run, lab):
    puppet = run("--timeline")
    times = []
    for orders in ["first 0.1"], ["threads 0.05"], ["child", "second 0.1", "quit"]:
        puppet.do(*orders, "nap 0.03")
        times.append(now())
        puppet.do("nap 0.03")
    lab.finish(puppet.process)
    assert stages(lab, f"--until={times[0]}") == ["first"]
    assert stages(lab, f"--since={times[0]} --until={times[1]}") == ["helper"]
    assert stages(lab, f"--since={times[1]}") == ["second"]
    assert lab.profile("--last=1h prof").data["seconds"] == approx(lab.profile("prof").data["seconds"])


def test_a_full_ring_drops_the_oldest_and_the_totals_keep_them(run, lab):
    puppet = run("--timeline=16K --hz=5000")
    puppet.do("first 0.2")
    then = now()
    puppet.do("second 0.6")
    lab.finish(puppet.process)
    assert stages(lab, "") == ["first", "second"] and stages(lab, "--last=1h") == ["second"]
    assert lab.profile("--last=1h prof").data["samples"] <= 1024
    assert "timeline" in lab.reporter(f"--until={then} prof", status=None).stderr


def test_a_killed_writer_keeps_its_ring(run, lab):
    puppet = run("--timeline")
    puppet.do("first 0.2")
    wait_for(lambda: lab.profile("prof").data["seconds"] > 0.18)
    os.killpg(puppet.process.pid, signal.SIGKILL)
    lab.finish(puppet.process, -signal.SIGKILL)
    assert seconds(lab.profile("--last=1h prof"), "first") == approx(0.2, rel=0.25)


def test_attach_keeps_blocked_time_in_order_too(stage, lab):
    need_perf(lab)
    puppet = stage.puppet()
    with stage.attached(puppet.pid, "--timeline --clock=wall -o prof/"):
        puppet.do("first 0.1")
        then = now()
        puppet.do("nap 0.4")
    assert seconds(lab.profile(f"--until={then} prof"), "nap") < 0.1
    assert seconds(lab.profile(f"--since={then} prof"), "nap") > 0.2


def test_a_profile_grows_with_time_only_if_asked_and_by_16_bytes_a_sample(stage, lab):
    need_perf(lab)
    growth = []
    for name, options in ("plain", ""), ("timed", "--timeline"):
        puppet = stage.run(f"--hz=10000 -o {name} {options}")
        puppet.do("first 0.1")
        before = used(lab / name)
        puppet.do("first 0.5")
        growth.append(used(lab / name) - before)
    assert growth[0] < 16 << 10
    assert growth[1] == approx(16 * lab.profile("timed").data["samples"] * 5 / 6, abs=24 << 10)
