"""Threads, forks, loading, signals, exceptions and switching at once, STRESS_RUNS times."""
import os
import shutil
import subprocess

import pytest

from support.lab import CXX, Lab
from support.machine import TARGET
from support.puppet import wait_for

ROUNDS, CHILDREN = 4 * 20, 4 * 2
CALLS = {("steps", "step"): 22_000 * ROUNDS + 2000 * CHILDREN,
         "forked_child": CHILDREN, "passing_thread": 2 * ROUNDS + CHILDREN,
         "give_up()": 10 * ROUNDS, "tidy_up()": 10 * ROUNDS,
         "plugin_entry@one.so": 5 * ROUNDS // 2 + CHILDREN, "plugin_entry@two.so": 5 * ROUNDS // 2}
# The flag that a way of counting needs, and its settings.  Only x86-64 code can be patched.
PATCHED = {"GMON_COUNT": "stress,one.so,two.so,libthrowing.so"}
WAYS = [("-pg", {})] + [("", PATCHED)] * TARGET.startswith("x86_64")


def build(folder, flag):
    folder.mkdir()
    lab = Lab(folder)
    for name in "one.so", "two.so":
        lab.library(name, f"{flag} -Wl,-soname,{name} -Wl,-Bsymbolic plugin.c")
    lab.library("libthrowing.so", f"{flag} throwing.cc", CXX)
    lab.cc(f"{flag} everything_at_once.c -lthrowing -ldl -o stress")
    return lab


def calls(profile, key):
    """Of a function or a (caller, callee) pair, which may be missing."""
    if isinstance(key, tuple):
        ends = [[row["id"] for row in profile.rows(name)] for name in key]
        rows = [arc for arc in profile.data["arcs"] if arc["caller"] in ends[0] and arc["callee"] in ends[1]]
    else:
        rows = profile.rows(key)
    return sum(row["calls"] or 0 for row in rows)


def next_act(child):
    child.stdin.write("\n")
    child.stdin.flush()


def end_of_act(lab, child):
    line = child.stdout.readline()
    assert line, lab.finish(child)
    return map(int, line.split())


def switch_back_and_forth(lab):
    for word in "off", "on", "off", "on":
        assert lab.reporter(f"ctl {word} prof").stderr == ""
        wait_for(lambda: "pending" not in lab.report("ctl status prof"))


def run_once(lab, settings):
    """The first act is switched at will.  What the second adds must be exact."""
    child = lab.launch("./stress", env=settings, stdin=subprocess.PIPE)
    try:
        assert child.stdout.readline() == "ready\n"
        switch_back_and_forth(lab)
        next_act(child)
        _, early_children = end_of_act(lab, child)
        before = lab.profile("prof")
        next_act(child)
        handled, children = end_of_act(lab, child)
        assert lab.finish(child).stderr == ""
    finally:
        child.kill()
    assert children == CHILDREN and len(lab.profiles("prof/*")) == 1 + early_children + children
    after, expected = lab.profile("prof"), CALLS | {("on_signal", "step"): handled}
    assert {key: calls(after, key) - calls(before, key) for key in expected} == expected
    assert lab.profile("--last=1h prof").data["seconds"] == pytest.approx(after.data["seconds"], rel=0.2)
    shutil.rmtree(lab / "prof")


def test_counts_are_exact_with_everything_at_once(tmp_path):
    ways = [(build(tmp_path / f"built{flag}", flag), settings) for flag, settings in WAYS]
    for run in range(int(os.environ.get("STRESS_RUNS", 4))):
        lab, settings = ways[run % len(ways)]
        run_once(lab, settings | {"GMON_OUT": "prof/", "GMON_HZ": 10000, "GMON_TIMELINE": "16M",
                                  "GMON_CLOCK": "wall" if run % 4 >= 2 else "cpu"})
