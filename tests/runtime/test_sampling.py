"""Seconds are true at any rate and from any source, and land where they were spent."""
import errno
import resource

import pytest

from support.machine import native_only, needs_plain_exec, refusing
from support.perf_events import need_perf, with_cpu_seconds


@pytest.fixture
def timing(lab):
    lab.cc("-pg busy_and_waiting.c -o timing")
    return lab


@native_only("the emulator's own start is not in the profile")
@pytest.mark.parametrize("scene", ["user_and_kernel", "brief_threads", "many_threads"])
@pytest.mark.parametrize("hz, source", [
    (1000, "auto"), *(pytest.param(*pair, marks=pytest.mark.slow)
                      for pair in [(100, "auto"), (10000, "auto"), (1000, "timer")])])
def test_seconds_agree_with_getrusage(timing, scene, hz, source):
    settings = {"GMON_HZ": hz, "GMON_SOURCE": source}
    _, used = with_cpu_seconds(lambda: timing.record(f"./timing {scene}", env=settings))
    # Lives shorter than a period add up only by chance, to a few hundred samples.
    tolerance = 0.1 if scene != "brief_threads" else 0.4 if hz == 100 else 0.25 if source == "timer" else 0.1
    assert timing.profile().data["seconds"] == pytest.approx(used, rel=tolerance)


@pytest.mark.parametrize("source", ["auto", "timer"])
def test_kernel_time_goes_to_the_function_that_entered_the_kernel(timing, source):
    timing.record("./timing user_and_kernel", env={"GMON_SOURCE": source})
    profile = timing.profile()
    totals = [profile[name]["total_seconds"] for name in ("work", "read_zeros")]
    assert totals == pytest.approx([0.5, 0.5], rel=0.2)


def test_time_on_an_arc_is_measured_and_not_shared_by_count(timing):
    timing.record("./timing unequal_callers")
    profile = timing.profile()
    profile.assert_calls({("often_cheap", "work"): 50, ("once_costly", "work"): 1})
    assert profile.arc("once_costly", "work")["seconds"] == pytest.approx(0.5, rel=0.15)


@native_only("starting a thread takes longer than its work")
def test_threads_shorter_than_a_tick_are_sampled_too(timing):
    timing.record("./timing brief_threads")
    profile = timing.profile()
    assert profile["brief_worker"]["total_seconds"] > 0.6 * profile.data["seconds"]


@pytest.mark.parametrize("hz", [100, 1000, 10000])
def test_the_rate_is_reached(timing, hz):
    need_perf(timing)
    timing.record("./timing unequal_callers", env={"GMON_HZ": hz})
    assert timing.profile().data["quality"]["hz_reached"] == pytest.approx(hz, rel=0.25)


def test_a_rate_of_zero_counts_calls_only(timing):
    timing.record("./timing unequal_callers", env={"GMON_HZ": 0})
    profile = timing.profile()
    assert (profile.data["samples"], profile.data["seconds"], profile["work"]["calls"]) == (0, 0, 51)


@needs_plain_exec
@pytest.mark.parametrize("error", [errno.EACCES, errno.EMFILE, 0], ids=["refused", "no descriptor", "deadly"])
def test_every_thread_is_sampled_without_perf_events(timing, error):
    words = refusing(timing, "perf_event_open", error)
    assert timing.record(words + ["./timing", "many_threads"], env={"GMON_HZ": 10000}).stderr == ""
    profile = timing.profile(timing.profiles()[-1])
    assert profile.data["quality"]["sources"] == ["timer"] and profile.data["quality"]["perf_refused"]
    assert profile["work"]["total_seconds"] == pytest.approx(1.2, rel=0.1)
    assert sum(thread["seconds"] > 0.15 for thread in profile.data["threads"]) == 6


@needs_plain_exec
def test_perf_events_are_used_under_a_filter_that_allows_them(timing):
    need_perf(timing)
    timing.record(refusing(timing, "reboot", 0) + ["./timing", "unequal_callers"])
    assert "perf" in timing.profile(timing.profiles()[-1]).data["quality"]["sources"]


def test_no_sleep_is_cut_short_at_the_highest_rate(timing):
    timing.record("./timing waiting", env={"GMON_HZ": 20000})
    assert timing.profile().data["seconds"] < 0.4


@native_only("/proc shows the emulator")
def test_a_thread_that_waits_in_the_profiler_loses_no_samples(timing):
    timing.record("./timing many_threads", env={"GMON_CLOCK": "wall", "GMON_HZ": 10000})
    assert timing.reporter("gmon.out").stderr == ""


@native_only("/proc shows the emulator")
def test_the_wall_clock_shows_more_threads_than_there_are_descriptors(timing):
    timing.record("./timing many_sleepers", env={"GMON_CLOCK": "wall"},
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (6, 6)))
    profile = timing.profile()
    assert [thread["name"] for thread in profile.data["threads"]].count("sleeper") == 8
    assert profile["nap"]["total_seconds"] > 8 * 0.45 * 0.8


@native_only("/proc shows the emulator")
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -pg"])
def test_the_wall_clock_shows_each_threads_waits_with_whole_stacks(lab, flags):
    lab.cc(f"{flags} busy_and_waiting.c -o timing")
    elapsed = float(lab.record("./timing waiting", env={"GMON_CLOCK": "wall"}).stdout)
    profile = lab.profile()
    threads = {thread["name"]: thread["seconds"] for thread in profile.data["threads"]}
    assert threads == pytest.approx({"timing": elapsed, "sleeper": elapsed}, rel=0.15)
    assert profile.arc("sleeper", "nap")["seconds"] > 0.45 * 0.8
    assert profile.arc("sleeper", "listen_for_nothing")["seconds"] > 0.3 * 0.8
    assert profile.arc("nap", "usleep")["seconds"] == pytest.approx(profile["nap"]["total_seconds"], rel=0.05)
    assert profile["main"]["total_seconds"] == pytest.approx(elapsed, rel=0.15)
