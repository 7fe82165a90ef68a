"""Names for generated code, from perf maps and jitdump files."""
import re

import pytest

from support.lab import need, words
from support.machine import native_only, needs_plain_exec, needs_root
from support.stacks import share

UNKNOWN = "<unknown>"
either_format = pytest.mark.parametrize("form", ["map", "dump"])


def real_runtime(test):
    return needs_plain_exec(native_only("the runtimes are the machine's own")(test))


def generate(lab, form, steps):
    """Run the steps, and remove the logs, which the profile must do without."""
    lab.cc("runtimes/generator.c -o app")
    for path in lab.record(["./app", form, *words(steps)]).stdout.split():
        (lab / path).unlink()


def callers(lab, function, profile="gmon.out"):
    stacks = [frames for frames, _ in lab.stacks(profile) if function in frames]
    assert stacks and all(frames[0] == "_start" for frames in stacks)
    return {frames[frames.index(function) - 1].removesuffix("@[jit]") for frames in stacks}


def words_of(report):
    return re.sub(r"\s+", " ", report)


@either_format
@pytest.mark.parametrize("steps", ["log=f flush one", "one log=f flush", "log=f one"],
                         ids=["at once", "at the end", "left to exit"])
def test_code_is_named_whenever_the_log_is_written(lab, form, steps):
    generate(lab, form, steps)
    assert callers(lab, "one") == {"f"}


@either_format
@pytest.mark.parametrize("replace", ["replace", ""])
def test_a_reused_address_has_the_name_of_the_time(lab, form, replace):
    generate(lab, form, f"log=f flush one {replace} log=g flush two")
    assert (callers(lab, "one"), callers(lab, "two")) == ({"f"}, {"g"})


@pytest.mark.parametrize("steps", ["log=f one replace log=g two", "log=f flush one replace log=g two flush"])
def test_the_times_of_a_jitdump_tell_although_it_is_buffered(lab, steps):
    generate(lab, "dump", steps)
    assert (callers(lab, "one"), callers(lab, "two")) == ({"f"}, {"g"})


@pytest.mark.parametrize("steps", ["log=f one replace log=g two flush", "one replace two log=g flush",
                                   "log=f flush one replace log=g two flush"])
def test_a_map_that_comes_too_late_gives_the_right_name_or_none(lab, steps):
    generate(lab, "map", steps)
    assert callers(lab, "one") <= {"f", UNKNOWN} and callers(lab, "two") <= {"g", UNKNOWN}


@pytest.mark.parametrize("text, name", [
    ("0x%lx 0x40 int a.B::c(int, long) [x]\n", "int a.B::c(int, long) [x]"),
    ("\ufeff%lX 40 größe\r\n", "größe"),
    ("no entry\n\n12\nffffffffffffffff 9 wraps\n%lx 40 unended", "unended"),
    ("1 1 " + "x" * 100000 + "\n%lx 40 " + "y" * 2000 + "\n", "y" * 1023)], ids=range(4))
def test_maps_are_read_as_runtimes_write_them(lab, text, name):
    generate(lab, "map", [f"line={text}", "flush", "one"])
    assert callers(lab, "one") == {name}


@needs_root
@either_format
def test_another_users_log_is_not_read(lab, form):
    generate(lab, form, "log=f flush give one")
    assert callers(lab, "one") == {UNKNOWN}
    assert "belongs to another user" in words_of(lab.report("gmon.out"))


def test_the_map_of_an_earlier_process_with_the_same_id_is_not_read(lab):
    generate(lab, "map", "log=f flush age one")
    assert callers(lab, "one") == {UNKNOWN}


def test_a_forked_child_has_its_own_map(lab):
    generate(lab, "map", "log=f flush one fork log=g flush two")
    assert (callers(lab, "one"), callers(lab, "two", *lab.profiles("gmon.out.*"))) == ({"f"}, {"g"})


def run_runtime(lab, command):
    """The high rate keeps chance out of small shares."""
    need(words(command)[0])
    pid = lab.record(command, env={"GMON_HZ": 10000}).stdout.split()[0]
    (lab / f"/tmp/perf-{pid}.map").unlink(missing_ok=True)
    (lab / f"jit-{pid}.dump").unlink(missing_ok=True)
    return lab.stacks()


@real_runtime
@pytest.mark.parametrize("flag", ["--perf-basic-prof", "--perf-prof"])
def test_node_has_names_and_whole_stacks(lab, flag):
    stacks = run_runtime(lab, ["node", flag, lab.source("runtimes/fib.js")])
    assert share(stacks, r"_start;.*fib [^;]*@\[jit\]") > 0.2
    assert share(stacks, r".*Builtins_ArrayPrototypeSort.*", among=".*byDigits.*") > 0.95
    # Where V8 drops a variable number of arguments, no rule holds.  The time there depends on the CPU.
    at_the_edges = share(stacks, "<cut>;Builtins_[^;]*")
    assert at_the_edges < 0.025 and share(stacks, "<cut>.*") - at_the_edges < 0.005
    assert share(stacks, f".*{UNKNOWN}") < 0.02


@real_runtime
def test_node_without_its_flag_gets_that_advice(lab):
    run_runtime(lab, ["node", lab.source("runtimes/fib.js")])
    assert "start node with --perf-basic-prof" in words_of(lab.report("--summary gmon.out"))


@real_runtime
@pytest.mark.slow
def test_java_has_names_and_whole_stacks_with_the_flags_that_are_advised(lab):
    need("javac")
    lab.run(["javac", "-d", ".", lab.source("runtimes/Fib.java")])
    run_runtime(lab, "java -XX:-UsePerfData Fib")
    flags = re.findall(r"-XX:\+\w+", lab.report("--summary gmon.out"))
    stacks = run_runtime(lab, ["java", "-XX:-UsePerfData", *flags, "Fib"])
    assert share(stacks, r".*JavaCalls::call_helper.*Fib.fib\(int\)@\[jit\]") > 0.3
    assert share(stacks, "<cut>.*") < 0.01
