"""--summary: one screen with the hot lines, the top functions, the hottest path and advice."""
import random
import re

import pytest

from support import gmon_writer as gmon
from support.lab import CXX
from support.stock import line_of, stock_in
from support.terminal import on_terminal


@pytest.fixture
def shop(lab, tmp_path_factory):
    return stock_in(lab, tmp_path_factory)


def rows(text, heading):
    """The rows of the part of TEXT whose heading has these words, with single blanks."""
    part = next(part for part in text.split("\n\n") if heading in part.split("\n")[0])
    return [" ".join(row.split()) for row in part.split("\n")[1:]]


def summary(made, options=""):
    return " ".join(made.lab.report(f"--summary {options} {made.write()}").split())


def test_the_hot_line_comes_first_and_the_path_has_the_line_of_each_call(shop):
    text = shop.fill().report("--summary")
    weighing = f"stock.cc:{line_of('weighing')}"
    assert re.match(r"./stock: 10.00 s CPU, \d+-\d+-\d+ [\d:]+\nObjects: stock 100.0%\n\nHottest lines", text)
    assert rows(text, "Hottest lines") == [f"100.0% {weighing} return shelf[item % 100] * 3; /* weighing */"]
    assert rows(text, "self  total") == [f"100.0% 100.0% 33 shop::weigh at {weighing}"]
    assert rows(text, "Hottest path") == [
        f"100.0% main stock.cc:{line_of('counting')}", f"100.0% shop::count stock.cc:{line_of('second')}",
        f"60.0% shop::price stock.cc:{line_of('pricing')}", f"60.0% shop::weigh {weighing}"]


def test_time_in_a_library_goes_to_the_line_that_leads_there(shop):
    shop.sample([shop.call("counting"), shop.find("/include/c++/", "cmp")], 2)
    text = shop.write().report("--summary")
    place = f"stock.cc:{line_of('searching')}"
    assert rows(text, "Hottest lines")[0].startswith(f"100.0% {place} return std::find")
    assert re.fullmatch(rf"100.0% 100.0% \S*(std|__ops|_Iter)\S* via {place}", rows(text, "self  total")[0])


def test_a_closing_brace_names_what_it_calls(made, lab):
    (lab / "scope.cc").write_text("struct pool { ~pool (); };\npool::~pool () {}\nint main () {\n"
                                  "  { pool local;\n  }\n}\n")
    lab.cc("-O0 scope.cc -o scope", CXX)
    code = lab.run("objdump -d --no-show-raw-insn scope").stdout
    call = int(re.search(r"(\w+):\t(?:call|bl)\s.*<_ZN4poolD", code)[1], 16)
    made.process()
    app = made.object(lab / "scope", executable=True)
    made.sample([app.at(call + 1), gmon.UNKNOWN], 1)
    assert rows(lab.report(["--summary", made.write()]), "Hottest lines") == [
        "100.0% scope.cc:5 } calls <unknown>"]


@pytest.mark.parametrize("seconds, remark", [((19, 1), " via {}"), ((7, 3), " via {} (70%)"), ((5, 5), "")])
def test_a_row_names_a_line_only_if_most_of_its_time_comes_from_there(shop, seconds, remark):
    shop.sample([shop.call("first"), gmon.UNKNOWN], seconds[0])
    shop.sample([shop.call("again"), gmon.UNKNOWN], seconds[1])
    assert rows(shop.write().report("--summary"), "self  total") == [
        "100.0% 100.0% <unknown>" + remark.format(f"stock.cc:{line_of('first')}")]


def test_recursion_is_one_step_and_start_up_is_none(made, lab):
    app, lib = made.begin()
    for depth in range(1, 40):
        made.sample([app["_start"], app["main"], *[lib["work"]] * depth, lib["step"]], 1)
    made.sample([gmon.UNSAMPLED], 0.001, end=gmon.NOT_TAKEN)
    text = lab.report(["--summary", made.write()])
    assert [row.split()[1] for row in rows(text, "Hottest path")] == [
        "main", "work@libwork.so", "step@libwork.so"]
    assert "<unsampled>" not in text


def test_the_advice_to_list_a_function_can_be_followed(made, lab):
    made.begin()
    python = made.object("[python]", named=True, build_id=b"")
    (lab / "job.py").write_text("def pack():\n    compress()\n")
    made.sample([made.name(python.at(4096), 4096, "pack", lab / "job.py", 1, by_line=True).plus(2)], 1)
    option = re.search(r"More: (--list=\S+),", lab.report(["--summary", made.write()]))[1]
    assert re.search(r"100.0% +2      compress\(\)", lab.report(option))


def test_an_empty_profile_has_a_summary(made):
    made.begin()
    assert "No time and no calls were recorded." in summary(made)


def test_a_classic_profile_has_a_summary_that_owns_up_to_its_estimates(lab):
    lab.cc("-pg known_calls.c -o classic")
    lab.run("./classic")
    text = lab.report("--summary classic gmon.out")
    assert "totals are estimates" in text and text.endswith("record with 'gprof-multi run'\n")


def test_a_narrowed_path_leads_to_the_chosen_objects_time(made, lab):
    app, lib = made.begin()
    made.sample([app["main"], lib["idle"], app["parse"]], 95)
    made.sample([app["main"], lib["work"], lib["step"]], 5)
    text = lab.report(["--summary", "--object=libwork.so", made.write()])
    assert [row.split()[:2] for row in rows(text, "Hottest path")] == [
        ["5.0%", "work@libwork.so"], ["5.0%", "step@libwork.so"]]


@pytest.mark.parametrize("seed", range(12))
def test_any_summary_fits_one_screen_and_no_two_rows_look_alike(made, lab, seed):
    chance = random.Random(seed)
    app, lib = made.begin(command=["./app"] + ["\x1b[1mword"] * chance.choice([0, 90]),
                          state=chance.choice([gmon.OPEN, gmon.EXITED]), lost_calls=seed % 2,
                          clock=chance.choice([gmon.CPU, gmon.WALL]))
    jit = made.object("[jit]", named=True, build_id=b"")
    places = [made.name(jit.at(4096 * index), 16, f"{'scope::' * chance.randrange(20)}{'n' * 90}{index}",
                        f"/src/{'file' * chance.randrange(1, 20)}.js", index) for index in range(1, 30)]
    for _ in range(chance.randrange(1, 12)):
        stack = [app["main"], *places[:chance.randrange(29)], chance.choice(places + [gmon.UNKNOWN] * 9)]
        made.sample(stack, chance.random(), activity=chance.randrange(4))
    for index in range(chance.choice([0, 1, 9])):
        made.note(f"note {index} " * 30)
    made.calls(app["main"], lib["work"], 2**63 * (seed % 3 == 0))
    columns = chance.choice([50, 80, 80, 130])
    text = on_terminal(lab, ["--summary", made.write()], columns)
    lines = [line for line in text.splitlines() if not line.startswith("gprof-multi: warning")]
    assert len(lines) <= 23 and max(map(len, lines)) <= columns and "\x1b" not in text
    labels = [re.sub(r"^([\d.]+%? )+| (at|via) .*", "", row) for row in rows(text, "self  total")]
    assert len(set(labels)) == len(labels) > 0 and rows(text, "Hottest path")


def test_the_kernels_part_is_divided_by_cause(made):
    app, lib = made.begin()
    made.sample([app["main"]], 5)
    made.sample([lib["work"]], 3, activity=gmon.KERNEL, cause=gmon.SYSTEM_CALL)
    made.sample([app["main"]], 2, activity=gmon.KERNEL, cause=gmon.PAGE_FAULT)
    text = summary(made)
    assert "Kernel: 30.0% in system calls, 20.0% in page faults" in text
    assert "70.0% 70.0% 20.0% main" in text and "record with --kernel" in text


def test_waiting_is_told_from_working(made):
    app, _ = made.begin(clock=gmon.WALL)
    for activity, seconds in (gmon.RUNNING, 1), (gmon.RUNNABLE, 2), (gmon.BLOCKED, 7):
        made.sample([app["main"]], seconds, activity=activity)
    assert "Waiting: 20.0% waiting for a core, 70.0% blocked" in summary(made)
