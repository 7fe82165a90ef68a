"""Advice fits the program and what the user has already done."""
import platform
import re
import shutil

import pytest

from support import gmon_writer as gmon
from support import toy

OUTSIDE = 16


def said(made):
    """The summary and the head."""
    name = made.write()
    return [" ".join(text.split()) for text in
            (made.lab.report(["--summary", name]), made.lab.report(["-b", name]).split("Time by object")[0])]


def named(made, path, name):
    return made.name(made.object(path, named=True, build_id=b"").at(4096), 16, name)


def runtime(made, file, function="run"):
    """A place in FUNCTION of a library that is called FILE."""
    path = toy.build(made.lab, "libruntime.so", [f'function (void) __asm__ ("{function}"); int function'])
    return made.object(shutil.move(path, made.lab / file))[function]


@pytest.mark.parametrize("state, advice", [
    ("plain", "record with --python"), ("outside", "start it with 'gprof-multi run --python'"),
    ("has frames", None), ("has a note", None)])
def test_cpython_points_to_its_frames(made, state, advice):
    made.begin(sources=OUTSIDE if state == "outside" else gmon.PERF)
    stack = [runtime(made, "libpython3.so", "_PyEval_EvalFrameDefault")]
    if state == "has a note":
        made.note("this version of CPython is not known")
    made.sample([named(made, "[python]", "pack")] * (state == "has frames") + stack, 1)
    for text in said(made):
        assert advice in text if advice else "--python" not in text


@pytest.mark.parametrize("file, flag, advice", [
    ("node", "", "start node with --perf-basic-prof"),
    ("libnode.so.108", "", "start node with --perf-basic-prof"),
    ("node", "--perf-basic-prof", "the runtime's perf map was not there"),
    ("libjvm.so", "", "start java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
                      " -XX:+PreserveFramePointer"),
    ("libother.so", "", "have its runtime write a perf map")])
def test_generated_code_without_names_draws_its_runtimes_flag(made, file, flag, advice):
    made.begin(command=["program", flag])
    place = runtime(made, file)
    made.sample([place, gmon.UNKNOWN], 6)
    made.sample([place], 4)
    assert all(f"60% in generated code has no names: {advice}" in text for text in said(made))


def test_a_little_generated_code_draws_nothing(made):
    made.begin()
    place = runtime(made, "node")
    made.sample([place, gmon.UNKNOWN], 1)
    made.sample([place], 19)
    assert not any("generated code" in text for text in said(made))


@pytest.mark.parametrize("flag", ["", "-XX:+PreserveFramePointer"])
def test_java_with_cut_stacks_is_told_of_frame_pointers_once(made, flag):
    made.begin(command=["java", flag])
    made.sample([runtime(made, "libjvm.so")], 1)
    made.sample([named(made, "[jit]", "Main.work")], 1, end=gmon.NO_RULE)
    assert all(("for whole stacks" in text) != bool(flag) for text in said(made))


def test_go_is_not_told_of_a_c_compilers_flags(made):
    made.begin()
    made.sample([runtime(made, "server", "runtime.main")], 1)
    summary, head = said(made)
    assert "not counted in Go code" in head and not re.search("-pg|--count", summary + head)


def test_a_run_without_counts_points_to_counting(made):
    app, _ = made.begin()
    made.sample([app["main"]], 1)
    assert all("record with --count='*'" in text for text in said(made))


def test_a_busy_object_that_is_not_counted_is_named(made):
    app, lib = made.begin()
    made.calls(app["main"], app["parse"], 4)
    made.sample([app["main"], lib["work"]], 1)
    assert all("record with --count=libwork.so" in text and "'*'" not in text for text in said(made))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 code is patched")
@pytest.mark.parametrize("flags, has_sleds", [
    ("-pg -mnop-mcount", True), ("-fpatchable-function-entry=5", True), ("-pg -mrecord-mcount", False)])
def test_a_build_with_sleds_points_to_patching(made, lab, flags, has_sleds):
    (lab / "sleds.c").write_text("int main (void) { return 0; }\n")
    lab.cc(f"{flags} -fno-pie -no-pie sleds.c -o sleds", "gcc")
    made.process()
    made.sample([made.object(lab / "sleds", executable=True)["main"]], 1)
    for text in said(made):
        assert ("calls no hook: record with --count=sleds" in text) == has_sleds


@pytest.mark.parametrize("fields, note", [(dict(sources=OUTSIDE), ""), ({}, "GMON_COUNT matches no object")])
def test_counting_is_not_advised_where_it_cannot_help(made, fields, note):
    app, _ = made.begin(**fields)
    made.sample([app["main"]], 1)
    if note:
        made.note(note)
    assert not any("--count" in text for text in said(made))


def test_the_kernels_frames_are_not_advised_to_who_has_them(made):
    app, _ = made.begin()
    made.sample([app["main"], named(made, "[kernel]", "vfs_read")], 1, activity=gmon.KERNEL)
    assert not any("--kernel" in text for text in said(made))


@pytest.mark.parametrize("has_lines", [False, True])
def test_debug_data_is_advised_only_where_it_is_missing(made, lab, has_lines):
    if not has_lines:
        lab.run("objcopy --strip-debug app")
    app, _ = made.begin()
    made.sample([app["main"]], 1)
    assert ("build app with -g" in said(made)[0]) != has_lines


@pytest.mark.parametrize("clock, advice", [(gmon.CPU, "run longer, or see waiting with --clock=wall"),
                                           (gmon.WALL, "run longer")])
def test_few_samples_are_pointed_out(made, clock, advice):
    app, _ = made.begin(clock=clock)
    made.sample([app["main"]], 0.01)
    assert said(made)[0].endswith(f"few samples: {advice}")
