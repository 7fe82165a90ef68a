"""Each process of a run has its own profile, however it begins and ends."""
import errno
import random
import re
import shutil
import signal
import time

import pytest

from support.lab import MODULE, need
from support.machine import native_only, need_static_linking, needs_plain_exec, needs_root, refusing

EXECS = ["execl", "execlp", "execle", "execv", "execvp", "execve", "execvpe", "fexecve", "SYS_execve",
         "SYS_execveat"]


@pytest.fixture
def lives(lab):
    lab.cc("-pg process_lifecycles.c -o lives")
    return lab


def ends(profile):
    return [process["end"] for process in profile.data["processes"]]


def assert_child_is_whole(profile):
    profile.assert_calls({"in_child": 1, "step": 7})
    assert profile["work"]["total_seconds"] == pytest.approx(0.1, rel=0.25)


@pytest.mark.loader
@pytest.mark.parametrize("scene", [
    "by_fork", "by_bare_fork", "by_daemon", "from_thread",
    pytest.param("by_raw_fork", marks=native_only("memory is not wiped on fork")),
    *(pytest.param(scene, marks=needs_plain_exec) for scene in ("by_vfork", "by_spawn", "by_system"))])
def test_a_child_has_its_own_file_and_repeats_nothing(lives, scene):
    assert lives.record(f"./lives {scene}").stderr == ""
    first, *_, last = lives.profiles()
    assert first == "gmon.out" and re.fullmatch(r"gmon\.out\.\d+(\.1)?", last)
    lives.profile(first).assert_calls({"in_parent": 2, "step": 200})
    assert_child_is_whole(lives.profile(last))
    merged = lives.profile(lives.profiles())
    merged.assert_calls({"in_parent": 2, "step": 207})
    assert set(ends(merged)) <= {"exited", "exec"} and merged.data["quality"]["runs"] == 1


@needs_plain_exec
@pytest.mark.parametrize("scene", ["by_raw_fork", "by_clone3"])
def test_a_raw_fork_is_seen_where_the_kernel_wipes_no_memory(lives, scene):
    lives.run([*refusing(lives, "madvise", errno.EINVAL), "env", f"LD_AUDIT={MODULE}", "./lives", scene])
    first, second = lives.profiles()
    lives.profile(first).assert_calls({"in_parent": 2, "step": 200})
    assert_child_is_whole(lives.profile(second))


@needs_plain_exec
def test_on_a_kernel_that_would_restart_a_fork_no_timer_runs_during_one(lives):
    need("setarch", "strace")
    lives.run(["setarch", "--uname-2.6", "strace", "-o", "calls", "-e", "trace=timer_settime,clone",
               "-e", "signal=none", "-E", f"LD_AUDIT={MODULE}", "./lives", "by_fork"])
    calls = (lives / "calls").read_text().splitlines()
    fork = next(place for place, call in enumerate(calls) if "SIGCHLD" in call)
    is_stopped = ["it_value={tv_sec=0, tv_nsec=0}" in calls[fork + step] for step in (-1, 1)]
    assert is_stopped == [True, False] and "timer_settime" in calls[fork + 1]
    assert_child_is_whole(lives.profile(lives.profiles()[1]))


@needs_plain_exec
@pytest.mark.parametrize("how", [pytest.param(how, marks=[pytest.mark.loader] * (how == "execve"))
                                 for how in EXECS + ["only_audit"]])
def test_a_failed_exec_goes_on_and_the_next_image_has_its_own_file(lives, how):
    lives.record(f"./lives replace {how} ./lives")
    first, second = lives.profiles()
    lives.profile(first).assert_calls({"in_parent": 2, "step": 200})
    assert ends(lives.profile(first)) == ["exec"]
    assert_child_is_whole(lives.profile(second))


@needs_plain_exec
@pytest.mark.parametrize("how, link", [("emptied", ""), ("execv", "-static")])
def test_an_image_that_cannot_be_profiled_runs_undisturbed(lives, how, link):
    if link:
        need_static_linking(lives)
    lives.cc(f"{link} process_lifecycles.c -o plain")
    lives.record(f"./lives replace {how} ./plain", env={"GMON_HZ": 10000})
    assert lives.profiles() == ["gmon.out"]
    lives.profile().assert_calls({"in_parent": 2})


@pytest.mark.parametrize("clock", ["cpu", "wall"])
def test_main_may_leave_before_the_other_threads(lives, clock):
    lives.record("./lives main_leaves", env={"GMON_CLOCK": clock})
    lives.profile().assert_calls({"in_child": 1})
    assert ends(lives.profile()) == ["exited"]


@native_only("the emulator has a thread of its own, which outlives the others")
def test_the_observer_does_not_keep_a_process_alive(lives):
    lives.record("./lives ending thread_exit", env={"GMON_CLOCK": "wall"}, status=5, timeout=20)
    lives.profile().assert_calls({"in_child": 1})


@pytest.mark.parametrize("how, status", [
    ("_exit", 5), ("quick_exit", 5), ("exit_group", 5), ("abort", -signal.SIGABRT),
    (int(signal.SIGURG), 5),
    *((int(number), -number) for number in (signal.SIGKILL, signal.SIGSEGV, signal.SIGBUS, signal.SIGINT))])
def test_any_ending_keeps_the_profile_and_the_status(lives, how, status):
    lives.record(f"./lives ending {how}", status=status,
                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert_child_is_whole(lives.profile())
    assert (ends(lives.profile()) == ["exited"]) == (status > 0)
    assert ("did not end normally" in lives.report()) == (status < 0)


def test_an_exit_from_a_librarys_constructor_is_a_normal_end(lab):
    lab.library("libearly.so", "-pg early_exit.c")
    lab.cc("process_lifecycles.c -Wl,--no-as-needed -learly -o lives")
    lab.record("./lives child", status=5)
    lab.profile().assert_calls({"step": 3})
    assert ends(lab.profile()) == ["exited"]


@needs_plain_exec
@pytest.mark.parametrize("how", ["by_execv", "by_execve", "by_posix_spawn", "by_system"])
def test_a_constructor_may_go_into_the_background_and_start_a_program(lab, how):
    lab.library("libearly.so", "-pg early_daemon.c")
    lab.cc("-pg process_lifecycles.c -Wl,--no-as-needed -learly -o lives")
    lab.record(f"./lives {how}")
    lab.profile().assert_calls({"step": 3})
    merged = lab.profile(lab.profiles())
    assert merged["in_child"]["calls"] == 1 and merged.data["quality"]["runs"] == 1


def assert_consistent(profile, slack):
    """A branch is called once from descend and calls it once; each thread may be between the two."""
    functions = {row["id"]: row for row in profile.data["functions"]}
    for name in {"north", "east", "south", "west"} & {row["name"] for row in functions.values()}:
        made = sum(arc["calls"] or 0 for arc in profile.data["arcs"]
                   if functions[arc["caller"]]["name"] == name)
        assert 0 <= (profile[name]["calls"] or 0) - made <= slack
    seconds = sum(row["self_seconds"] for row in functions.values())
    assert seconds == pytest.approx(profile.data["seconds"], abs=1e-6)


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_a_kill_at_any_moment_leaves_a_consistent_profile(lab, kills):
    lab.cc("-pg ever_new_arcs.c -o tangle")
    dice, steps = random.Random(4), 0
    for _ in range(kills):
        child = lab.launch("./tangle", env={"GMON_HZ": 10000})
        assert child.stdout.readline() == "ready\n"
        time.sleep(dice.random() ** 2 * 0.04)
        child.kill()
        lab.finish(child, status=-signal.SIGKILL)
        profile = lab.profile()
        assert_consistent(profile, slack=3)
        steps += profile["step"]["calls"] or 0 if "step" in profile else 0
    assert steps > 0 and lab.profiles("*gmon*") == ["gmon.out"]


def test_a_live_process_can_be_reported_and_is_not_overwritten(lab):
    lab.cc("-pg ever_new_arcs.c -o tangle")
    child = lab.launch("./tangle", env={"GMON_HZ": 10000})
    try:
        assert child.stdout.readline() == "ready\n"
        lab.record("./tangle 10")
        seen = [lab.profile() for _ in range(10)]
        assert "still" in lab.report()
    finally:
        child.kill()
        lab.finish(child, status=None)
    calls = [profile["step"]["calls"] for profile in seen]
    assert calls == sorted(calls) and calls[0] < calls[-1]
    lab.profile(lab.profiles()[1]).assert_calls({"step": 30})


def test_runs_that_start_together_keep_all_their_profiles(lab):
    lab.cc("-pg ever_new_arcs.c -o tangle")
    lab.record("./tangle 1")
    children = [lab.launch("./tangle", env={"GMON_HZ": 0}) for _ in range(6)]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.kill()
        lab.finish(child, status=None)
    pids = {process["pid"] for process in lab.profile(lab.profiles()).data["processes"]}
    assert pids == {child.pid for child in children}


@needs_plain_exec
def test_ldd_does_not_replace_a_profile(lives):
    lives.record("./lives child")
    lives.run(["./lives"], env={"LD_AUDIT": MODULE, "LD_TRACE_LOADED_OBJECTS": 1})
    assert_child_is_whole(lives.profile())


@needs_plain_exec
@pytest.mark.parametrize("auditors", ["./libgmonaudit.so", ":././libgmonaudit.so:"])
def test_a_relative_path_to_the_module_serves_children_in_other_folders(lives, auditors):
    shutil.copy(MODULE, lives.folder)
    script = ["/bin/sh", "-c", 'cd / && exec "$0" child', lives / "lives"]
    assert lives.record(script, env={"LD_AUDIT": auditors}).stderr == ""
    assert_child_is_whole(lives.profile(lives.profiles()[-1]))


@needs_plain_exec
def test_a_program_may_clear_its_arguments_and_environment_for_a_title(lives):
    shutil.copy(MODULE, lives.folder)
    for auditors in MODULE, "./libgmonaudit.so":
        lives.record("./lives clear_title", env={"LD_AUDIT": auditors})
        assert_child_is_whole(lives.profile())
    lives.reporter("run ./lives clear_title")
    assert_child_is_whole(lives.profile())


@pytest.fixture
def habits(lab):
    lab.cc("-pg daemon_habits.c -o habits")
    return lab


def assert_served(lab, clock):
    profile = lab.profile()
    profile.assert_calls({"step": 10, "worker": 1})
    assert profile["work"]["total_seconds"] > 0.15
    if clock == "wall":
        assert profile["nap"]["total_seconds"] > 0.15


@pytest.mark.parametrize("clock", [
    "cpu", pytest.param("wall", marks=native_only("/proc shows the emulator"))])
@pytest.mark.parametrize("scene", [
    "reuse_descriptors", "exhaust_descriptors", "lock_memory", "enter_user_namespace"])
def test_a_process_that_changes_its_surroundings_is_still_profiled(habits, scene, clock):
    if habits.record(f"./habits {scene}", env={"LD_AUDIT": ""}, status=None).returncode == 77:
        pytest.skip("not permitted here")
    habits.record(f"./habits {scene}", env={"GMON_CLOCK": clock})
    assert_served(habits, clock)


def test_no_descriptor_of_ours_shows_even_for_a_moment(habits):
    habits.record("./habits lowest_descriptor")
    habits.profile().assert_calls({"brief_worker": 30})


@needs_root
@native_only("/proc shows the emulator")
@pytest.mark.parametrize("clock, threads", [("cpu", 1), ("wall", 2)])
def test_a_dropped_privilege_is_dropped_in_every_thread(habits, clock, threads):
    lines = habits.record("./habits drop_privileges", env={"GMON_CLOCK": clock}).stdout.splitlines()
    assert [line.split()[1] for line in lines] == ["4242", "4242", "4242", "0" * 16, "1"] * threads
    assert_served(habits, clock)


@pytest.mark.parametrize("scene", ["lose_the_profile", "lose_it_to_a_sample", "lose_it_on_a_small_stack"])
def test_the_program_outlives_a_profile_that_is_truncated_under_it(habits, scene):
    said = habits.record(f"./habits {scene}").stderr
    assert said.count("\n") == 1 and "gmon.out was cut short" in said


@pytest.mark.parametrize("scene, processes", [
    ("bus_errors_during_sigaction", 1), ("toggles_at_once", 1),
    pytest.param("spawns_before_main", 21, marks=needs_plain_exec)])
def test_threads_that_race_neither_hang_nor_lose_a_call(lab, scene, processes):
    lab.cc("-pg races.c -o races")
    assert lab.record(f"./races {scene}", env={"GMON_SIGNAL": "USR2"}).stderr == ""
    profile = lab.profile(".")
    profile.assert_calls({"step": 5})
    assert len(profile.data["processes"]) == processes
