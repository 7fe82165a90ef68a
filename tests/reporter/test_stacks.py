"""Time measured from stacks, and the views of it: JSON, folded, threads, --object."""
import random
import re
from collections import Counter

import pytest
from pytest import approx

from support import gmon_writer as gmon
from support.lab import REPORTER


def test_time_on_an_arc_is_measured_not_shared_by_calls(made):
    app, lib = made.begin()
    made.calls(app["main"], lib["step"], 99)
    made.calls(lib["work"], lib["step"], 1)
    made.sample([app["main"], lib["step"]], 0.1)
    made.sample([app["main"], lib["work"], lib["step"].plus(1)], 0.9)
    profile = made.profile()
    assert profile.arc("main", "step")["seconds"] == 0.1
    assert profile.arc("work", "step")["seconds"] == 0.9
    assert (profile["step"]["self_seconds"], profile["main"]["total_seconds"]) == (1.0, 1.0)
    assert (profile.data["seconds"], profile.data["samples"]) == (1.0, 1000)
    profile.assert_calls({"step": 100, "work": None, ("main", "work"): None})


@pytest.mark.parametrize("seed", range(5))
def test_random_recursive_stacks_count_once_in_each_figure(made, seed):
    app, lib = made.begin()
    places = {"main": app["main"], "parse": app["parse"], "work": lib["work"], "idle": lib["idle"]}
    dice, total, arcs, arc_self, objects = random.Random(seed), Counter(), Counter(), Counter(), Counter()
    for _ in range(200):
        stack, seconds = dice.choices(list(places), k=dice.randint(1, 8)), dice.randint(1, 50)
        made.sample([places[name].plus(dice.randrange(3)) for name in stack], seconds)
        pairs = set(zip(stack, stack[1:]))
        total.update(dict.fromkeys(stack, seconds))
        arcs.update(dict.fromkeys(pairs, seconds))
        arc_self.update({pair: seconds for pair in pairs if pair[1] == stack[-1]})
        objects.update({places[name].object == app.ref: seconds for name in stack})
    profile = made.profile()
    assert {name: profile[name]["total_seconds"] for name in places} == total
    assert {pair: profile.arc(*pair)["seconds"] for pair in arcs} == arcs
    assert all(profile.arc(*pair)["self_seconds"] == arc_self[pair] for pair in arcs)
    assert {row["executable"]: row["total_seconds"] for row in profile.data["objects"]} == objects


def test_a_stack_of_100000_functions_needs_no_deep_recursion(made, lab):
    made.process()
    gone = made.object("[vdso]", build_id=b"x", vdso=True)
    made.sample([gone.at(16 * i) for i in range(1, 100_001)], 2)
    result = lab.run(["prlimit", "--stack=500000", REPORTER, "--format=folded", made.write()])
    assert result.stdout.count(";") == 99_999 and result.stdout.endswith(" 2000000\n")
    assert result.stderr == ""


def test_cut_stacks_and_pseudo_frames_get_rows_of_their_own(made, lab):
    app, lib = made.begin()
    made.sample([lib["work"], lib["step"]], 0.1, end=gmon.NO_RULE)
    made.sample([lib["work"], lib["step"]], 0.2)
    made.sample([app["main"], gmon.PROFILER], 0.3)
    made.sample([gmon.UNKNOWN], 0.4, end=gmon.BAD_READ)
    made.sample([gmon.UNSAMPLED], 0.5, samples=0, end=gmon.NOT_TAKEN)
    profile = made.profile()
    assert sorted(lab.report("--format=folded").splitlines()) == [
        "<cut>;<unknown> 400000", "<cut>;work@libwork.so;step@libwork.so 100000", "<unsampled> 500000",
        "main;<profiler> 300000", "work@libwork.so;step@libwork.so 200000"]
    profile.assert_calls({"work": None, ("<cut>", "work"): None})
    quality = profile.data["quality"]
    assert (quality["whole_stacks"], quality["unsampled_seconds"]) == (0.5, 0.5)
    assert quality["cut_stacks"] == {"no_rule": 100, "bad_read": 400, "too_deep": 0}


@pytest.fixture
def busy(made):
    """Two processes, with four threads in all."""
    app, lib = made.begin(pid=10, clock=gmon.WALL)
    made.calls(app["main"], lib["work"], 2)
    made.calls(lib["work"], lib["step"], 6)
    made.calls(lib["work"], app["parse"], 1)
    made.sample([app["main"], lib["work"], lib["step"]], 1, thread=made.thread("app"))
    made.sample([app["main"], lib["work"], app["parse"]], 2, thread=made.thread("pool", tid=11))
    made.sample([lib["idle"]], 4, thread=made.thread("pool", tid=12), activity=gmon.BLOCKED)
    app, lib = made.begin(pid=20, clock=gmon.WALL, command=["child"])
    made.calls(app["main"], lib["work"], 5)
    made.sample([app["main"]], 3, thread=made.thread("child"))
    made.write()


def test_the_threads_view_sums_threads_of_one_name(busy, lab):
    view = lab.report("--threads").split("Time by thread:")[1]
    assert [line.split() for line in view.splitlines()[3:8]] == [
        "60.00 6.00 4.00 0.00 6000 all pool".split(), "40.00 4.00 4.00 0.00 4000 10 12 pool".split(),
        "20.00 2.00 0.00 0.00 2000 10 11 pool".split(), "30.00 3.00 0.00 0.00 3000 20 20 child".split(),
        "10.00 1.00 0.00 0.00 1000 10 10 app".split()]


@pytest.mark.parametrize("choice, seconds, calls", [
    ("--thread=pool", 6, None), ("--thread=11", 2, None), ("--thread='p*' --thread=app", 7, None),
    ("--process=10", 7, 2), ("--process=app", 10, 7), ("--process=10 --thread=app", 1, None)])
def test_a_report_narrows_to_threads_and_processes(busy, lab, choice, seconds, calls):
    profile = lab.profile(choice)
    assert (profile.data["seconds"], profile["work"]["calls"]) == (seconds, calls)


@pytest.mark.parametrize("glob", ["libwork.so", "'lib*'", "./libwork.so", "'*/libwork.so'"])
def test_one_object_keeps_its_figures(busy, lab, glob):
    whole, part = lab.profile(), lab.profile(f"--object={glob}")
    assert {row["name"] for row in part.data["functions"]} == {"work", "step", "idle"}
    for row in part.data["functions"]:
        assert row | {"id": 0} == whole[row["label"]] | {"id": 0}
    assert part.arc("work", "step")["calls"] == 6 and len(part.data["arcs"]) == 1
    assert (part.data["seconds"], part.data["run_seconds"]) == (5, 10)
    assert "to 5.00 seconds by --object" in lab.report(f"--object={glob}")
    assert sum(thread["seconds"] for thread in part.data["threads"]) == approx(5)
    assert sorted(lab.stacks(f"--object={glob}")) == [
        (["<outside>", "work@libwork.so", "step@libwork.so"], 1_000_000), (["idle@libwork.so"], 4_000_000)]


@pytest.mark.parametrize("option", ["--object", "--thread", "--process"])
def test_a_choice_that_matches_nothing_is_an_error(busy, lab, option):
    assert re.search(f"{option}=nothing: no such", lab.reporter(f"{option}=nothing", status=1).stderr)


def test_a_stack_that_leaves_an_object_twice_counts_once_on_the_arc_from_outside(made, lab):
    app, lib = made.begin()
    made.sample([app["main"], lib["step"], app["parse"], lib["step"]], 1)
    made.sample([lib["work"], lib["step"]], 5)
    made.write()
    entry = lab.report("-b -q --object=libwork.so gmon.out")
    callers = re.findall(r"(?m)^ +([\d.]+) +([\d.]+) +0/0 +<outside> ", entry)
    assert callers == [("1.000", "0.000")]


@pytest.mark.parametrize("glob", ["libw*.so", "*/libw*.so"])
def test_a_symspec_names_objects_as_the_object_option_does(made, lab, glob):
    app, lib = made.begin()
    made.sample([app["main"], lib["step"]], 1)
    made.write()
    for choice in f"--object={glob}", f"-pstep@{glob}":
        assert "step@libwork.so" in lab.reporter(["-b", "-p", choice, "gmon.out"]).stdout
