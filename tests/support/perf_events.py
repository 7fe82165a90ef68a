"""Whether the kernel grants perf events.  A program of the tests' own asks it."""
import resource

import pytest

from support.lab import RUNNER


def need_perf(lab, in_kernel=False):
    lab.cc("ask_perf_events.c -o ask_perf_events")
    if lab.run(RUNNER + ["./ask_perf_events"] + ["kernel"] * in_kernel, status=None).returncode:
        pytest.skip("perf events are refused here")


def with_cpu_seconds(action):
    """The result of ACTION, and the CPU time of the processes that it ran."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
