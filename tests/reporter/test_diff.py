"""--diff: what changed between two profiles, also of different builds."""
import re
import shutil

import pytest
from pytest import approx

from support import toy
from support.gmon_writer import OPEN, WALL, Writer

BEFORE = {"app.main lib.work": (0.5, 10), "app.main lib.step": (0.3, 100), "app.main lib.same": (0.2, 5)}
AFTER = {"app.main lib.work": (0.1, 10), "app.main lib.step": (0.4, 150), "app.main lib.same": (0.2, 5)}


def side(lab, name, chains, library="libwork.so", app="app", flags=(), **process):
    """Build in the folder NAME, at addresses of its own, and record NAME.out."""
    functions = sorted({frame[4:] for chain in chains for frame in chain.split() if frame.startswith("lib.")})
    objects = {"app": toy.build(lab, f"{name}/{app}", ["main"], padding=64 * ord(name[0])),
               "lib": toy.build(lab, f"{name}/{library}", functions, 64 * ord(name[0]), flags)}
    toy.record(lab / f"{name}.out", objects, chains, **process)
    return objects


def changes(lab, options=""):
    """(name, in which profiles, change in self time, change in calls), in the report's order."""
    rows = lab.profile(f"{options} --diff=old.out new.out").data["diff"]["functions"]
    return [(row["name"], row["in"], round(row["change"]["self_seconds"], 6), row["change"]["calls"])
            for row in rows if row["name"] != "main"]


CHANGES = [("work", "both", -0.4, 0), ("step", "both", 0.1, 50), ("same", "both", 0, 0)]


@pytest.mark.parametrize("old, new", [("libwork.so", "libwork.so"), ("libwork.so.1.2", "libwork.so.2"),
                                      ("libwork-1.9.so", "libwork.so")])
def test_rebuilds_in_other_folders_match_by_name(lab, old, new):
    side(lab, "old", BEFORE, old, "app-old")
    side(lab, "new", AFTER, new)
    assert changes(lab) == CHANGES
    diff = lab.profile("--diff=old.out new.out").data["diff"]
    assert [(row["name"], row["in"]) for row in diff["objects"]] == [(new, "both"), ("app", "both")]
    assert diff["change"] == approx({"calls": 50, "self_seconds": -0.3, "total_seconds": -0.3})


def test_the_text_has_the_largest_change_first_and_no_unchanged_rows(lab):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    rows = [line.split() for line in lab.report("-b -p --diff=old.out new.out").splitlines() if "@" in line]
    assert rows == ["-0.400 0.500 0.100 -0.400 +0 10 10 work@libwork.so".split(),
                    "+0.100 0.300 0.400 +0.100 +50 100 150 step@libwork.so".split()]
    assert "nothing changed" in lab.report("--diff=new.out new.out")


def test_the_text_says_what_each_run_was_and_repeats_its_warnings(lab):
    lab.env["TZ"] = "UTC"
    objects = side(lab, "old", BEFORE, command=["./app", "slow"], state=OPEN, start_ns=3600 * 10**9)
    toy.record(lab / "new.out", objects, AFTER, start_ns=7260 * 10**9)
    head = " ".join(lab.report("--diff=old.out new.out").split("\n\n")[0].split())
    assert re.search(r"Old: ./app slow: 1.00 s CPU, 1970-01-01 01:00:00 State: process 100 did not end .*"
                     r"New: ./app: 0.70 s CPU, 1970-01-01 02:01:00$", head), head


def test_an_old_build_that_is_gone_is_compared_by_object(lab):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    shutil.move(lab / "old", lab / "kept")
    assert changes(lab) == [("<unnamed>", "both", -0.3, 50), ("<unnamed>", "both", 0, None)]
    assert changes(lab, "--object-path=kept") == CHANGES
    arguments = "--diff=old.out --fail-on-calls=1000 new.out"
    done = lab.reporter(arguments)
    assert "--format=pack needs neither" in done.stdout and "only in sum" in done.stderr
    done = lab.reporter(f"--object-path=kept {arguments}")
    assert "unnamed" not in done.stdout and done.stderr == ""


def test_functions_that_one_build_has_stripped_neither_appear_nor_vanish(lab):
    for name, chains in ("old", BEFORE), ("new", AFTER):
        objects = side(lab, name, chains, flags=["-fvisibility=hidden"])
    lab.run(["strip", objects["lib"]])
    assert changes(lab) == [("<unnamed>", "both", -0.3, 50)]


def test_the_new_executable_is_not_held_against_the_old_profile(lab):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    assert changes(lab, "new/app") == CHANGES


def test_addresses_match_within_one_build_only(lab):
    objects = side(lab, "old", BEFORE)
    toy.record(lab / "new.out", objects, AFTER)
    objects["lib"].unlink()
    assert [row[1:] for row in changes(lab)] == [row[1:] for row in CHANGES]


def test_functions_appear_and_vanish(lab):
    side(lab, "old", {"app.main lib.gone": (0.5, 7), "app.main lib.kept": (0, 1)})
    side(lab, "new", {"app.main lib.fresh": (0.6, 9), "app.main lib.kept": (0, 3)})
    assert changes(lab) == [("fresh", "new", 0.6, 9), ("gone", "old", -0.5, -7), ("kept", "both", 0, 2)]
    assert re.findall(r"(\w+)@libwork.so \((\w+)\)", lab.report("--diff=old.out new.out")) == [
        ("fresh", "new"), ("gone", "gone")]


def test_an_object_that_one_run_lacks_can_be_chosen(lab):
    side(lab, "old", {"app.main lib.work": (0.5, 7)}, "libgone.so")
    side(lab, "new", {"app.main lib.work": (0.6, 9)}, "libfresh.so")
    assert changes(lab, "--object=libfresh.so") == [("work", "new", 0.6, None)]
    assert changes(lab, "--object=libgone.so") == [("work", "old", -0.5, None)]
    for kind in "text", "html":
        assert "work@libgone.so" in lab.report(f"--format={kind} --object=libgone.so --diff=old.out new.out")
    assert "no such object" in lab.reporter("--object=libnone.so --diff=old.out new.out", status=1).stderr


def test_a_change_too_small_to_show_is_not_minus_zero(lab):
    objects = side(lab, "old", {"app.main lib.work": (0.5001, 1)})
    toy.record(lab / "new.out", objects, {"app.main lib.work": (0.5, 2)})
    assert "+0.000 0.500 0.500 +0.000 +1 1 2 work@" in " ".join(lab.report("--diff=old.out new.out").split())


def test_time_that_one_side_did_not_measure_is_no_change(lab):
    objects = side(lab, "old", BEFORE)
    toy.record(lab / "new.out", objects, {chain: (0, calls) for chain, (_, calls) in AFTER.items()}, hz=0)
    diff = lab.profile("--diff=old.out new.out").data["diff"]
    assert diff["change"] == {"calls": 50, "self_seconds": None, "total_seconds": None}
    assert (diff["old"]["self_seconds"], diff["new"]["self_seconds"]) == (approx(1), None)
    text = lab.report("--diff=old.out new.out")
    assert text.startswith("Time: not measured") and [
        line.split() for line in text.splitlines() if "@" in line] == [
        "- 0.300 - - +50 100 150 step@libwork.so".split()]
    for files in "old.out new.out", "new.out old.out":
        assert "has no time" in lab.reporter(f"--fail-on-time=5 --diff={files}", status=1).stderr


def test_threads_come_after_the_changes(lab):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    assert "Time by thread" in lab.report("--threads --diff=old.out new.out").split("Changes by object")[1]


def test_calls_that_one_side_did_not_count_are_no_change(lab):
    side(lab, "old", {"app.main lib.work": (0.5, 0)})
    side(lab, "new", {"app.main lib.work": (0.7, 4), "app.main lib.quick": (0, 9)})
    assert changes(lab) == [("work", "both", 0.2, None), ("quick", "new", 0, None)]
    assert "did not both count" in lab.reporter("--diff=old.out --fail-on-calls=5 new.out", status=1).stderr


def test_static_namesakes_and_clones_find_their_partners(lab):
    for name, order, clone in ("old", "ab", "tune.isra.0"), ("new", "ba", "tune"):
        for unit in order:
            (lab / f"{unit}.c").write_text("__attribute__ ((used)) static int helper (void) { return 1; }\n")
        (lab / "main.c").write_text(f'int f (void) __asm__ ("{clone}"); int f (void) {{ return 2; }}\n')
        lab.library(name, ["main.c", *(f"{unit}.c" for unit in order)])
        out = Writer()
        app, = toy.program(out, lab / name)
        starts = sorted(re.findall(r"(\w+) t helper", lab.run(["nm", name]).stdout))
        for unit, start in zip(order, starts):
            out.calls(app[clone], app.at(int(start, 16)), {"a": 10, "b": 500}[unit])
        out.save(lab / f"{name}.out")
    assert [row[:2] + row[3:] for row in changes(lab)] == [
        ("helper", "both", 0), ("helper", "both", 0), ("tune", "both", None)]


@pytest.mark.parametrize("limit, culprit", [
    ("--fail-on-calls=50", None), ("--fail-on-calls=49.9%", "calls of step@libwork.so grew from 100 to 150"),
    ("--fail-on-time=11", None),
    ("--fail-on-time=9", "time in step@libwork.so grew from 0.300 s to 0.400 s")])
@pytest.mark.parametrize("kind", ["text", "json"])
def test_growth_past_a_limit_has_its_own_status_and_keeps_the_report(lab, limit, culprit, kind):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    done = lab.reporter(f"--diff=old.out {limit} --format={kind} -o report new.out",
                        status=3 if culprit else 0)
    assert culprit in done.stderr if culprit else done.stderr == ""
    assert "step" in (lab / "report").read_text()


def test_growth_spread_over_functions_counts_too(lab):
    side(lab, "old", {"app.main lib.one": (0.5, 100), "app.main lib.two": (0.5, 100)})
    side(lab, "new", {"app.main lib.one": (0.58, 100), "app.main lib.two": (0.58, 100),
                      "app.main lib.three": (0, 4)})
    assert "all functions" in lab.reporter("--diff=old.out --fail-on-time=10 new.out", status=3).stderr
    lab.reporter("--diff=old.out --fail-on-calls=2 new.out")
    assert "three" in lab.reporter("--diff=old.out --fail-on-calls=1 new.out", status=3).stderr


def test_several_old_files_are_merged(lab):
    side(lab, "old", BEFORE)
    side(lab, "new", AFTER)
    shutil.copy(lab / "old.out", lab / "other.out")
    assert changes(lab, "--diff=other.out")[0] == ("work", "both", -0.9, -10)


def test_classic_profiles_compare(lab):
    lab.cc("-pg known_calls.c -o app")
    lab.run("./app")
    (lab / "gmon.out").rename(lab / "old.out")
    lab.run("./app")
    for old in "--diff=old.out", "--diff=app --diff=old.out":
        rows = lab.profile(f"{old} app gmon.out old.out").data["diff"]["functions"]
        assert {row["name"]: row["change"]["calls"] for row in rows}["leaf"] == 6


@pytest.mark.parametrize("arguments, status, words", [
    ("--diff=missing new.out", 1, "missing: No such file"), ("--diff=new/app new.out", 1, "new/app"),
    ("--diff=wall.out new.out", 1, "GMON_CLOCK"), ("--fail-on-time=5 new.out", 2, "needs --diff"),
    ("--diff=new.out --format=dot new.out", 2, "--diff"),
    ("--diff=new.out --fail-on-calls=x new.out", 2, "'x'")])
def test_what_cannot_be_compared_is_explained(lab, arguments, status, words):
    toy.record(lab / "wall.out", side(lab, "new", AFTER), AFTER, clock=WALL)
    shutil.copy(lab / "new.out", lab / "gmon.out")
    done = lab.reporter(arguments, status=status)
    assert words in done.stderr and done.stdout == ""
