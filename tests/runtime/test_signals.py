"""The program keeps its signals as they are, and is sampled whatever it does with them."""
import signal

import pytest

from support.lab import CC, CXX, RUNNER
from support.machine import native_only, need_static_linking, needs_plain_exec
from support.puppet import status_of, wait_for

SCENES = ["sees_defaults", "own_timer", "own_urgent_handler", "urgent_while_blocked", "reset_all",
          pytest.param("inherit_mask", marks=pytest.mark.loader),
          "mask_attribute", "old_masks", "jump_restores_mask", "context_mask",
          "handler_blocks_all", "roomy_alternate_stack", "tight_alternate_stack", "no_stack_left",
          pytest.param("notification_thread", marks=pytest.mark.loader), "own_bus_error",
          pytest.param("pass_state_to_exec", marks=needs_plain_exec),
          pytest.param("pass_state_to_spawn", marks=needs_plain_exec)]


@pytest.mark.parametrize("scene", SCENES)
def test_a_habit_works_as_it_does_unprofiled(lab, scene):
    lab.cc("signal_habits.c -Wl,-z,now -lrt -o habits")
    lab.run(RUNNER + ["./habits", scene])
    for settings in {"GMON_HZ": 1000}, {"GMON_HZ": 1000, "GMON_SIGNAL": "USR2"}:
        lab.record(f"./habits {scene}", env=settings)
        assert lab.profile()["work"]["total_seconds"] == pytest.approx(0.2, rel=0.25)


@pytest.fixture
def switching(lab):
    lab.cc("-pg switch_recording.c -o switching")
    return lab


@pytest.mark.parametrize("scene", [
    "from_code", "by_signal", "blocked_and_reset", "own_handler", "in_sigsuspend"])
def test_only_what_runs_while_recording_is_on_is_recorded(switching, scene):
    switching.record(f"./switching {scene}", env={"GMON_PAUSED": 1, "GMON_SIGNAL": "USR2"})
    profile = switching.profile()
    profile.assert_calls({"wanted": 1, "step": 5})
    assert "unwanted" not in profile and profile.data["quality"]["paused"]
    assert profile.data["seconds"] == pytest.approx(0.2, rel=0.25)


def test_toggles_do_not_merge_under_the_mask_of_a_poll(switching):
    switching.record("./switching in_ppoll", env={"GMON_PAUSED": 1, "GMON_SIGNAL": "USR2"})
    switching.profile().assert_calls({"wanted": 1, "step": 5})


def test_a_snapshot_holds_all_that_was_recorded_until_then(switching):
    errors = switching.record("./switching snapshots").stdout
    assert errors == "No such file or directory\nDevice or resource busy\n"
    for name, calls in ("first", 1), ("second", 2), ("gmon.out", 2):
        switching.profile(name).assert_calls({"wanted": calls, "step": 5 * calls})
    assert switching.profile("first").data["processes"][0]["end"] == "snapshot"


@pytest.mark.parametrize("compiler, flags", [(CC, "-std=c89 -pedantic"), (CXX, "-xc++ -Wold-style-cast"),
                                             (CC, "-static")])
def test_the_header_needs_no_library_and_does_nothing_unprofiled(lab, compiler, flags):
    if flags == "-static":
        need_static_linking(lab)
    (lab / "use.c").write_text("#include <gmon-multi.h>\n"
                               'int main (void) { gmon_start (); gmon_stop ();\n'
                               '  return gmon_snapshot ("out"); }\n')
    lab.cc(f"-Wall -Wextra -Werror {flags} use.c -o use", compiler)
    lab.run(RUNNER + ["./use"])
    assert not (lab / "out").exists()


@pytest.mark.parametrize("scene", [
    "read_signals", pytest.param("await_toggle", marks=native_only("a signal sent again loses si_errno"))])
def test_the_toggle_works_in_a_daemon_that_takes_its_signals_by_waiting(switching, scene):
    child = switching.launch(f"./switching {scene}", env={"GMON_PAUSED": 1, "GMON_SIGNAL": "USR2"})
    assert child.stdout.readline() == "ready\n"
    for number in signal.SIGUSR2, signal.SIGTERM:
        wait_for(lambda: status_of(child.pid, "State") == "S" and not int(status_of(child.pid, "ShdPnd"), 16))
        child.send_signal(number)
    switching.finish(child, timeout=20)
    switching.profile().assert_calls({"wanted": 1, "step": 5})
