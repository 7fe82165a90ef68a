"""Time by line and by instruction: --list, --disassemble, -A -l, pprof and Callgrind's format."""
import os
import re

import pytest

from support.lab import need
from support.stock import TEXT, line_of, stock_in


@pytest.fixture
def filled(lab, tmp_path_factory):
    return stock_in(lab, tmp_path_factory).fill()


def figures(listing):
    """What stands before the number of each line that has time, by the line's comment."""
    rows = re.findall(r"(?m)^ *([\d.]+%[\d.% ]*) (\d+)  .*/\* (\w+) \*/$", listing)
    assert all(int(number) == line_of(comment) for _, number, comment in rows)
    return {comment: " ".join(before.split()) for before, _, comment in rows}


def edit(lab, text):
    (lab / "stock.cc").write_bytes(text.encode())
    later = (lab / "stock").stat().st_mtime + 60
    os.utime(lab / "stock.cc", (later, later))


def test_a_line_carries_what_it_calls_and_recursion_counts_once(filled):
    listing = filled.report("--list=count")
    assert listing.startswith("shop::count  100.0% total, 0.0% self\n")
    assert figures(listing) == {"first": "40.0% 0.0% 11", "again": "30.0% 0.0%", "second": "60.0% 0.0%"}
    assert re.search(r"(?m)^ +\d+  count \(int items\)$", listing) and listing.rstrip().endswith("}")


def test_an_inlined_function_has_its_own_listing_unless_hidden(filled):
    assert figures(filled.report("--list=price")) == {"pricing": "60.0% 0.0% 22"}
    assert figures(filled.report("--list=count --hide-inlines"))["second"] == "60.0% 0.0% 22"


@pytest.mark.parametrize("spec", ["weigh", "shop::weigh", "shop::weigh(int)", "we*", "weigh@stock"])
def test_a_function_is_found_by_any_form_of_its_name(filled, spec):
    assert figures(filled.report([f"--list={spec}"])) == {"weighing": "100.0% 100.0%"}


def test_a_name_that_matches_nothing_draws_a_near_one(filled):
    done = filled.reporter("--list=wiegh", status=1)
    assert "shop::weigh" in done.stderr and not done.stdout


def test_instructions_have_their_time_among_their_source_lines(filled):
    listing = filled.report("--disassemble=count")
    calls = re.findall(r"(?m)^ *([\d.]+)% +0.0% +(\d+ +)?\w+  (?:call|bl) +\w+ <(.*)>$", listing)
    assert sorted((share, count.strip(), callee) for share, count, callee in calls) == [
        ("30.0", "", "shop::count"), ("40.0", "11", "shop::weigh"), ("60.0", "22", "shop::weigh")]
    assert re.search(rf"stock.cc:{line_of('pricing')}  return weigh .*\n(.*\n){{0,3}} 60.0%", listing)


def test_instructions_need_objdump(filled):
    said = filled.reporter("--disassemble=count", status=1, env={"PATH": "/nowhere"}).stderr
    assert "need objdump; install binutils" in said


def test_a_missing_source_leaves_the_figures_and_is_found_in_a_given_folder(filled):
    (filled / "moved").mkdir()
    (filled / "stock.cc").rename(filled / "moved/stock.cc")
    done = filled.reporter("--list=price")
    assert "--directory-path" in done.stderr and re.search(rf"60.0% .* {line_of('pricing')}\n", done.stdout)
    assert "pricing" in figures(filled.report("--list=price --directory-path=moved"))


@pytest.mark.parametrize("options", ["--list=count", "--disassemble=count", "--summary", "-l -A"])
def test_no_time_is_put_on_the_text_of_an_edited_source(filled, options):
    edit(filled, "// new\n" * 3 + TEXT)
    done = filled.reporter(options)
    assert not re.search(r"(?m)(%|s ->).*(sum|return|\{|\}|// new)", done.stdout)
    assert options in ("--summary", "--disassemble=count") or "stock.cc" in done.stderr


def test_a_source_that_was_only_touched_is_shown_with_a_warning(filled):
    edit(filled, TEXT)
    done = filled.reporter("--list=price")
    assert "newer than its build" in done.stderr and "pricing" in figures(done.stdout)


def test_a_source_saved_on_windows_reads_like_a_clean_one(filled):
    clean = filled.report("--list=count")
    edit(filled, "\ufeff" + TEXT.replace("\n", "\r\n"))
    assert filled.reporter("--list=count").stdout == clean


def test_control_characters_in_a_source_stay_text(filled):
    edit(filled, TEXT.replace("pricing", "\x1b[2J"))
    assert "/* \\x1b[2J */" in filled.report("--list=price")


def test_code_without_lines_points_to_its_instructions(filled):
    filled.run("objcopy --strip-debug stock")
    assert "--disassemble" in filled.reporter("--list=count", status=1).stderr
    assert " 60.0%" in filled.report("--disassemble=count")


def test_samples_do_not_say_how_much_of_a_file_ran(filled):
    text = filled.report("-b -l -Astock.cc")
    assert re.search(r"10.0+ ?s -> .*weighing", text) and "Percent of the file executed" not in text


def test_a_sampled_arc_has_its_calling_line(filled):
    assert f"main (stock.cc:{line_of('counting')} " in filled.report("-b -l -q")


def test_pprof_has_the_same_lines(filled):
    need("go")
    filled.report("--format=pprof -o out.pb.gz")
    listing = filled.run("go tool pprof -symbolize=none -list=count out.pb.gz").stdout
    assert dict(re.findall(r"(?m)^ +\S+ +(\d+)s +\d+:.*/\* (\w+) \*/$", listing)) == {
        "4": "first", "3": "again", "6": "second"}


def test_callgrind_has_each_call_on_its_line(filled):
    need("callgrind_annotate")
    filled.report("--format=callgrind -o out.callgrind")
    text = filled.run("callgrind_annotate --auto=yes --show-percs=no out.callgrind").stdout
    assert re.search(r"first \*/\n *4,000,000,000 +=> .*weigh.*\(11x\)", text)
    assert re.search(r"second \*/\n *6,000,000,000 +=> .*weigh.*\(22x\)", text)
    assert re.search(r"10,000,000,000 .*weighing", text)
