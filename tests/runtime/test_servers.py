"""Real servers under load, and the recipes of docs/daemons.md on them."""
import datetime
import os
import signal
import stat

import pytest

from support.lab import REPORTER
from support.machine import native_only, needs_plain_exec
from support.perf_events import need_perf
from support.puppet import seconds, status_of, wait_for
from support.servers import Bind, Nginx, Redis

pytestmark = [native_only("the servers are the host's"), needs_plain_exec]
both_ways = pytest.mark.parametrize("clock, is_daemon", [
    ("cpu", True), pytest.param("wall", False, marks=pytest.mark.slow)])


@pytest.fixture
def server(request, lab):
    server = request.param(lab)
    yield server
    server.kill()


def serving(first, *more):
    kinds = [first, *(pytest.param(kind, marks=pytest.mark.slow) for kind in more)]
    return pytest.mark.parametrize("server", kinds, indirect=True)


def assert_trustworthy(profile):
    quality = profile.data["quality"]
    assert quality["whole_stacks"] > 0.97 and not quality["lost_samples"] and not quality["notes"]


def served(server, options=""):
    return seconds(server.profile(options), server.SERVING)


@serving(Nginx)
@both_ways
def test_nginx_and_its_workers_are_profiled_across_a_reload(server, lab, clock, is_daemon):
    server.start(f"--clock={clock}", is_daemon)
    master, old = server.pid, server.children()
    server.load()
    assert all(status_of(pid, "Uid") != "0" for pid in old)
    server.reload()
    new = server.children()
    server.load()
    live = server.processes()
    assert {pid for pid in live if live[pid]["end"] == "running"} == new | {master}
    server.stop(signal.SIGQUIT)

    assert server.text("error.log") == ""
    assert not any(path.stat().st_mode & stat.S_IWOTH for path in (lab / "prof").iterdir())
    ended = server.processes()
    assert [process["end"] for process in ended.values()] == ["exited"] * (5 + is_daemon)
    assert all(sum(ended[pid]["samples"] for pid in workers) > 0 for workers in (old, new))
    profile = server.profile()
    assert_trustworthy(profile)
    assert served(server) > 0
    if clock == "wall":
        assert profile["sigsuspend"]["total_seconds"] > 0.5 * ended[master]["seconds"]


@serving(Redis)
@both_ways
def test_redis_and_its_background_save_are_profiled(server, clock, is_daemon):
    server.start(f"--clock={clock}", is_daemon)
    main = server.pid
    server.load()
    server.save()
    live = server.processes()
    saver, = (process for process in live.values() if process["parent"] == main)
    assert (live[main]["end"], saver["end"]) == ("running", "exited")
    server.stop()

    assert server.processes()[main]["end"] == "exited"
    assert_trustworthy(server.profile())
    assert served(server) > 0
    saving = server.lab.profile([saver["file"]])
    assert saving["rdbSaveRio"]["total_seconds"] > 0 and server.SERVING not in saving


@serving(Redis)
@pytest.mark.parametrize("clock", ["cpu", pytest.param("wall", marks=pytest.mark.slow)])
def test_a_daemon_is_recorded_only_between_two_signals(server, clock):
    def toggle():
        os.kill(server.pid, signal.SIGRTMIN + 3)
        wait_for(lambda: not int(status_of(server.pid, "ShdPnd"), 16))
    server.start(f"--clock={clock} --paused --signal=RTMIN+3")
    server.load()
    assert server.profile().data["samples"] == 0
    toggle()
    server.load()
    toggle()
    recorded = server.profile().data["samples"]
    server.load()
    server.stop()
    # A sample may have been under way.
    assert 0 < recorded <= server.profile().data["samples"] <= recorded + 10
    assert_trustworthy(server.profile())


@serving(Nginx, Bind)
def test_ctl_switches_a_server_across_a_reload(server, stage):
    server.start("--paused")
    server.load()
    assert server.profile().data["samples"] == 0
    stage.ctl("on prof")
    # A paused thread may use a quarter of a second before it looks at the switch.
    wait_for(lambda: server.load() or served(server))
    before = served(server)
    server.reload()
    server.load()
    assert before < served(server)
    stage.ctl("off prof")
    server.load()
    recorded = served(server)
    server.load()
    server.stop()
    assert served(server) == recorded
    assert_trustworthy(server.profile())


@serving(Nginx, Bind)
def test_a_stretch_after_a_reload_is_found_by_time_and_by_a_base(server, lab):
    server.start("--timeline")
    server.load()
    server.reload()
    lab.report("-s prof")
    before, then = served(server), datetime.datetime.now()
    server.load()
    after = pytest.approx(served(server) - before, abs=0.003)
    assert served(server) > before > 0
    assert served(server, "--base=gmon.sum") == after == served(server, f"--since={then:%H:%M:%S.%f}")
    assert served(server, "--last=1h") == pytest.approx(served(server))
    server.stop()


@pytest.mark.slow
@serving(Nginx, Bind)
def test_top_shows_a_server_after_a_reload(server, stage, lab):
    server.start("")
    server.reload()
    top = stage.start([REPORTER, "top", "prof"])
    while top.poll() is None:
        server.load()
    assert "libc.so.6" in lab.finish(top).stdout
    server.stop()


@serving(Nginx, Bind, Redis)
def test_attach_records_a_server_and_its_new_processes(server, stage, lab):
    need_perf(lab)
    server.start(None)
    with stage.attached(server.pid, "--children -o prof/"):
        # Copies of a stack end at an untouched page until the recorder has met it, so the start is left out.
        wait_for(lambda: server.load() or served(server))
        lab.report("-s prof")
        server.save() if isinstance(server, Redis) else server.reload()
        server.load()
        busy = server.children()
    server.stop()
    assert served(server, "--base=gmon.sum") > 0
    assert server.profile("--base=gmon.sum").data["quality"]["whole_stacks"] > 0.97
    assert not busy or busy & set(server.processes())
