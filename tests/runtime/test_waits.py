"""A signal of the runtime's neither cuts a wait short nor stretches it."""
import signal
import time

import pytest

from support.machine import EMULATED, native_only

pytestmark = pytest.mark.loader
TOGGLE = {"GMON_SIGNAL": "USR2"}


@pytest.fixture
def waits(lab):
    lab.cc(f"-DEMULATED={EMULATED:d} -fexceptions every_wait.c -ldl -o waits")
    return lab


def wait_under_fire(lab, scene, number, env):
    child = lab.launch(f"./waits {scene}", env=env)
    assert child.stdout.readline() == "ready\n"
    # A sleep that began anew with each signal would never end.
    for _ in range(6000):
        if child.poll() is not None:
            break
        # The later ones come while the first is being handled.
        for _ in range(5):
            child.send_signal(number)
        time.sleep(0.005)
    assert child.poll() == 0, lab.finish(child, timeout=1)
    lines = child.stdout.read().splitlines()
    assert lines and not [line for line in lines if float(line.split()[0]) < 0.1]
    lab.finish(child)


@pytest.mark.parametrize("scene", ["all_waits", "after_a_thread", "on_a_small_stack", "transfers"])
def test_waits_last_through_the_toggle(waits, scene):
    wait_under_fire(waits, scene, signal.SIGUSR2, TOGGLE)


def test_waits_last_through_a_sample_signal_from_outside(waits):
    wait_under_fire(waits, "plain_waits", signal.SIGURG, {})


def test_the_programs_own_signal_still_ends_a_wait(waits):
    waits.record("./waits own_signal_ends_them", env=TOGGLE, timeout=30)


@pytest.mark.parametrize("scene, env", [
    ("woken_while_sampled", {}), ("woken_while_sampled", TOGGLE), ("woken_while_toggled", TOGGLE)])
def test_a_wait_that_the_programs_signal_has_ended_is_not_resumed(waits, scene, env):
    waits.record(f"./waits {scene}", env=env, timeout=60)


def test_a_sample_that_sigsuspend_lets_in_does_not_end_it(waits):
    waits.record("./waits sample_is_pending", timeout=60)


def test_handlers_run_on_the_threads_own_stack_after_a_toggle(waits):
    waits.record("./waits handler_after_a_toggle", env=TOGGLE, timeout=60)


@pytest.mark.parametrize("libcalls", ["", "*"])
def test_a_thread_that_is_cancelled_in_a_wait_runs_its_cleanups(waits, libcalls):
    waits.record("./waits cancelled", env=TOGGLE | {"GMON_LIBCALLS": libcalls})


@native_only("/proc shows the emulator")
def test_a_wrapped_sleep_keeps_its_caller_and_its_count(waits):
    waits.record("./waits plain_waits", env=TOGGLE | {"GMON_CLOCK": "wall", "GMON_LIBCALLS": "libc.so*"})
    profile = waits.profile()
    profile.assert_calls({("plain_waits", "usleep"): 1, ("plain_waits", "ppoll"): 1})
    slept = [frames for frames, _ in waits.stacks() if "usleep@libc.so.6" in frames]
    assert any("main" in frames and frames[frames.index("usleep@libc.so.6") - 1] == "plain_waits"
               for frames in slept)
