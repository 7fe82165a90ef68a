"""The kernel's part of each function's time, and the kernel's frames."""
import errno
import re
from pathlib import Path

import pytest

from support.lab import MODULE
from support.machine import native_only, needs_plain_exec, refusing
from support.perf_events import need_perf

pytestmark = native_only("the emulator's system calls and page faults are not the program's")
KERNEL = {"GMON_KERNEL": 1}


@pytest.fixture
def kernel(lab):
    lab.cc("in_the_kernel.c -o kernel")
    return lab


def need_kernel_frames(lab):
    need_perf(lab, in_kernel=True)
    with Path("/proc/kallsyms").open() as symbols:
        if not int(next(line for line in symbols if " T " in line).split()[0], 16):
            pytest.skip("the kernel's addresses are hidden here")


def kernel_share(profile, name):
    return profile[name]["kernel_seconds"] / profile[name]["self_seconds"]


@pytest.mark.parametrize("source", ["auto", "timer"])
def test_system_calls_and_page_faults_are_told_from_user_time(kernel, source):
    kernel.record("./kernel each_kind", env={"GMON_SOURCE": source})
    profile = kernel.profile()
    assert kernel_share(profile, "work") < 0.1
    assert kernel_share(profile, "read") > 0.9
    assert kernel_share(profile, "faulting") > 0.3
    summary = kernel.report("--summary gmon.out")
    assert "system calls" in summary and "page faults" in summary


def test_the_kernels_frames_stand_on_the_stack_that_entered_it(kernel):
    need_kernel_frames(kernel)
    assert kernel.record("./kernel each_kind", env=KERNEL).stderr == ""
    stacks = kernel.stacks()
    for entry, caller in ("vfs_read@[kernel]", "calling"), ("handle_mm_fault@[kernel]", "faulting"):
        inside = [(frames, weight) for frames, weight in stacks if entry in frames]
        total = sum(weight for _, weight in inside)
        assert total > 20_000
        assert sum(weight for frames, weight in inside if "main" in frames and caller in frames) > 0.9 * total
    profile = kernel.profile()
    totals = [profile[name]["total_seconds"] for name in ("work", "calling", "faulting")]
    assert profile.data["quality"]["unsampled_seconds"] < 0.04
    assert totals == pytest.approx([0.3] * 3, rel=0.25)


def test_the_kernels_names_take_little_of_a_limited_address_space(lab):
    need_kernel_frames(lab)
    lab.cc("limited.c -o app")
    command = "./app threads_then_limit 0"
    assert int(lab.run(command).stdout) - int(lab.record(command, env=KERNEL).stdout) < 20 << 10


def test_samples_in_the_kernel_end_no_wait_and_shorten_no_read(kernel):
    need_kernel_frames(kernel)
    kernel.record("./kernel raw_waits", env=KERNEL | {"GMON_HZ": 20000})
    reads = [frames for frames, _ in kernel.stacks() if "vfs_read@[kernel]" in frames]
    assert any("main" in frames and "calling_from_afar" in frames for frames in reads)


@needs_plain_exec
def test_without_permission_one_line_says_so_and_the_rest_is_recorded(kernel):
    launcher = refusing(kernel, "perf_event_open", errno.EACCES)
    command = [*launcher, "/usr/bin/env", f"LD_AUDIT={MODULE}", "./kernel", "each_kind"]
    said = kernel.run(command, env=KERNEL).stderr
    assert re.fullmatch(r".*kernel's frames are not recorded.*perf_event_paranoid.*\n", said)
    assert kernel.profile()["read"]["kernel_seconds"] > 0.15
