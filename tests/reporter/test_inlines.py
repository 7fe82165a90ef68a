"""Inlined functions as frames and rows, and the packs that keep them."""
import random
import re

from support import gmon_writer as gmon
from support.lab import programs_beside

SOURCE = (programs_beside(__file__) / "inlined_calls.c").read_text().splitlines()


def line_of(text):
    return next(number for number, line in enumerate(SOURCE, 1) if text in line)


def record(lab, name="gmon.out", flags="", seconds=2):
    lab.cc(f"{flags} inlined_calls.c -o app")
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    nop = app["before_both"].address - app["late_in_convert"].address
    out.calls(app["main"], app["convert"], 1)
    out.calls(app["in_emit"], app["flush"], 5)
    out.sample([app["main"], app["in_encode"]], 1)
    out.sample([app["main"], app["in_emit"], app["in_flush"]], seconds)
    out.sample([app["main"], app["in_convert"]], 4)
    out.sample([app["main"], app["before_both"].plus(nop)], 8)
    out.sample([app["main"], app["both"]], 16)
    out.sample([app["main"], app["late_in_convert"], app["both"]], 32)
    out.save(lab / name)


def test_inlined_functions_are_frames_only_when_shown(lab):
    record(lab)
    assert [stack for stack, _ in lab.stacks("--show-inlines gmon.out")][:2] == [
        ["main", "convert"], ["main", "convert", "emit", "encode"]]
    assert "emit" not in lab.profile() and "emit" not in lab.report("-b gmon.out")
    assert "emit" not in lab.profile("--show-inlines --hide-inlines gmon.out")


def test_inlined_functions_have_totals_and_arcs_but_no_counts(lab):
    record(lab)
    profile = lab.profile("--show-inlines gmon.out")
    assert [(profile[name]["self_seconds"], profile[name]["total_seconds"], profile[name]["inlined"])
            for name in ("convert", "emit", "encode")] == [(4, 47, False), (0, 3, True), (1, 1, True)]
    assert (profile["emit"]["address"], profile["emit"]["line"]) == (None, line_of("emit (void)"))
    assert profile.arc("emit", "flush")["seconds"] == 2
    profile.assert_calls({"convert": 1, "emit": None, "flush": 5, ("emit", "flush"): 5,
                          ("convert", "emit"): None})
    lab.profile().assert_calls({("convert", "flush"): 5})


def test_a_function_and_its_inlined_copies_are_one_row(lab):
    record(lab)
    both = lab.profile("--show-inlines gmon.out")["both"]
    assert (both["self_seconds"], both["inlined"], both["address"]) == (
        56, True, lab.profile()["both"]["address"])


def test_a_sampled_arc_is_named_by_its_calling_line(lab):
    record(lab)
    assert re.search(rf"32\.000 .* convert \(inlined_calls.c:{line_of('The last line')} ",
                     lab.report("-b -l -qboth"))


def test_a_diff_matches_inlined_functions_across_builds(lab):
    record(lab, "old.out")
    lab.report("--format=pack -o old.gmon old.out")
    record(lab, "new.out", "-falign-functions=256", seconds=5)
    rows = lab.profile("--show-inlines --diff=old.gmon new.out").data["diff"]["functions"]
    assert {row["in"] for row in rows} == {"both"}
    assert [row["change"]["total_seconds"] for row in rows if row["name"] == "emit"] == [3]


def test_an_inlined_function_with_hooks_has_counts_and_time(lab):
    lab.cc("-finstrument-functions inlined_hooks.c -o app")
    lab.record("./app")
    profile = lab.profile("--show-inlines gmon.out")
    profile.assert_calls({"inner": 6, "outer": 3, ("outer", "inner"): 6, ("main", "outer"): 3})
    assert profile["inner"]["inlined"] and profile["inner"]["total_seconds"] > profile.data["seconds"] / 2


VIEWS = ["--format=folded", "--format=folded --show-inlines", "-b -p -q", "-b -p -q -l",
         "-b -q --show-inlines", "-C",
         "--format=callgrind", "--format=dot", "--object-graph", "-b --object=app", "--threads"]


def test_a_pack_gives_every_view_without_any_other_file(lab):
    record(lab)
    before = [lab.report(f"{view} gmon.out") for view in VIEWS]
    functions = lab.profile("--show-inlines gmon.out").data["functions"]
    lab.report("--format=pack -o run.gmon gmon.out")
    for name in "app", "gmon.out":
        (lab / name).unlink()
    after = [lab.reporter(f"{view} run.gmon") for view in VIEWS]
    assert [(said.stdout, said.stderr) for said in after] == [(text, "") for text in before]
    lab.report("--format=pack -o again.gmon run.gmon")
    lab.report("-s run.gmon")
    for name in "run.gmon", "again.gmon", "gmon.sum":
        assert lab.profile(f"--show-inlines {name}").data["functions"] == functions


def test_what_needs_the_code_says_so_when_a_pack_is_alone(lab):
    record(lab)
    lab.report("--format=pack -o run.gmon gmon.out")
    assert lab.report("-b -z -c run.gmon") == lab.report("-b -z -c gmon.out")
    (lab / "app").unlink()
    for options, status in ("-z", 0), ("-c", 0), ("--format=gmon -o classic", 1):
        said = lab.reporter(f"{options} run.gmon", status=status).stderr
        assert said.count("\n") == 1 and "--object-path" in said


def test_a_spec_for_a_hidden_inlined_function_says_how_to_show_it(lab):
    record(lab)
    assert "add --show-inlines" in lab.reporter("-pencode").stderr
    assert lab.reporter("--show-inlines -pencode").stderr == ""


def test_packs_merge_and_pass_through_pipes(lab):
    record(lab)
    lab.report("--format=pack -o run.gmon gmon.out")
    (lab / "app").unlink()
    with open(lab / "run.gmon", "rb") as pack:
        assert "flush 4000000" in lab.reporter("--format=folded - run.gmon", stdin=pack).stdout


def test_a_pack_of_random_stacks_is_small_and_exact(made, lab):
    dice = random.Random(1)
    for pid in range(1, 20):
        app, lib = made.begin(pid=pid)
        places = [app["main"], app["parse"], lib["work"], lib["step"], gmon.UNKNOWN]
        for _ in range(50):
            made.sample(dice.choices(places, k=dice.randint(1, 6)), dice.random(),
                        dice.getrandbits(dice.randint(1, 40)))
        made.calls(app["main"], lib["work"], dice.getrandbits(56))
    lab.report(f"--format=pack -o run.gmon {made.write()}")
    assert (lab / "run.gmon").stat().st_size < (lab / "gmon.out").stat().st_size / 5
    packed, plain = (lab.profile(name).data for name in ("run.gmon", "gmon.out"))
    assert all(packed[key] == plain[key] for key in ("functions", "arcs", "threads", "samples"))


def test_a_pack_that_is_cut_changed_or_newer_is_refused(lab):
    record(lab)
    lab.report("--format=pack -o run.gmon gmon.out")
    whole = (lab / "run.gmon").read_bytes()
    # A pack keeps aligned words of four bytes whole.  Which of these is one depends on the source's path.
    middle = re.search(b"conv|onve|nver|vert", whole).start()
    for data, words in [(whole[:10], "cut off"), (whole[:-3], "cut off"), (whole + b"\0", "damaged"),
                        (whole[:middle] + b"x" + whole[middle + 1:], "damaged"),
                        (whole[:12] + bytes([255] * 8) + whole[20:], "damaged"),
                        (whole[:8] + b"\2" + whole[9:], "newer gprof-multi")]:
        (lab / "bad").write_bytes(data)
        assert words in lab.reporter("bad", status=1).stderr
