"""What cannot be recorded from outside gets one line with the cause, and the rest is recorded."""
import errno
import os
import resource
from pathlib import Path

import pytest

from support.lab import REPORTER
from support.machine import native_only, needs_plain_exec, refusing
from support.perf_events import need_perf
from support.puppet import has_ended, seconds, wait_for

pytestmark = [native_only("the emulator has no perf events"), needs_plain_exec]


def assert_one_line(text, *causes):
    assert text.count("\n") == 1 and all(cause in text for cause in causes), text


def limit(which, value):
    return lambda: resource.setrlimit(which, (value, value))


@pytest.mark.parametrize("arguments, cause", [
    ("", "no process is given"), ("nginx", "pidof"), ("0", "not a process id"), ("12 13", "one process"),
    ("'12 13'", "one process"), ("99999999999", "not a process id"), ("--for=soon {pid}", "800ms"),
    ("--for", "needs a value"), ("--hz=fast {pid}", "--hz=fast"), ("--colour {pid}", "unknown"),
    ("--count=* {pid}", "gprof-multi run"), ("--python {pid}", "-X perf")])
def test_a_wrong_command_line_is_explained(lab, arguments, cause):
    assert_one_line(lab.reporter("attach " + arguments.format(pid=os.getpid()), status=2).stderr, cause)
    assert lab.profiles() == []


def test_run_refuses_pythons_frames_from_outside(lab):
    result = lab.reporter("run --source=outside --python echo ran", status=1)
    assert_one_line(result.stderr, "Python's frames")
    assert result.stdout == ""


def test_a_process_that_has_ended_is_named(stage, lab):
    process = stage.start("true")
    wait_for(lambda: has_ended(process.pid))
    assert_one_line(lab.reporter(f"attach {process.pid}", status=1).stderr, f"{process.pid} has ended")
    never = Path("/proc/sys/kernel/pid_max").read_text().strip()
    assert_one_line(lab.reporter(f"attach {never}", status=1).stderr, f"no process {never}")
    assert lab.profiles() == []


def test_a_process_that_is_closed_to_the_user_names_the_capability(stage, lab):
    stage.give_up_privileges()
    puppet = stage.puppet()
    puppet.do("hide")
    said = lab.finish(stage.start([REPORTER, "attach", puppet.pid]), 1).stderr
    assert_one_line(said, "permission denied", "CAP_SYS_PTRACE")


def test_without_perf_events_blocked_threads_are_still_recorded(stage, lab):
    puppet = stage.puppet()
    refuse = refusing(lab, "perf_event_open", errno.EPERM)
    said = lab.run([*refuse, REPORTER, "attach", puppet.pid], status=1).stderr
    assert_one_line(said, "perf_event_paranoid", "CAP_PERFMON", "--clock=wall")
    assert lab.profiles() == []
    recorder = stage.attach(puppet.pid, "--clock=wall", before=refuse)
    puppet.do("first 0.2", "nap 0.3")
    assert_one_line(stage.detach(recorder), "has no stacks", "perf_event_paranoid")
    profile = lab.profile()
    assert seconds(profile, "nap") > 0.15 and profile.data["quality"]["unsampled_seconds"] > 0.15


def test_threads_that_get_no_descriptors_leave_the_others_recorded(stage, lab):
    need_perf(lab)
    puppet = stage.puppet()
    puppet.do("idle_threads 40")
    recorder = stage.attach(puppet.pid, preexec_fn=limit(resource.RLIMIT_NOFILE, 20 + 4 * os.cpu_count()))
    puppet.do("first 0.1")
    assert_one_line(stage.detach(recorder), "some threads", "ulimit -n")
    profile = lab.profile()
    assert seconds(profile, "first") > 0.05 and "ulimit -n" in profile.data["quality"]["notes"][0]


def test_too_little_locked_memory_names_the_limits(stage, lab):
    """Each recorder takes what is left of the user's allowance, so one soon finds too little."""
    need_perf(lab)
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) < 0:
        pytest.skip("locked memory is not limited here")
    stage.give_up_privileges()
    puppet = stage.puppet()
    for number in range(20):
        recorder = stage.start([REPORTER, "attach", "-o", number, puppet.pid],
                               preexec_fn=limit(resource.RLIMIT_MEMLOCK, 0))
        wait_for(lambda: recorder.poll() is not None or (lab / str(number)).exists())
        if recorder.returncode:
            break
    assert_one_line(lab.finish(recorder, 1).stderr, "ulimit -l", "perf_event_mlock_kb")


def test_without_privilege_the_kernels_time_has_no_frames_but_is_all_there(stage, lab):
    need_perf(lab)
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) < 2:
        pytest.skip("every user may sample the kernel here")
    stage.give_up_privileges()
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid, "--kernel")
    puppet.do("first 0.1", "draw 0.3")
    assert_one_line(stage.detach(recorder), "kernel's frames are left out", "perf_event_paranoid")
    profile = lab.profile()
    assert seconds(profile, "first") > 0.05 and profile.data["kernel_seconds"] == pytest.approx(0.3, rel=0.25)


def test_a_profile_that_cannot_be_written_is_an_error(stage, lab):
    need_perf(lab)
    said = lab.reporter(f"attach -o missing/out {stage.puppet().pid}", status=1).stderr
    assert_one_line(said, "missing/out", "No such file")


def test_a_profile_that_is_cut_short_ends_neither_recorder_nor_target(stage, lab):
    need_perf(lab)
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid)
    os.truncate(lab / "gmon.out", 0)
    puppet.do("first 0.1")
    assert_one_line(stage.detach(recorder), "cut short")
