"""Every instant has the same chance of a sample, and time that had none is nobody's."""
import pytest

from support.machine import native_only, needs_plain_exec
from support.perf_events import need_perf, with_cpu_seconds


@pytest.fixture
def lives(lab):
    lab.cc("short_lives.c -Wl,-z,now -o lives")
    return lab


def own_clocks(lab, scene, **options):
    return [float(word) for word in lab.record(f"./lives {scene}", **options).stdout.split()]


def totals(profile, *names):
    return [profile[name]["total_seconds"] if name in profile else 0 for name in names]


@pytest.mark.parametrize("kind", [
    "threads", "forks", pytest.param("clones", marks=pytest.mark.slow),
    pytest.param("spawns", marks=[needs_plain_exec, pytest.mark.slow]),
    pytest.param("programs", marks=[needs_plain_exec, pytest.mark.slow])])
def test_many_short_lives_add_up_to_their_own_clocks(lives, kind):
    need_perf(lives)
    truth, used = with_cpu_seconds(lambda: own_clocks(lives, f"lives {kind}"))
    profile = lives.profile(lives.profiles())
    assert totals(profile, "first", "second") == pytest.approx(truth, rel=0.2)
    assert profile.data["seconds"] == pytest.approx(used, rel=0.1)


@needs_plain_exec
@pytest.mark.parametrize("name", ["gmon.out", "gmon.out.%p"])
def test_what_an_exec_and_an_exit_cost_is_charged_once(lives, name):
    """Each has a large heap to give back, between its last sample and the next profile or the parent."""
    _, used = with_cpu_seconds(lambda: lives.record("./lives heavy_ends", env={"GMON_OUT": name}))
    assert lives.profile(lives.profiles()).data["seconds"] == pytest.approx(used, rel=0.1)


def test_a_loop_as_long_as_the_period_is_seen_in_all_its_parts(lives):
    need_perf(lives)
    truth = own_clocks(lives, "loop_of_one_period")
    assert totals(lives.profile(), "first", "second") == pytest.approx(truth, rel=0.2)


def test_time_that_the_kernel_sends_no_samples_for_is_not_a_neighbours(lives):
    need_perf(lives)
    in_user, in_kernel = own_clocks(lives, "withheld_events")
    first, read, unsampled = totals(lives.profile(), "first", "read_random", "<unsampled>")
    assert read < in_kernel + 0.3 * in_user and first + unsampled > 0.7 * in_user


@native_only("the emulator's ticks are not the program's")
def test_time_under_a_raw_mask_is_unsampled(lives):
    truth = own_clocks(lives, "raw_mask")
    assert totals(lives.profile(), "<unsampled>", "second") == pytest.approx(truth, rel=0.25)


def test_time_goes_to_the_name_that_the_thread_had_then(lives):
    lives.record("./lives renamed")
    seconds = {thread["name"]: thread["seconds"] for thread in lives.profile().data["threads"]}
    assert [seconds["early"], seconds["late"]] == pytest.approx([0.1, 0.2], rel=0.25)


@native_only("/proc shows the emulator")
def test_a_wait_goes_to_the_name_that_the_thread_had_then(lives):
    lives.record("./lives renamed", env={"GMON_CLOCK": "wall"})
    blocked = {thread["name"]: thread["blocked_seconds"] for thread in lives.profile().data["threads"]}
    assert blocked["asleep"] > 0.1 and blocked["late"] < 0.05
