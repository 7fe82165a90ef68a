"""The HTML report, as Chromium shows it."""
import random
import re

import pytest

from support import gmon_writer as gmon
from support.browser import ROW_HEIGHT, Browser

FUNCTIONS, OBJECTS, CALLERS, CALLEES = "#function-table", "#object-table", "#caller-table", "#callee-table"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.close()


@pytest.fixture
def show(lab, browser):
    """Make a report and open it.  The test fails if the page throws, or asks for anything outside itself."""
    def open_report(arguments="gmon.out", **window):
        lab.report("--format=html -o out.html " + arguments)
        browser.open(lab / "out.html", **window)
        return browser
    yield open_report
    assert browser.complaints() == []


def build(lab, file, names):
    """Make an object with a function of each name."""
    (lab / "names.c").write_text("".join(f"int f{i} (void) {{ return {i}; }}\n" for i in range(len(names))))
    lab.cc("-O0 -g0 -fPIC -c names.c")
    lab.run(["objcopy", "names.o"] + [f"--redefine-sym=f{i}={name}" for i, name in enumerate(names)])
    lab.library(file, ["names.o"])


def record_job(lab, name="gmon.out", solve_seconds=4, kernel_calls=12_345_678, **process):
    """Ten seconds by default: thread `io` parses for two, and the main thread does the rest."""
    if not (lab / "app").exists():
        build(lab, "app", ["main", "parse", "solve"])
        build(lab, "libmath.so", ["kernel"])
        build(lab, "libplain.so", ["copy"])
    out = gmon.Writer()
    out.process(**dict(command=["./app", "--fast"]) | process)
    app = out.object(lab / "app", executable=True)
    main, parse, solve = app["main"], app["parse"], app["solve"]
    kernel, copy = out.object(lab / "libmath.so")["kernel"], out.object(lab / "libplain.so")["copy"]
    out.calls(main, parse, 1)
    out.calls(main, solve, 2)
    out.calls(solve, solve, 30)
    out.calls(solve, kernel, kernel_calls)
    out.calls(parse, kernel, 5)
    out.thread("app")
    out.sample([main, solve, kernel], solve_seconds)
    out.sample([main, solve, solve, solve, kernel], 1)
    out.sample([main, solve], 3)
    out.thread("io", tid=101)
    out.sample([main, parse, copy], 1.5)
    out.sample([main, parse, kernel], 0.5)
    out.save(lab / name)
    return out


@pytest.fixture
def page(lab, show):
    record_job(lab)
    return show()


def test_time_by_object(page):
    assert page.rows(OBJECTS) == [
        {"Object": "libmath.so", "Self": "5.500 55.0%", "Total": "5.500 55.0%", "Calls": "counted"},
        {"Object": "app", "Self": "3.000 30.0%", "Total": "10.000 100.0%", "Calls": "counted"},
        {"Object": "libplain.so", "Self": "1.500 15.0%", "Total": "1.500 15.0%", "Calls": "not counted"}]


def test_the_function_table_starts_with_the_hottest_and_makes_up_no_calls(page):
    assert [tuple(row.values()) for row in page.rows(FUNCTIONS)][:3] == [
        ("kernel", "libmath.so", "5.500 55.0%", "5.500 55.0%", "12,345,683"),
        ("solve", "app", "3.000 30.0%", "8.000 80.0%", "32"),
        ("copy", "libplain.so", "1.500 15.0%", "1.500 15.0%", "not counted")]


def test_a_click_on_a_heading_sorts_and_another_reverses(page):
    page.click(f"{FUNCTIONS} button", "Total")
    assert page.column(FUNCTIONS, "Function") == ["main", "solve", "kernel", "parse", "copy"]
    page.click(f"{FUNCTIONS} button", "Total")
    assert page.column(FUNCTIONS, "Function") == ["copy", "parse", "kernel", "solve", "main"]
    page.click(f"{FUNCTIONS} button", "Function")
    assert page.column(FUNCTIONS, "Function") == ["copy", "kernel", "main", "parse", "solve"]
    page.click(f"{FUNCTIONS} button", "Calls")
    assert page.column(FUNCTIONS, "Function")[:3] == ["kernel", "solve", "parse"]


def test_callers_and_callees_have_exact_calls_and_measured_time(page):
    assert page.rows(CALLERS) == [{"Callers": "solve", "Time": "5.000 50.0%", "Calls": "12,345,678"},
                                  {"Callers": "parse", "Time": "0.500 5.0%", "Calls": "5"}]
    page.click(f"{CALLERS} tbody tr", "parse")
    assert page.text("#detail-name") == "parse"
    assert page.facts("#detail-facts") == {"Self": "0.000 s 0.0%", "Total": "2.000 s 20.0%", "Calls": "1"}
    assert page.rows(CALLEES) == [
        {"Callees": "copy@libplain.so", "Time": "1.500 15.0%", "Calls": "not counted"},
        {"Callees": "kernel@libmath.so", "Time": "0.500 5.0%", "Calls": "5"}]


def test_calls_counted_at_the_dynamic_symbol_are_marked_and_keep_all_64_bits(lab, show):
    build(lab, "app", ["main"])
    build(lab, "libplain.so", ["copy"])
    out = gmon.Writer()
    out.process(hz=0)
    main = out.object(lab / "app", executable=True)["main"]
    out.calls(main, out.object(lab / "libplain.so", libcalls=True)["copy"], 2**60 + 1, kind=gmon.LIBCALL)
    out.save(lab / "gmon.out")
    page = show()
    assert page.column(FUNCTIONS, "Calls")[0] == page.column(CALLERS, "Calls")[0] == f"{2**60 + 1:,}*"
    assert "dynamic symbol" in page.text("#function-note")


def test_frames_are_as_wide_as_their_time_and_have_their_objects_colours(page):
    assert page.frame_at(0.78, 2) == ["solve", "app", "8.000 s, 80.0%"]
    assert page.frame_at(0.82, 2) == ["parse", "app", "2.000 s, 20.0%"]
    assert page.frame_at(0.6, 3) == []
    swatches = page.evaluate(f"[...document.querySelectorAll('{OBJECTS} .swatch')]"
                             ".map((e) => getComputedStyle(e).color)")
    frames = [page.frame_colour(0.2, 3), page.frame_colour(0.2, 2), page.frame_colour(0.9, 3)]
    assert ["rgb({}, {}, {})".format(*colour) for colour in frames] == swatches
    assert len(set(swatches)) == 3


def test_a_click_on_a_frame_zooms_and_selects(page):
    page.click_frame(0.9, 2)
    assert page.text("#detail-name") == "parse"
    assert page.frame_at(0.1, 3)[0] == "copy"
    assert page.frame_at(0.8, 3) == ["kernel", "libmath.so", "0.500 s, 5.0%"]
    page.click("#flame-reset")
    assert page.frame_at(0.1, 2)[0] == "solve"


def test_the_inverted_view_leads_from_self_time_to_callers(page):
    page.click("#flame-invert")
    assert page.frame_at(0.1, 1) == ["kernel", "libmath.so", "5.500 s, 55.0%"]
    assert page.frame_at(0.1, 2) == ["solve", "app", "5.000 s, 50.0%"]
    assert page.frame_at(0.53, 2) == ["parse", "app", "0.500 s, 5.0%"]
    assert page.frame_at(0.45, 5) == ["main", "app", "1.000 s, 10.0%"]


def test_search_fades_other_frames_and_counts_each_stack_once(page):
    page.press("/", "Solve@A")
    assert page.column(FUNCTIONS, "Function") == ["solve"]
    assert page.text("#flame-matches") == "Matched: 8.000 s, 80.0%"
    assert page.frame_colour(0.5, 2)[3] == 255 > page.frame_colour(0.9, 2)[3]
    page.press("ENTER")
    assert page.text("#detail-name") == "solve"
    page.press("ESCAPE")
    assert len(page.rows(FUNCTIONS)) == 5


def test_a_click_on_an_object_narrows_the_functions_until_the_next(page):
    page.click(f"{OBJECTS} tbody tr", "app")
    assert sorted(page.column(FUNCTIONS, "Function")) == ["main", "parse", "solve"]
    page.click(f"{OBJECTS} tbody tr", "app")
    assert len(page.rows(FUNCTIONS)) == 5


def test_a_thread_has_its_own_times_and_no_calls(page):
    page.click("#scope option", "io")
    assert page.rows(FUNCTIONS)[:2] == [
        {"Function": "copy", "Object": "libplain.so", "Self": "1.500 75.0%", "Total": "1.500 75.0%"},
        {"Function": "kernel", "Object": "libmath.so", "Self": "0.500 25.0%", "Total": "0.500 25.0%"}]
    assert page.rows(CALLERS) == [{"Callers": "parse", "Time": "0.500 25.0%"}]
    assert "Calls" not in page.facts("#detail-facts")
    assert page.frame_at(0.1, 2)[0] == "parse"
    page.click("#scope option", "Whole run")
    assert page.column(FUNCTIONS, "Calls")[0] == "12,345,683"


def test_a_process_has_the_times_of_its_own_report_with_recursion_counted_once(lab, show):
    record_job(lab, "gmon.out")
    record_job(lab, "gmon.out.200", solve_seconds=14, pid=200)

    def times(page):
        page.click(f"{FUNCTIONS} tbody tr", "solve")
        return [sorted([text for title, text in row.items() if title != "Calls"] for row in page.rows(table))
                for table in (FUNCTIONS, OBJECTS, CALLERS, CALLEES)]

    alone = times(show("gmon.out.200"))
    page = show("gmon.out gmon.out.200")
    assert times(page) != alone
    page.click("#scope option", "process 200")
    assert times(page) == alone


def test_the_keyboard_reaches_every_view(page):
    def tab_to(selector):
        for _ in range(30):
            page.press("TAB")
            if page.evaluate("document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#flame-window")
    page.press("DOWN", "DOWN", "RIGHT")
    assert page.text("#flame-tip").splitlines()[0] == "parse"
    page.press("ENTER")
    assert page.text("#flame-zoom") == "parse: 2.000 s, 20.0%"
    page.press("i", "DOWN")
    assert page.text("#flame-tip").splitlines()[0] == "kernel"
    tab_to(f"{FUNCTIONS} tr")
    page.press("DOWN", "ENTER")
    assert page.text("#detail-name") == "solve"
    tab_to(f"{CALLEES} tr")
    page.press("ENTER")
    assert page.text("#detail-name") == "kernel"


def test_the_theme_follows_the_system_until_the_button_is_pressed(lab, show):
    def is_dark():
        return int(re.search(r"\d+", page.find("body").value_of_css_property("background-color"))[0]) < 128

    record_job(lab)
    page = show(scheme="dark")
    dark_frame = page.frame_colour(0.5, 1)
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    assert page.frame_colour(0.5, 1) != dark_frame


def test_a_narrow_window_needs_no_sideways_scrolling(lab, show):
    record_job(lab, command=["./app", "long" * 100])
    assert show(width=400).evaluate("document.documentElement.scrollWidth") <= 400


ODD_NAMES = {"</script><b>": None, "<!--<script>": None, "<img src=x onerror=alert(1)>": None,
             "\"'&amp;\\": None, "日本語": None, "a\nb\x1b[31m": r"a\x0ab\x1b[31m", "bad\udcff": r"bad\xff"}


def test_names_and_paths_stay_text(lab, show):
    # The linker gives some bytes a meaning, so the names replace others in the finished file.
    stand_ins = [f"{i}".ljust(40, "_") for i in range(len(ODD_NAMES))]
    build(lab, "plain.so", stand_ins)
    out = gmon.Writer()
    out.process(command=["</title></script><b>", "\udcfe"])
    out.note("</script><b>")
    plain = out.object(lab / "plain.so")
    addresses = [plain[stand_in].address - plain.bias for stand_in in stand_ins]
    image = (lab / "plain.so").read_bytes()
    for stand_in, name in zip(stand_ins, ODD_NAMES):
        image = image.replace(stand_in.encode(), gmon.encoded(name).ljust(len(stand_in), b"\0"))
    (lab / "<").mkdir()
    (lab / "</script><b>\n.so").write_bytes(image)
    odd = out.object(lab / "</script><b>\n.so")
    for i, address in enumerate(addresses):
        out.thread("</script><b>", tid=i + 1)
        out.sample([odd.at(address)], seconds=100 - i)
    out.save(lab / "gmon.out")

    page = show()
    (lab / "out.html").read_text(encoding="utf-8", errors="strict")
    assert page.column(FUNCTIONS, "Function") == [shown or name for name, shown in ODD_NAMES.items()]
    assert page.column(OBJECTS, "Object") == [r"script><b>\x0a.so"]
    assert page.frame_at(0.05, 1)[0] == page.text("#detail-name") == "</script><b>"
    assert "</title></script><b>" in page.text("#command")
    assert "</script><b>" in page.text("#trust-notes")
    assert page.evaluate("document.querySelectorAll('b, img').length") == 0


def test_rows_without_time_come_in_the_order_of_their_calls(lab, show):
    build(lab, "app", ["main", "rare", "often"])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    out.calls(app["main"], app["rare"], 2)
    out.calls(app["main"], app["often"], 1000)
    out.sample([app["main"]], 1)
    out.save(lab / "gmon.out")
    page = show()
    assert page.column(FUNCTIONS, "Function") == ["main", "often", "rare"]
    assert page.column(CALLEES, "Callees") == ["often", "rare"]


def test_two_functions_of_one_name_stay_apart(lab, show):
    for i in 1, 2:
        (lab / f"{i}.c").write_text("__attribute__ ((used)) static void twin (void) {}")
    lab.library("libtwins.so", "1.c 2.c")
    addresses = re.findall(r"0*(\w+) t twin", lab.run("nm libtwins.so").stdout)
    out = gmon.Writer()
    out.process()
    twins = out.object(lab / "libtwins.so")
    for address, seconds in zip(addresses, [2, 1]):
        out.sample([twins.at(int(address, 16))], seconds)
    out.save(lab / "gmon.out")
    assert show().column(FUNCTIONS, "Function") == [f"twin:0x{address}" for address in addresses]


def test_a_profile_without_samples_shows_calls_and_no_times(lab, show):
    build(lab, "app", ["main", "rare", "often"])
    out = gmon.Writer()
    out.process(hz=0, sources=0)
    app = out.object(lab / "app", executable=True)
    out.calls(app["main"], app["rare"], 2)
    out.calls(app["main"], app["often"], 1000)
    out.save(lab / "gmon.out")
    page = show()
    assert page.rows(FUNCTIONS)[:2] == [{"Function": "often", "Object": "app", "Calls": "1,000"},
                                        {"Function": "rare", "Object": "app", "Calls": "2"}]
    assert not page.shows("#flame")


def test_an_empty_profile_gives_a_page_that_says_so(lab, show):
    out = gmon.Writer()
    out.process()
    out.save(lab / "gmon.out")
    page = show()
    assert page.rows(FUNCTIONS) == []
    assert page.text("#detail-name") == "No function is selected"


def test_a_hundred_thousand_stacks_put_only_what_is_seen_into_the_page(lab, show):
    build(lab, "app", [f"n{i}" for i in range(1000)])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    for i in random.Random(1).sample(range(10**6), 100_000):
        out.sample([app["n0"], app[f"n{i // 1000}"], app[f"n{i % 1000}"]], 0.001)
    out.save(lab / "gmon.out")
    page = show()
    assert page.frame_at(0.5, 1) == ["n0", "app", "100.000 s, 100.0%"]
    assert page.frame_at(0.9, 2)[0].startswith("Too narrow")
    first = len(page.rows(FUNCTIONS))
    page.evaluate("arguments[0].scrollTo(0, 1e6)", page.find(FUNCTIONS))
    page.settle()
    assert first < len(page.rows(FUNCTIONS)) < 1000
    page.press("i", "/", "n999")
    assert page.column(FUNCTIONS, "Function") == ["n999"]
    assert page.frame_at(0.5, 0) == ["all", "100.000 s, 100.0%"]


def record_recursion(lab, depth):
    build(lab, "app", ["main", "again", "leaf"])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    out.sample([app["main"]] + [app["again"]] * depth + [app["leaf"]], 1)
    out.save(lab / "gmon.out")


@pytest.mark.parametrize("keys, last", [("", "leaf"), ("i", "main")])
def test_the_end_of_a_stack_twenty_thousand_deep_can_be_scrolled_to(lab, show, keys, last):
    record_recursion(lab, 20_000)
    page = show()
    page.press(*keys)
    height = page.evaluate("(arguments[0].scrollTo(0, 1e7), arguments[0].clientHeight)",
                           page.find("#flame-window"))
    page.settle()
    assert page.frame_at(0.5, height // ROW_HEIGHT - 1)[0] == last


def test_search_scrolls_to_a_match_that_is_out_of_sight(lab, show):
    record_recursion(lab, 100)
    page = show()
    page.press("/", "leaf")
    height = page.find("#flame-window").size["height"]
    assert page.frame_at(0.5, height // ROW_HEIGHT - 1)[0] == "leaf"


def test_the_head_says_how_far_to_trust_the_run(lab, show):
    out = record_job(lab, state=gmon.OPEN, hz=2000, lost_samples=7, lost_ns=10**9, lost_calls=3)
    out.sample([gmon.UNKNOWN], seconds=10, samples=5000, end=gmon.NO_RULE)
    out.save(lab / "gmon.out", finished=False)
    page = show()
    assert page.text("#command") == "./app --fast"
    assert page.facts("#trust") == {
        "CPU time": "20.000 s", "Samples": "25,000", "Rate": "1,250 Hz of 2,000 Hz asked",
        "Whole stacks": "80.0%", "Source": "perf events, CPU timer", "Samples lost": "7",
        "Process": "100 on host"}
    for words in ["process 100 did not end normally", "7 (1.00 seconds", "3 found no room",
                  "5000 with no unwind rule", "Not instrumented: libplain.so"]:
        assert words in page.text("#trust-notes")


def test_the_wall_clock_shows_how_much_was_blocked(lab, show):
    out = record_job(lab, clock=gmon.WALL)
    out.sample([gmon.UNKNOWN], seconds=30, activity=gmon.BLOCKED)
    out.save(lab / "gmon.out")
    facts = show().facts("#trust")
    assert (facts["Wall time"], facts["Blocked"]) == ("40.000 s", "75.0%")


def test_one_object_keeps_its_shares_of_the_whole_run(lab, show):
    record_job(lab)
    page = show("--object=libmath.so gmon.out")
    assert page.column(FUNCTIONS, "Self") == ["5.500 55.0%"]
    assert page.rows(CALLERS) == [{"Callers": "<outside>", "Time": "5.500 55.0%", "Calls": "12,345,683"}]
    assert not page.shows("#scope")


def test_a_diff_has_the_largest_change_first_and_leads_to_the_function(lab, show):
    record_job(lab, "old", solve_seconds=6, kernel_calls=1000)
    record_job(lab, "new", solve_seconds=4, kernel_calls=3000)
    page = show("--diff=old new")
    assert page.rows("#change-table")[0] == {
        "Function": "kernel@libmath.so", "Self before": "7.500", "Self after": "5.500",
        "Self, change": "−2.000", "Total, change": "−2.000",
        "Calls before": "1,005", "Calls after": "3,005", "Calls, change": "+2,000"}
    assert page.facts("#change-facts")["Time"] == "12.000 → 10.000 s −2.000"
    assert page.column("#object-change-table", "Object")[0] == "libmath.so"
    page.click("#change-table tbody tr", "solve")
    assert page.text("#detail-name") == "solve"


def test_a_diff_with_a_run_that_was_not_sampled_has_calls_and_no_times(lab, show, made):
    for name, hz, calls in ("old", 1000, 4), ("new", 0, 6):
        app, _ = made.begin(hz=hz)
        made.calls(app["main"], app["parse"], calls)
        if hz:
            made.sample([app["main"], app["parse"]], 0.5)
        made.write(name)
    page = show("--diff=old new")
    assert page.rows("#change-table") == [
        {"Function": "parse", "Calls before": "4", "Calls after": "6", "Calls, change": "+2"}]
    assert "Time" not in page.facts("#change-facts")


def test_a_job_shows_the_spread_over_ranks_and_the_slowest(lab, show):
    for rank, seconds in enumerate([1, 7, 1]):
        record_job(lab, f"rank{rank}", seconds, kernel_calls=10 * rank, rank=rank, pid=200 + rank)
    page = show("rank0 rank1 rank2")
    assert page.text("#rank-summary") == "3 ranks; the slowest is rank 1"
    assert page.rows("#spread-table")[0] == {
        "Function": "kernel@libmath.so", "Minimum": "2.500", "Mean": "4.500", "Maximum": "8.500",
        "At rank": "1"}
    page.click("#spread-figure option", "Calls")
    assert page.rows("#spread-table")[1] == {
        "Function": "kernel@libmath.so", "Minimum": "5", "Mean": "15", "Maximum": "25", "At rank": "2"}


def test_a_classic_profile_has_its_calls_and_says_what_is_estimated(lab, show):
    lab.cc("-pg brief_calls.c -o app")
    lab.run("./app")
    page = show("app gmon.out")
    row, = [row for row in page.rows(FUNCTIONS) if row["Function"] == "step"]
    assert row["Calls"] == "1,234"
    assert "Total, estimated" in row
    assert not page.shows("#flame")
    assert "no stacks" in page.text("#trust-notes")


def test_the_figures_of_a_real_run_equal_those_of_the_json_report(lab, show):
    lab.cc("-pg brief_calls.c -o app")
    lab.record("./app")
    shown = {row["Function"]: row for row in show().rows(FUNCTIONS)}
    profile = lab.profile()
    assert shown["step"]["Calls"] == "1,234"
    for name in "main", "step":
        seconds = float(shown[name]["Total"].split()[0])
        assert seconds == pytest.approx(profile[name]["total_seconds"], abs=0.001)
