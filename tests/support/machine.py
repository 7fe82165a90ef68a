"""What the machine and the target under test can do."""
import functools
import os
import platform
import re
import subprocess

import pytest

from support.lab import CC, FLAGS, RUNNER, SHARED_PROGRAMS, words

TARGET = subprocess.run(words(CC) + ["-dumpmachine"], text=True, capture_output=True).stdout.strip()
EMULATED = not TARGET.startswith(platform.machine())


def native_only(reason):
    return pytest.mark.skipif(EMULATED, reason=f"under emulation: {reason}")


needs_plain_exec = pytest.mark.skipif(bool(RUNNER), reason="a program cannot exec another under TEST_RUNNER")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@functools.cache
def system_call_numbers():
    macros = subprocess.run(words(CC) + ["-dM", "-E", "-include", "sys/syscall.h", "-xc", os.devnull],
                            text=True, capture_output=True, check=True).stdout
    return dict(re.findall(r"#define __NR_(\w+) (\d+)", macros))


def refusing(lab, call, error):
    """Words that make a system call fail with ERROR, or kill if that is 0, in the command after them."""
    if not (lab / "refuse").exists():
        lab.cc("refuse_system_call.c -o refuse")
    return ["./refuse", system_call_numbers()[call], error]


def need_static_linking(lab):
    """The compiler's own static libraries may want a newer glibc than the one under test."""
    command = words(CC) + FLAGS + ["-static", SHARED_PROGRAMS / "glibc_version.c", "-o", "static"]
    if lab.run(command, status=None).returncode:
        pytest.skip("this compiler cannot link statically with this glibc")


def glibc_version(lab):
    """That of the glibc with which test programs run."""
    lab.cc("glibc_version.c -o glibc_version")
    return tuple(map(int, lab.run(RUNNER + ["./glibc_version"]).stdout.split(".")[:2]))
