"""Go's programs: names, lines and frames from their own table, and their way of ending."""
import signal
from pathlib import Path

import pytest

from support import gmon_reader
from support.lab import Lab, need
from support.machine import native_only, needs_plain_exec
from support.stacks import share

pytestmark = [native_only("Go builds for the machine itself"), needs_plain_exec]
OPEN, EXITED = 0, 1


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    need("go")
    lab = Lab(tmp_path_factory.mktemp("go"))

    def build(*flags):
        name = "app" + "".join(filter(str.isalpha, "".join(flags)))
        if not (lab / name).exists():
            lab.run(["go", "build", *flags, "-o", name, lab.source("runtimes/calls_c.go")],
                    env={"GOCACHE": lab / "cache", "GOTOOLCHAIN": "local", "GOPROXY": "off"}, timeout=600)
        return lab / name
    return build


@pytest.mark.parametrize("flags", [
    [], ["-ldflags=-s -w"], pytest.param(["-buildmode=pie", "-ldflags=-s -w"], marks=pytest.mark.slow)])
def test_stacks_are_whole_and_named_stripped_or_not(lab, build, flags):
    lab.record([build(*flags), "return"])
    stacks = lab.stacks()
    assert share(stacks, r"runtime.goexit[^;]*;runtime.main;main.main(;main.fib)+",
                 among=".*;main.fib") > 0.99
    assert share(stacks, r"runtime.goexit.*;main.\(\*server\).handle;main._Cfunc_spin.*",
                 among=".*runtime.asmcgocall.*") > 0.95
    assert share(stacks, "<cut>.*") < 0.03
    fib = lab.profile()["main.fib"]
    assert (Path(fib["file"]).name, fib["line"]) == ("calls_c.go", 12)
    assert "main.fib (calls_c.go:16" in lab.report("-b -p -l gmon.out")
    assert "main.(*server).handle" in lab.report("--short-names --format=folded gmon.out")


@pytest.mark.parametrize("ending, status, state",
                         [("return", 0, EXITED), ("exit", 3, EXITED), ("kill", -signal.SIGKILL, OPEN)])
def test_the_profile_tells_an_exit_from_a_death(lab, build, ending, status, state):
    lab.record([build(), ending], status=status)
    assert gmon_reader.read(lab / "gmon.out")[0].state == state
