"""Real profiles: docs/format.md describes them, and the reporter understands them."""
import re
import socket
import subprocess
from collections import Counter

import pytest
from pytest import approx

from support import gmon_reader
from support.gmon_writer import build_id_of
from support.lab import CC, need


def function_at(lab, objects, ref, address):
    """The name of the function at a process's address, by nm."""
    if not ref or objects[ref].flags & 2:
        return None
    listing = lab.run(["nm", "-S", *gmon_reader.strings(objects[ref])]).stdout
    for start, size, name in re.findall(r"(?m)^(\w+) (\w+) [tT] (.*)$", listing):
        if 0 <= address - objects[ref].bias - int(start, 16) < int(size, 16):
            return name
    return None


def test_a_reader_that_follows_the_manual_gets_the_reporters_figures(lab):
    lab.library("libwork.so", "-finstrument-functions -Wl,--build-id=none made_up_library.c")
    lab.cc("-pg every_record.c -lwork -o app")
    child = lab.launch(["./app", "two words"], env={"GMON_HZ": 200})
    lab.finish(child)
    [process], report = gmon_reader.read(lab / "gmon.out"), lab.profile()
    assert (process.pid, process.rank, process.state, process.clock, process.hz) == (child.pid, -1, 1, 0, 200)
    host, *command = gmon_reader.strings(process, 1 + process.argument_count)
    assert (host, command[-1]) == (socket.gethostname(), "two words")

    objects, threads, frames, samples = (process.parts[kind] for kind in (2, 3, 9, 10))
    by_path = {gmon_reader.strings(each)[0]: each for each in objects.values()}
    app, library = by_path[str(lab / "app")], by_path[str(lab / "libwork.so")]
    assert (app.flags & 1, app.build_id[:app.build_id_size]) == (1, build_id_of(lab / "app"))
    assert (library.flags & 4, library.digest) == (4, gmon_reader.digest((lab / "libwork.so").read_bytes()))

    calls = Counter()
    for arc in [*process.parts[6].values(), *process.parts[7].values()]:
        calls[function_at(lab, objects, arc.caller_object, arc.caller - 1),
              function_at(lab, objects, arc.table_object, arc.callee - 1)] += arc.calls
    assert (calls["main", "work"], calls["main", "think"]) == (5, 1)
    assert {function_at(lab, objects, arc.function_object, arc.function)
            for arc in process.parts[7].values()} == {"work"}

    in_think = 0
    for sample in samples.values():
        frame = frames[sample.frame]
        if function_at(lab, objects, frame.object, frame.address) == "think":
            in_think += sample.ns
            assert function_at(lab, objects, frame.object, frames[frame.caller].address) == "main"
            assert (threads[sample.thread].tid, sample.walk_end) == (child.pid, 0)
    assert in_think > 1e8 and in_think / 1e9 == approx(report["think"]["self_seconds"])
    assert sum(sample.samples for sample in samples.values()) == report.data["samples"]
    assert "think" in {function_at(lab, objects, extent.object, extent.start + extent.size - 1)
                       for extent in process.parts[11].values()}


@pytest.mark.parametrize("compiler", [CC, "clang"])
@pytest.mark.parametrize("flags, link", [("-O0", ""), ("-O2", "-fno-pie -no-pie"),
                                         ("-O3 -fno-semantic-interposition", "-fno-pie -no-pie")])
def test_enter_hooks_count_each_call_in_the_source_once(lab, compiler, flags, link):
    need(compiler)
    if compiler != CC and CC != "gcc":
        pytest.skip("the programs under test are built by TEST_CC alone")
    lab.library("libwork.so", f"-finstrument-functions {flags} inlined_library.c", compiler)
    lab.cc(f"-finstrument-functions {link} inlined_app.c -lwork -o app", compiler)
    lab.record("./app")
    calls = Counter()
    for row in lab.profile().data["functions"]:
        stem = re.match(r"[^.]*", row["name"])[0]
        calls[stem, row["object"].endswith(".so")] += row["calls"] or 0
    assert +calls == {("main", False): 1, ("work", True): 10, ("tiny", True): 11, ("descend", True): 45,
                      ("scaled", True): 10, ("rarely", True): 20}


def test_a_file_that_grows_fast_gives_a_consistent_report_at_any_moment(lab):
    lab.cc("-pg ever_new_stacks.c -o wander")
    child = lab.launch("./wander", env={"GMON_HZ": 10000}, stdin=subprocess.PIPE)
    try:
        child.stdout.readline()
        reports = [lab.profile() for _ in range(15)]
    finally:
        lab.finish(child)
    for report in reports:
        assert report.data["processes"][0]["end"] == "running"
        assert sum(row["self_seconds"] for row in report.data["functions"]) == approx(report.data["seconds"])
    figures = [(report["wander"]["calls"], report.data["samples"]) for report in reports]
    assert all(list(column) == sorted(column) and column[0] < column[-1] for column in zip(*figures))
