"""A run is read as one thing: folders, warnings on parts and mixtures, and time by process."""
import re
import shutil

import pytest

from support import gmon_writer as gmon
from support.terminal import on_terminal

SECOND = 10**9


def save(made, name, calls=1, seconds=0.5, at=0, title=None, **process):
    """A process that starts AT seconds and calls step."""
    app, lib = made.begin(start_ns=round(at * SECOND), **process)
    made.calls(app["main"], lib["step"], calls)
    if seconds:
        made.sample([app["main"], lib["step"]], seconds)
    if title:
        made.label(gmon.TITLE, "starting")
        made.label(gmon.TITLE, title)
    (made.lab / name).parent.mkdir(exist_ok=True)
    return made.write(name)


def calls(lab, arguments):
    return lab.profile(arguments)["step@libwork.so"]["calls"]


@pytest.fixture
def two_runs(made):
    """The older run goes on after the newer has begun."""
    save(made, "prof/gmon.out.10", 1, at=100, pid=10, run=1)
    save(made, "prof/gmon.out.11", 2, at=900, pid=11, parent=10, run=1)
    save(made, "prof/gmon.out", 40, at=200, pid=20, run=2)
    save(made, "prof/another name", 80, at=201, pid=21, parent=20, run=2)
    return made.lab


@pytest.mark.parametrize("operands", ["prof", "prof/", "./app prof"])
def test_a_folder_is_the_whole_of_the_run_that_began_last(two_runs, operands):
    assert calls(two_runs, operands) == 120
    assert two_runs.reporter(operands).stderr == ""


def test_copies_sums_packs_and_other_files_in_a_folder_add_nothing(two_runs):
    lab = two_runs
    lab.report("-s prof/gmon.out prof/gmon.out.10")
    shutil.move(lab / "gmon.sum", lab / "prof/a.sum")
    lab.report("--format=pack -o prof/run.gmon prof")
    shutil.copy(lab / "prof/gmon.out", lab / "prof/copy")
    shutil.copy(lab / "app", lab / "prof")
    (lab / "prof/list").write_text("gmon.out\n" * 20)
    lab.run("mkfifo prof/pipe")
    assert calls(lab, "prof") == 120
    assert lab.reporter("prof").stderr == ""


def test_a_snapshot_in_a_folder_yields_to_the_finished_profile(made, lab):
    save(made, "a.snapshot", 3, state=gmon.SNAPSHOT)
    save(made, "gmon.out", 5)
    assert calls(lab, ".") == 5


def test_a_folder_with_only_a_pack_stands_for_it(two_runs):
    (two_runs / "kept").mkdir()
    two_runs.report("--format=pack -o kept/run.gmon prof")
    assert calls(two_runs, "kept") == 120


def test_a_folder_without_profiles_says_how_to_record_one(lab):
    (lab / "prof").mkdir()
    assert "gprof-multi run -o prof/" in lab.reporter("prof", status=1).stderr


def test_a_damaged_profile_in_a_folder_is_named(two_runs):
    (two_runs / "prof/cut").write_bytes((two_runs / "prof/gmon.out").read_bytes()[:100])
    assert "prof/cut: is left out" in two_runs.reporter("prof").stderr


@pytest.mark.parametrize("starts, expected", [
    ([(0, 10), (1, 10.1), (0, 12), (1, 12.1)], 0b1100),
    ([(1, 10), (2, 10.1), (3, 10.2), (1, 12), (0, 12.1)], 0b11000),  # The job before had more ranks.
    ([(1, 10), (0, 5000)], 0b10),
    ([(0, 10), (1, 11), (-1, 12)], 0b100)])
def test_ranks_that_were_started_apart_are_grouped_into_jobs(made, lab, starts, expected):
    for index, (rank, at) in enumerate(starts):
        save(made, f"gmon.out.{index}", 1 << index, at=at, pid=50 + index, run=50 + index, rank=rank)
    assert calls(lab, ".") == expected


@pytest.mark.parametrize("part, command, whole", [("prof/gmon.out", "prof", 120),
                                                  ("prof/gmon.out.10", "--whole-run prof/gmon.out.10", 3)])
def test_part_of_a_run_draws_the_command_for_all_of_it(two_runs, part, command, whole):
    said = two_runs.reporter(part).stderr
    assert "0.50 of its 1.00 seconds" in said and said.endswith(f": gprof-multi {command}\n")
    assert calls(two_runs, command) == whole
    assert two_runs.reporter(command).stderr == ""


def test_the_suggested_command_quotes_its_folder(made, lab):
    save(made, "my runs/gmon.out", pid=1)
    save(made, "my runs/gmon.out.2", pid=2)
    assert lab.reporter(["my runs/gmon.out"]).stderr.endswith("gprof-multi 'my runs'\n")


def test_mixed_runs_are_added_up_with_a_warning(two_runs):
    files = [f"prof/{path.name}" for path in (two_runs / "prof").iterdir()]
    said = two_runs.reporter(files).stderr
    assert "2 runs" in said and said.endswith("gprof-multi prof\n")
    assert calls(two_runs, files) == 123


def test_the_command_for_the_latest_of_mixed_runs_gives_that_run(made, two_runs):
    save(made, "later/gmon.out", 500, at=300, pid=30, run=3)
    save(made, "first.out", 7, at=1, pid=5, run=4)
    for operands, command in [("prof later", "later/gmon.out"),
                              ("first.out prof/gmon.out.10 prof/gmon.out.11",
                               "--whole-run prof/gmon.out.10")]:
        assert two_runs.reporter(operands).stderr.endswith(f"for the latest alone: gprof-multi {command}\n")


def test_the_empty_report_of_a_daemons_parent_points_to_its_child(made, lab):
    save(made, "gmon.out", seconds=0, pid=30)
    save(made, "gmon.out.31", seconds=4, at=0.01, pid=31, parent=30)
    assert "its child, process 31 (gmon.out.31)" in lab.reporter("gmon.out").stderr


@pytest.mark.parametrize("inputs", ["old", "--diff=old new", "--base=old new"])
def test_a_report_replaces_no_profile_of_a_folder_that_it_reads(made, lab, inputs):
    save(made, "old/gmon.out")
    save(made, "new/gmon.out", seconds=1)
    before = (lab / "old/gmon.out").read_bytes()
    assert "is an input" in lab.reporter(f"-o old/gmon.out {inputs}", status=1).stderr
    assert (lab / "old/gmon.out").read_bytes() == before


def test_processes_are_summed_by_command_or_title_largest_first(made, lab):
    save(made, "a", seconds=1, pid=1, command=["server", "-c", "conf"])
    save(made, "b", seconds=2, pid=2, command=["server", "-c", "conf"], title="server: worker\033[2J")
    save(made, "c", seconds=3, pid=3, command=["server", "-c", "conf"], title="server: worker\033[2J")
    save(made, "d", seconds=4, pid=4, command=["cc", "x.c"])
    table = lab.report("--processes .").split("Time by process:")[1]
    rows = re.findall(r"(?m)^ *([\d.]+) +([\d.]+) +[\d.]+ +\d+ +(\d+) +(\w+)  (.*)$", table)
    assert rows == [("50.00", "5.00", "2", "all", "server: worker\\x1b[2J"),
                    ("40.00", "4.00", "1", "4", "cc x.c"),
                    ("10.00", "1.00", "1", "1", "server -c conf")]
    assert lab.profile(["--process=*worker*", "."]).data["seconds"] == 5


@pytest.mark.parametrize("units", [["lexer.cc"], ["lexer.cc", "parser.cc"]])
def test_a_long_command_keeps_what_tells_it_apart(made, lab, units):
    options = ["-imultiarch", "x86_64-linux-gnu", *(f"-I/a/long/way/to/the/headers/{i}" for i in range(20))]
    for pid, unit in enumerate(units, 1):
        save(made, f"{pid}.out", pid=pid, command=["/usr/lib/cc1plus", *options, f"/src/{unit}", "-quiet"])
    shown = on_terminal(lab, "--processes .")
    assert shown.startswith("Time by process:") and max(map(len, shown.splitlines())) <= 80
    for text in shown, lab.report("--processes ."):
        assert re.findall(r"\d  cc1plus .*\.\.\. (\w+\.cc)", text) == units


def test_a_program_whose_name_alone_is_too_long_is_cut(made, lab):
    save(made, "gmon.out", command=["/bin/" + "long" * 30, "now"])
    row = on_terminal(lab, "--processes .").splitlines()[3]
    assert len(row) == 80 and re.search(r"  (long)+l\.\.\.$", row)


def test_many_commands_are_also_summed_by_program(made, lab):
    for pid in range(1, 13):
        save(made, f"gmon.out.{pid}", pid=pid, command=["./app", str(pid)])
    assert re.search(r"Time by program:\n\n.*\n100.00 +6.00 .* 12 +all  app\n", lab.report("--processes ."))


def test_a_library_is_found_where_its_link_led_during_the_run(made, lab):
    made.process()
    lib = made.object(lab / "libwork.so")
    made.label(gmon.REAL_PATH, lab / "libwork.so.3.11", lib)
    made.sample([lib["step"]], 1)
    (lab / "libwork.so").rename(lab / "libwork.so.3.11")
    (lab / "libwork.so").symlink_to("app")
    profile = made.profile()
    assert profile["step@libwork.so"]["self_seconds"] == 1
    assert profile.data["objects"][0]["real_path"] == str(lab / "libwork.so.3.11")
