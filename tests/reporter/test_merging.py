"""Objects across files and builds, the executable, labels, and -s."""
import re
import shutil

import pytest

from support import gmon_writer as gmon
from support.sample_profile import add_process


def run(made, name="gmon.out", **fields):
    app, lib = made.begin(**fields)
    made.calls(app["main"], lib["work"], 3)
    made.sample([app["main"], lib["work"]], 0.5)
    return made.write(name)


def labels(profile):
    return sorted(row["label"] for row in profile.data["functions"])


def test_files_add_up_and_one_named_twice_counts_twice(made, lab):
    profile = lab.profile([run(made, "one"), run(made, "two", run=2, hz=100), "one"])
    assert (profile["work"]["calls"], profile["work"]["self_seconds"]) == (9, 1.5)
    assert (profile.data["quality"]["runs"], len(profile.data["objects"])) == (2, 2)
    text = lab.report("one two")
    assert "2 processes of 2 runs" in text and "100 to 1000 Hz asked" in text


def test_clocks_are_never_mixed(made, lab):
    said = lab.reporter([run(made, "one"), run(made, "two", clock=gmon.WALL)], status=1).stderr
    assert "two: was recorded with the wall clock and one with the cpu clock" in said
    made.begin(clock=gmon.CPU, hz=0)
    assert lab.profile([made.write("untimed"), "two"]).data["quality"]["clock"] == "wall"


def test_a_build_is_one_object_wherever_it_lay(made, lab):
    run(made, "one")
    made.process()
    moved = made.object("/elsewhere/libwork.so", build_id=gmon.build_id_of(lab / "libwork.so"))
    made.sample([moved.at(made.lib["work"].address - made.lib.bias)], 1)
    result = lab.reporter(["--format=folded", "one", made.write("two")])
    assert result.stderr == "" and "\nwork@libwork.so 1000000" in result.stdout


def test_copies_in_one_process_stay_apart_by_as_much_path_as_needed(made, lab):
    made.process()
    for folder in "a/lib", "b/lib", "c":
        (lab / folder).mkdir(parents=True)
        made.sample([made.object(shutil.copy(lab / "libwork.so", lab / folder))["work"]], 1)
    assert labels(made.profile()) == ["work@a/lib/libwork.so", "work@b/lib/libwork.so", "work@c/libwork.so"]


def test_functions_of_one_name_get_labels_of_their_own(made, lab):
    lab.run("objcopy --redefine-sym parse=step app")
    lab.cc("-O1 made_up_app.c -lwork -o other")
    app, _ = made.begin()
    steps = [int(address, 16) for address in re.findall(r"(\w+) T step\n", lab.run("nm app").stdout)]
    for place in app["main"], app["_ZN5model5solveEd"], *map(app.at, steps):
        made.sample([place], 1)
    made.process()
    made.sample([made.object(lab / "other", executable=True)["main"]], 1)
    assert labels(made.profile()) == ["main@app", "main@other", "model::solve(double)",
                                      *(f"step:{address:#x}" for address in sorted(steps))]
    assert "_ZN5model5solveEd" in lab.profile("--no-demangle")


def test_a_missing_object_warns_once_and_keeps_a_function_in_one_row(made, lab):
    for _ in range(2):
        made.process()
        gone = made.object("/gone/libgone.so", build_id=b"gone")
        made.object("/gone/libidle.so", build_id=b"idle")
        made.extent(gone.at(0x100), 0x40)
        for address in 0x100, 0x13f, 0x140:
            made.sample([gone.at(address)], 1)
    result = lab.reporter(["--format=folded", made.write()])
    assert result.stdout == "0x100@libgone.so 4000000\n0x140@libgone.so 2000000\n"
    assert result.stderr.count("\n") == 1 and "libgone.so" in result.stderr


def test_a_moved_executable_serves_when_it_is_named(made, lab):
    run(made)
    (lab / "app").rename(lab / "moved")
    result = lab.reporter("--format=folded moved gmon.out")
    assert (result.stdout, result.stderr) == ("main;work@libwork.so 500000\n", "")


def test_a_rebuilt_executable_is_a_warning_and_another_is_an_error(made, lab):
    run(made)
    lab.cc("-O1 made_up_app.c -lwork -o other")
    assert "other: is the wrong executable for gmon.out" in lab.reporter("other gmon.out", status=1).stderr
    (lab / "other").rename(lab / "app")
    result = lab.reporter("--format=folded app gmon.out")
    assert result.stdout.startswith("0x") and result.stderr.count("app was rebuilt") == 1


def test_the_executable_need_fit_only_one_of_the_processes(made, lab):
    made.process()
    made.object("/bin/sh", executable=True)
    assert lab.profile(["app", made.write("shell"), run(made)])["work"]["calls"] == 3


@pytest.mark.parametrize("view", ["--format=json", "--format=folded", "--threads"])
def test_a_sum_loses_nothing_and_may_be_its_own_input(made, lab, view):
    for name, state in ("one", gmon.EXITED), ("two", gmon.OPEN):
        add_process(made, lab / "libwork.so", state=state, rank=len(name), lost_calls=5)
        made.write(name)
    (lab / "libwork.so").unlink()
    assert lab.report("-s one") == lab.report("-s gmon.sum two") == ""
    apart = lab.report(f"{view} one two")
    assert lab.report(f"{view} gmon.sum") == re.sub('"one"|"two"', '"gmon.sum"', apart)
    assert "libwork.so" in apart


def test_a_bad_input_leaves_the_sum_as_it_was(made, lab):
    lab.report(["-s", run(made)])
    before = (lab / "gmon.sum").read_bytes()
    (lab / "cut").write_bytes(before[:-16])
    lab.reporter("-s gmon.sum cut", status=1)
    assert (lab / "gmon.sum").read_bytes() == before


def stage(made, name, calls, **fields):
    app, lib = made.begin(**{"state": gmon.SNAPSHOT} | fields)
    made.calls(app["main"], lib["work"], calls)
    made.write(name)


@pytest.mark.parametrize("files, calls, left_out", [
    ("early final", 30, ["early"]), ("final late early", 30, ["late", "early"]),
    ("early late", 20, ["early"]), ("late early", 20, ["early"]), ("early after_exec child", 310, [])])
def test_a_snapshot_gives_way_to_a_later_profile_of_its_process(made, lab, files, calls, left_out):
    stage(made, "early", 10)
    stage(made, "late", 20)
    stage(made, "final", 30, state=gmon.EXITED)
    stage(made, "after_exec", 100, start_ns=5)
    stage(made, "child", 200, pid=101)
    said = lab.reporter(files).stderr
    assert re.findall(r"(\w+): its snapshot of process 100 is left out", said) == left_out
    lab.report(f"-s {files}")
    assert lab.profile(files)["work"]["calls"] == lab.profile("gmon.sum")["work"]["calls"] == calls
