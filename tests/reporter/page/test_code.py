"""Inlined frames, source lines and instructions in the HTML report."""
import shutil

import pytest

from support import gmon_writer as gmon
from support.browser import ROW_HEIGHT
from support.job import CALLERS, FUNCTIONS
from support.lab import programs_beside


@pytest.fixture
def recorded(lab):
    """In `main`: 5 s inlined, 2 s of its own, and 3 s under a call that only thread `other` makes."""
    shutil.copy(programs_beside(__file__) / "inlined_loop.c", lab / "loop.c")
    lab.cc("loop.c -o app")
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    marks = {name: app[name] for name in ["in_square", "in_leaf", "in_main", "calls_leaf"]}
    lab.run(["objcopy", *[f"--strip-symbol={name}" for name in marks], "app"])
    out.calls(marks["in_square"], app["leaf"], 7)
    out.sample([marks["in_square"]], 5)
    out.sample([marks["in_main"]], 2)
    out.thread("other", tid=101)
    out.sample([marks["calls_leaf"], marks["in_leaf"]], 3)
    out.save(lab / "gmon.out")


def timed(page, table, *titles):
    return [tuple(row[title].strip() for title in titles) for row in page.rows(table) if row["Total"]]


@pytest.mark.slow
def test_inlined_frames_are_marked_and_the_switch_gives_their_time_to_the_caller(recorded, show):
    page = show()
    assert page.frame_at(0.2, 2) == ["square", "app, inlined", "5.000 s, 50.0%"]
    page.click(f"{FUNCTIONS} tbody tr", "leaf")
    assert page.pixel("#flame-canvas", 0, 2 * ROW_HEIGHT + 1) == page.colour("card")
    assert page.pixel("#flame-canvas", 0, ROW_HEIGHT + 1) == page.colour("object-0")
    assert page.rows(CALLERS)[1] == {"Callers": "square", "Time": "0.000 0.0%", "Calls": "7"}
    page.click("#flame-inlined")
    assert page.frame_at(0.2, 2)[0] == "leaf"
    assert [(row["Function"], row["Self"]) for row in page.rows(FUNCTIONS)] == [
        ("main", "7.000 70.0%"), ("leaf", "3.000 30.0%")]
    assert page.rows(CALLERS) == [{"Callers": "main", "Time": "3.000 30.0%", "Calls": "7"}]


def test_the_source_has_the_selections_total_and_self_time_by_line(recorded, show):
    page = show()
    page.click("#source-tab")
    assert timed(page, "#source-table", "Line", "Source") == [("9", "MARK (in_square); /* </script><b> */")]
    page.click(f"{FUNCTIONS} tbody tr", "main")
    assert page.column("#source-table", "Line") == [str(line) for line in range(25, 32)]
    assert timed(page, "#source-table", "Line", "Total", "Self") == [
        ("27", "5.000 50.0%", ""), ("28", "2.000 20.0%", "2.000 20.0%"), ("29", "3.000 30.0%", "")]
    page.choose("#scope", "other")
    assert timed(page, "#source-table", "Line", "Total") == [("29", "3.000 100.0%")]


def test_instructions_have_the_time_of_what_was_inlined_into_them(recorded, show):
    page = show()
    page.click("#code-tab")
    assert timed(page, "#code-table", "Self", "Instructions") == [("5.000 50.0%", "nop")]
    page.click(f"{FUNCTIONS} tbody tr", "main")
    assert timed(page, "#code-table", "Total", "Self") == [
        ("5.000 50.0%", "5.000 50.0%"), ("2.000 20.0%", "2.000 20.0%"), ("3.000 30.0%", "")]
    listing = page.column("#code-table", "Instructions")
    assert "loop.c:28  MARK (in_main);" in listing and listing[-1].startswith("ret")


@pytest.mark.slow
def test_a_long_function_opens_at_its_hottest_instruction_and_scrolls_both_ways(lab, show):
    (lab / "long.s").write_text(".globl long; .type long, %function; long: .rept 5000; nop; .endr\n"
                                "hot: .rept 5000; nop; .endr; .size long, . - long\n")
    lab.library("liblong.so", "-g0 -nostdlib -Wl,-z,noexecstack long.s")
    out = gmon.Writer()
    out.process()
    hot = out.object(lab / "liblong.so")["hot"]
    lab.run("objcopy --strip-symbol=hot liblong.so")
    out.sample([hot], 1)
    out.save(lab / "gmon.out")
    page = show()
    page.click("#code-tab")
    assert page.is_in_sight("#code-table .share")
    spans = []
    for top in 0, 10**6:
        addresses = [int(text, 16) for text in page.column("#code-table", "Address")]
        assert len(addresses) < 500 and len({b - a for a, b in zip(addresses, addresses[1:])}) == 1
        page.ask("#code-table", f"e.scrollTo(0, {top})")
        page.settle()
        spans.append({int(text, 16) for text in page.column("#code-table", "Address")} - set(addresses))
    assert max(spans[0]) < hot.address % 2**32 < min(spans[1])


def test_the_page_holds_only_the_code_of_functions_with_time(recorded, lab):
    text = lab.report("--format=html gmon.out")
    assert "MARK (in_leaf)" in text and "a_secret" not in text


def test_an_option_leaves_all_code_out_and_keeps_the_times(recorded, lab, show):
    page = show("--no-source gmon.out")
    assert "MARK (" not in (lab / "out.html").read_text() and '"nop' not in (lab / "out.html").read_text()
    page.click("#source-tab")
    assert timed(page, "#source-table", "Line", "Total") == [("9", "5.000 50.0%")]
    assert "--no-source" in page.text("#detail-note")


@pytest.mark.slow
def test_a_missing_source_is_named(recorded, lab, show):
    (lab / "loop.c").unlink()
    page = show()
    page.click("#source-tab")
    assert page.text("#detail-note").startswith("loop.c: cannot find")
    assert timed(page, "#source-table", "Line", "Total") == [("9", "5.000 50.0%")]


def test_a_python_function_has_its_lines(lab, show):
    (lab / "job.py").write_text("import math\n\ndef pack():\n    a = 1\n    return math.sqrt(a)\n\npack()\n")
    out = gmon.Writer()
    out.process()
    python = out.object("[python]", named=True)
    start = out.name(python.at(0x1000), 100, "pack", lab / "job.py", 3, by_line=True)
    out.sample([start.plus(5)], 2)
    out.save(lab / "gmon.out")
    page = show()
    page.click("#source-tab")
    assert page.column("#source-table", "Line") == ["3", "4", "5"]
    assert timed(page, "#source-table", "Self", "Source") == [("2.000 100.0%", "return math.sqrt(a)")]
    page.click("#code-tab")
    assert "[python] has no instructions" in page.text("#code-table")
