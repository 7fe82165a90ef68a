"""What a terminal gets, and that a pipe gets none of it."""
import re

import pytest

from support import toy
from support.gmon_writer import Writer
from support.lab import CXX, Lab
from support.terminal import on_terminal

SCOPE = "a_long_name_for_a_namespace::and_another_that_is_as_long::and_a_third"
SOURCE = f"""#include <map>
#include <string>
namespace {SCOPE} {{
std::map<int, std::string> *lookup (std::map<int, std::string> *all) {{ return all; }}
}}
extern "C" void outer () {{}}
extern "C" void rare () {{}}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("long-names"))
    (lab / "long.cc").write_text(SOURCE)
    lab.library("app", "long.cc", CXX)
    return lab / "app", re.search(r"_ZN\w*lookup\w*", lab.run("nm app").stdout)[0]


def record(lab, library, name="gmon.out", seconds=2, ranks=(-1,), rare=0.001):
    out = Writer()
    for rank in ranks:
        app, = toy.program(out, library[0], rank=rank, pid=200 + rank, command=["./app", "argument" * 30])
        out.sample([app["outer"], app[library[1]]], seconds + max(rank, 0))
        out.sample([app["outer"], app["rare"]], rare)
        out.calls(app["outer"], app[library[1]], 5)
    out.save(lab / name)


@pytest.fixture(autouse=True)
def recorded(lab, library):
    record(lab, library)


@pytest.mark.parametrize("columns", [60, 80, 200])
@pytest.mark.parametrize("ranks", [[-1], [0, 1]])
def test_the_default_report_opens_with_the_summary_and_fits(lab, library, columns, ranks):
    record(lab, library, ranks=ranks)
    text = on_terminal(lab, "", columns)
    assert text.startswith(on_terminal(lab, "--summary", columns))
    assert max(map(len, text.splitlines())) <= columns
    assert "lookup(" not in text and (f"{SCOPE}::lookup" in text) == (columns == 200)
    for part in ["Flat profile:", "Call graph:"] + ["over ranks:"] * (len(ranks) > 1):
        assert "lookup\n" in text.split(part)[1].split("\n\n")[1] + "\n"


def test_a_pipe_and_gprofs_options_keep_gprofs_layout(lab):
    piped = lab.report("")
    assert "Hottest" not in piped and "Each sample counts" in piped and "lookup(std::map<int" in piped
    for options in "-p", "-q", "-b -p":
        assert on_terminal(lab, options, PAGER="false") == lab.report(options)


def test_a_file_gets_what_a_pipe_gets(lab):
    assert on_terminal(lab, "-o report") == "" and (lab / "report").read_text() == lab.report("")


def test_full_names_can_be_asked_for(lab):
    assert "lookup(std::map<int" in on_terminal(lab, "--summary --full-names", 900)


@pytest.mark.parametrize("env, has_colour", [(dict(NO_COLOR=""), True), (dict(NO_COLOR="1"), False),
                                             (dict(NO_COLOR="", TERM="dumb"), False)])
def test_colour_adds_nothing_else_and_can_be_refused(lab, env, has_colour):
    text = on_terminal(lab, "", **env)
    assert ("\x1b" in text) == has_colour and re.sub("\x1b\\[\\d*m", "", text) == on_terminal(lab, "")


def test_only_what_passes_the_screen_goes_to_the_pager(lab):
    assert on_terminal(lab, "", PAGER="cat > paged") == ""
    assert (lab / "paged").read_text() == on_terminal(lab, "")
    assert "Hottest path" in on_terminal(lab, "--summary", PAGER="false")


def test_less_keeps_the_users_options_and_is_told_of_colour(lab):
    assert on_terminal(lab, "", PAGER='echo "$LESS"', LESS="-i") == "-R -i\n"


def test_a_pager_that_is_missing_loses_nothing(lab):
    assert on_terminal(lab, "", PAGER="no-such-pager").endswith(on_terminal(lab, ""))


def test_a_pager_may_quit_early(lab):
    assert on_terminal(lab, "", PAGER="true") == ""


@pytest.mark.parametrize("name", ["pprof", "gmon", "pack"])
@pytest.mark.parametrize("output", ["", "-o -", "-o /dev/stderr"])
def test_a_binary_format_never_reaches_a_terminal(lab, name, output):
    assert on_terminal(lab, f"--format={name} {output}", status=1) == (
        f"gprof-multi: --format={name} is binary; name a file for it with -o\n")


def test_a_diff_fits_and_leaves_small_changes_to_the_pipe(lab, library):
    record(lab, library, "old.out", seconds=1, rare=0.004)
    text = on_terminal(lab, "--diff=old.out gmon.out")
    assert re.search(r"\+1.000 +1.000 +2.000 +\+1.000  \S*lookup\n", text) and "1 more changed" in text
    assert max(map(len, text.splitlines())) <= 80
    assert "rare" not in text and "rare" in lab.report("--diff=old.out gmon.out")


def test_commands_are_cut_to_the_width(lab):
    assert max(map(len, on_terminal(lab, "--processes").splitlines())) == 80
