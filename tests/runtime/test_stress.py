"""Threads, forks, loading, signals and exceptions at once.  STRESS_RUNS sets how often it is tried."""
import os

import pytest

from support.lab import CXX


@pytest.fixture
def stress(lab):
    for name in "one.so", "two.so":
        lab.library(name, f"-pg -Wl,-soname,{name} -Wl,-Bsymbolic plugin.c")
    lab.library("libthrowing.so", "-pg throwing.cc", CXX)
    lab.cc("-pg everything_at_once.c -lthrowing -ldl -o stress")
    return lab


def test_counts_are_exact_with_everything_at_once(stress):
    rounds, children = 4 * 40, 4 * 4
    for run in range(int(os.environ.get("STRESS_RUNS", 4))):
        settings = {"GMON_HZ": 10000, "GMON_CLOCK": "wall" if run % 4 == 3 else "cpu"}
        handled = int(stress.record("./stress", env=settings).stdout)
        files = stress.profiles()
        assert len(files) == 1 + children
        stress.profile(files).assert_calls({
            ("on_signal", "step"): handled, "forked_child": children, "passing_thread": 2 * rounds + children,
            ("steps", "step"): 22_000 * rounds + 2000 * children,
            "give_up()": 10 * rounds, "tidy_up()": 10 * rounds,
            "plugin_entry@one.so": 5 * rounds // 2 + children, "plugin_entry@two.so": 5 * rounds // 2})
        for name in files:
            (stress / name).unlink()
