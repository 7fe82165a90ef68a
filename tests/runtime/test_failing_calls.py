"""Whichever system call of the runtime's fails, the program ends as it does unprofiled."""
import collections
import errno
import subprocess

import pytest

from support.lab import MODULE, Lab, need_runtime
from support.machine import TARGET, native_only, needs_plain_exec, system_call_numbers

pytestmark = [native_only("there is no ptrace"), needs_plain_exec,
              pytest.mark.skipif(not TARGET.startswith("x86_64"), reason="the driver is for x86-64")]

SETTINGS = {"GMON_CLOCK": "wall", "GMON_SIGNAL": "USR2", "GMON_LIBCALLS": "libplugin.so,libc.so.6"}
CANNOT_TRACE = 77
NO_CALL = -2
# Each sample repeats the same few calls, so of one instruction only the first so many are failed.
TURNS_OF_A_SITE = 2

Call = collections.namedtuple("Call", "number site failed")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    need_runtime()
    lab = Lab(tmp_path_factory.mktemp("failing"))
    lab.cc("fail_system_call.c -o driver")
    lab.cc("-pg many_runtime_paths.c -o app -ldl")
    # Without a build ID, the runtime reads the file.
    lab.library("libplugin.so", "-pg plugin.c -Wl,--build-id=none")
    return lab


class Trial:
    """One scene of the program, run again and again with different failures."""

    def __init__(self, lab, scene):
        self.lab, self.scene = lab, scene
        plain = lab.run(["./app", scene], status=None)
        self.expected = plain.returncode if plain.returncode >= 0 else 128 - plain.returncode, plain.stdout
        self.faults = []
        self.calls = self.run(NO_CALL, 0, 0)
        assert not self.faults

    def run(self, number, turn, error):
        """Note how the ending differs, and return the runtime's calls."""
        name = {int(value): key for key, value in system_call_numbers().items()}.get(number)
        label = f"{name}, turn {turn}, {errno.errorcode.get(error)}"
        for old in self.lab.profiles("gmon.out.*"):
            (self.lab / old).unlink()
        try:
            result = self.lab.run(["./driver", MODULE, number, turn, error, "./app", self.scene],
                                  status=None, timeout=20, env=SETTINGS)
        except subprocess.TimeoutExpired:
            self.faults.append(f"{label}: no end")
            return []
        if result.returncode == CANNOT_TRACE:
            pytest.skip("ptrace is refused")
        noise = [line for line in result.stderr.splitlines() if not line.startswith("libgmonaudit: ")]
        if (result.returncode, result.stdout) != self.expected or noise:
            changed = sorted(set(result.stdout.splitlines()) - set(self.expected[1].splitlines()))
            self.faults.append(f"{label}: status {result.returncode} {noise} {changed[:1]}")
        return [Call(*map(int, line.split())) for line in (self.lab / "calls").read_text().splitlines()]

    def turns(self):
        """Each call of an undisturbed run, as its number and how many of that kind it makes."""
        kinds, sites = collections.Counter(), collections.Counter()
        for call in self.calls:
            kinds[call.number] += 1
            sites[call.site] += 1
            if sites[call.site] <= TURNS_OF_A_SITE:
                yield call.number, kinds[call.number]


def any_failed(calls):
    return any(call.failed for call in calls)


@pytest.mark.slow
def test_each_call_may_fail_in_turn(built):
    trial = Trial(built, "everything")
    hits = [any_failed(trial.run(number, turn, errno.ENOMEM)) for number, turn in trial.turns()]
    assert not trial.faults, "\n".join(trial.faults)
    # The number of samples varies, so a late turn may not come.
    assert sum(hits) > max(150, 0.7 * len(hits))


@pytest.mark.slow
@pytest.mark.parametrize("scene, error", [
    ("everything", errno.EPERM), ("everything", errno.EINTR), ("everything", errno.EINVAL),
    ("last_thread_leaves", errno.ENOSYS), ("killed_by_bus_error", errno.ENOSYS)])
def test_each_kind_of_call_may_fail_throughout(built, scene, error):
    trial = Trial(built, scene)
    hits = [any_failed(trial.run(number, 0, error)) for number in {call.number for call in trial.calls}]
    assert not trial.faults, "\n".join(trial.faults)
    assert sum(hits) > 15


@pytest.mark.parametrize("call", ["clock_gettime", "clone", "futex", "madvise", "perf_event_open", "pread64",
                                  "prctl", "rt_sigaction", "timer_create"])
def test_counts_stay_exact_without_a_call_that_they_do_not_need(built, call):
    trial = Trial(built, "everything")
    trial.run(int(system_call_numbers()[call]), 0, errno.EPERM)
    profile = built.profile(built.profiles())
    profile.assert_calls({("work", "step"): 5, ("plugin_entry", "step"): 1})
    assert profile.data["seconds"] < 60
