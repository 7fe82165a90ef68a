"""The figures and the names in the HTML report."""
import re

import pytest

from support import gmon_writer as gmon
from support.job import CALLEES, CALLERS, FUNCTIONS, OBJECTS, build, record_job


def test_time_by_object(page):
    page.click("#object-tab")
    assert page.rows(OBJECTS) == [
        {"Object": "libmath.so", "Self": "5.500 55.0%", "Total": "5.500 55.0%", "Calls": "counted"},
        {"Object": "app", "Self": "3.000 30.0%", "Total": "10.000 100.0%", "Calls": "counted"},
        {"Object": "libplain.so", "Self": "1.500 15.0%", "Total": "1.500 15.0%", "Calls": "not counted"}]


def test_the_function_table_starts_with_the_hottest_and_makes_up_no_calls(page):
    assert [tuple(row.values()) for row in page.rows(FUNCTIONS)][:3] == [
        ("kernel", "libmath.so", "5.500 55.0%", "5.500 55.0%", "12,345,683"),
        ("solve", "app", "3.000 30.0%", "8.000 80.0%", "32"),
        ("copy", "libplain.so", "1.500 15.0%", "1.500 15.0%", "not counted")]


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
    assert "dynamic symbol" in page.text("#table-note")


def test_a_thread_has_its_own_times_and_no_calls(page):
    page.choose("#scope", "io")
    assert page.rows(FUNCTIONS)[:2] == [
        {"Function": "copy", "Object": "libplain.so", "Self": "1.500 75.0%", "Total": "1.500 75.0%"},
        {"Function": "kernel", "Object": "libmath.so", "Self": "0.500 25.0%", "Total": "0.500 25.0%"}]
    page.click(f"{FUNCTIONS} tbody tr", "kernel")
    assert page.rows(CALLERS) == [{"Callers": "parse", "Time": "0.500 25.0%"}]
    assert "Calls" not in page.facts("#detail-facts")
    assert page.frame_at(0.1, 2)[0] == "parse"
    page.choose("#scope", "Whole run")
    assert page.column(FUNCTIONS, "Calls")[0] == "12,345,683"


@pytest.mark.slow
def test_a_process_has_the_times_of_its_own_report_with_recursion_counted_once(lab, show):
    record_job(lab, "gmon.out")
    record_job(lab, "gmon.out.200", solve_seconds=14, pid=200)

    def times(page):
        page.click("#function-tab")
        page.click(f"{FUNCTIONS} tbody tr", "solve")
        tables = [page.rows(table) for table in (FUNCTIONS, CALLERS, CALLEES)]
        page.click("#object-tab")
        return [sorted([text for title, text in row.items() if title != "Calls"] for row in rows)
                for rows in tables + [page.rows(OBJECTS)]]

    alone = times(show("gmon.out.200"))
    page = show("gmon.out gmon.out.200")
    assert times(page) != alone
    page.choose("#scope", "process 200")
    assert times(page) == alone


ODD_NAMES = {"</script><b>": None, "<!--<script>": None, "<img src=x onerror=alert(1)>": None,
             "\"'&amp;\\": None, "日本語": None, "a\nb\x1b[31m": r"a\x0ab\x1b[31m", "bad\udcff": r"bad\xff"}


def test_names_and_paths_stay_text(lab, show):
    # The linker gives some bytes a meaning, so the names replace others in the finished file.
    stand_ins = [f"n{i}".ljust(40, "_") for i in range(len(ODD_NAMES))]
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
    page.click("#object-tab")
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
    assert show().column(FUNCTIONS, "Function") == ["twin", "twin#2"]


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


def test_the_head_says_how_far_to_trust_the_run(lab, show):
    out = record_job(lab, state=gmon.OPEN, hz=2000, lost_samples=7, lost_ns=10**9, lost_calls=3)
    out.sample([gmon.UNKNOWN], seconds=10, samples=5000, end=gmon.NO_RULE)
    out.save(lab / "gmon.out", finished=False)
    page = show()
    assert page.text("#command") == "./app --fast"
    assert page.facts("#trust") == {
        "CPU time": "20.000 s", "Running": "100.0%", "Kernel": "0.0%",
        "Samples": "25,000", "Rate": "1,250 Hz of 2,000 Hz asked",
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


@pytest.mark.slow
def test_one_object_keeps_its_shares_of_the_whole_run(lab, show):
    record_job(lab)
    page = show("--object=libmath.so gmon.out")
    assert page.column(FUNCTIONS, "Self") == ["5.500 55.0%"]
    assert page.rows(CALLERS) == [{"Callers": "<outside>", "Time": "5.500 55.0%", "Calls": "12,345,683"}]
    assert not page.shows("#scope")


@pytest.mark.slow
def test_a_job_shows_the_spread_over_ranks_and_the_slowest(lab, show):
    for rank, seconds in enumerate([1, 7, 1]):
        record_job(lab, f"rank{rank}", seconds, kernel_calls=10 * rank, rank=rank, pid=200 + rank)
    page = show("rank0 rank1 rank2")
    assert page.text("#table-note") == "3 ranks; the slowest is rank 1"
    page.click("#spread-tab")
    assert page.rows("#spread-table")[0] == {
        "Function": "kernel@libmath.so", "Minimum": "2.500", "Mean": "4.500", "Maximum": "8.500",
        "At rank": "1"}
    page.choose("#spread-figure", "Calls")
    assert page.rows("#spread-table")[1] == {
        "Function": "kernel@libmath.so", "Minimum": "5", "Mean": "15", "Maximum": "25", "At rank": "2"}


@pytest.mark.slow
def test_a_classic_profile_has_its_calls_and_says_what_is_estimated(lab, show):
    lab.cc("-pg brief_calls.c -o app")
    lab.run("./app")
    page = show("app gmon.out")
    row, = [row for row in page.rows(FUNCTIONS) if row["Function"] == "step"]
    assert row["Calls"] == "1,234"
    assert "Total, estimated" in row
    assert not page.shows("#flame")
    assert "no stacks" in page.text("#trust-notes")


@pytest.mark.slow
def test_the_figures_of_a_real_run_equal_those_of_the_json_report(lab, show):
    lab.cc("-pg brief_calls.c -o app")
    lab.record("./app")
    shown = {row["Function"]: row for row in show().rows(FUNCTIONS)}
    profile = lab.profile()
    assert shown["step"]["Calls"] == "1,234"
    for name in "main", "step":
        seconds = float(shown[name]["Total"].split()[0])
        assert seconds == pytest.approx(profile[name]["total_seconds"], abs=0.001)


def test_the_head_the_threads_and_the_frames_say_what_the_selection_was_doing(made, show):
    app, lib = made.begin(clock=gmon.WALL)
    made.thread("sleeper")
    made.sample([app["main"], lib["idle"]], 10, activity=gmon.BLOCKED)
    made.thread("worker", tid=101)
    work = [app["main"], lib["work"]]
    made.sample(work, 4)
    made.sample(work, 2, activity=gmon.KERNEL, cause=gmon.SYSTEM_CALL)
    made.sample(work, 1, activity=gmon.KERNEL, cause=gmon.PAGE_FAULT)
    made.sample(work, 1, activity=gmon.RUNNABLE)
    made.sample([app["main"], lib["idle"]], 2, activity=gmon.BLOCKED)
    page = show(made.write())
    assert page.facts("#trust")["Blocked"] == "60.0%"
    assert page.column(FUNCTIONS, "Kernel")[:2] == ["", "3.000"]
    page.click("#thread-tab")
    assert page.rows("#thread-table")[1] == {
        "Thread": "worker (thread 101)", "Time": "10.000", "Running": "4.000 40.0%",
        "Kernel": "3.000 30.0%", "Runnable": "1.000 10.0%", "Blocked": "2.000 20.0%"}
    page.click("#thread-table tbody tr", "worker")
    assert page.facts("#trust") == {
        "Wall time": "10.000 s", "Running": "40.0%", "Runnable": "10.0%", "Blocked": "20.0%",
        "Kernel": "30.0% (system calls 20.0%, page faults 10.0%)", "Samples": "10,000"}
    page.frame_at(0.1, 2)
    assert page.texts("#flame-tip .activities") == page.texts("#detail-activity") == [
        "Running 50.0% Kernel 37.5% (system calls 25.0%, page faults 12.5%) Runnable 12.5% "]


def test_kernel_time_of_no_known_cause_is_set_apart_from_the_rest(made, show):
    app, lib = made.begin()
    made.sample([app["main"], lib["work"]], 1, activity=gmon.KERNEL, cause=gmon.PAGE_FAULT)
    made.sample([app["main"], lib["step"]], 3, activity=gmon.KERNEL)
    page = show(made.write())
    assert page.facts("#trust")["Kernel"] == "100.0% (page faults 25.0%, other 75.0%)"
    assert page.texts("#detail-activity") == ["Kernel 100.0% "]


@pytest.mark.slow
def test_a_click_on_a_rank_chooses_it(lab, show):
    for rank, seconds in enumerate([1, 7]):
        record_job(lab, f"rank{rank}", seconds, rank=rank, pid=200 + rank)
    page = show("rank0 rank1")
    page.click("#rank-table tbody tr", "1")
    assert page.facts("#trust")["CPU time"] == "13.000 s"
    assert page.frame_at(0.5, 1) == ["main", "app", "13.000 s, 100.0%"]
    page.click("#rank-table tbody tr", "1")
    assert page.facts("#trust")["CPU time"] == "20.000 s"


def test_the_menu_tells_processes_apart_by_their_commands(lab, show):
    options = [f"-I/a/long/way/to/the/headers/{i}" for i in range(20)]
    for pid, unit in (200, "lexer.cc"), (201, "parser.cc"):
        record_job(lab, f"gmon.out.{pid}", pid=pid,
                   command=["/usr/lib/gcc/cc1plus", *options, unit, "-quiet"])
    first, second = show("gmon.out.200 gmon.out.201").texts("#scope [label=Processes] option")
    assert re.fullmatch(r"process 200, cc1plus .*lexer\.cc.*", first) and "parser.cc" in second
    assert len(first) < 110


def save_a_second_in(lab, symbol):
    build(lab, "app", ["main", symbol])
    out = gmon.Writer()
    out.process()
    app = out.object(lab / "app", executable=True)
    out.sample([app["main"], app[symbol]], 1)
    out.save(lab / "gmon.out")


def test_names_are_short_and_the_whole_one_can_be_read_searched_and_copied(lab, show):
    symbol = ("_ZNSt8_Rb_treeIiSt4pairIKidESt10_Select1stIS2_ESt4lessIiESaIS2_EE"
              "8_M_eraseEPSt13_Rb_tree_nodeIS2_E")
    whole = lab.run(["c++filt", symbol]).stdout.strip()
    save_a_second_in(lab, symbol)
    page = show()
    assert page.column(FUNCTIONS, "Function")[0] == page.frame_at(0.5, 2)[0] == "std::_Rb_tree::_M_erase"
    assert page.text("#detail-whole") == whole
    page.evaluate("addEventListener('copy', () => { window.copied = String(getSelection()); })")
    page.click("#detail-copy")
    assert page.evaluate("window.copied") == whole
    page.press("/", "select1st")
    assert page.column(FUNCTIONS, "Function") == ["std::_Rb_tree::_M_erase"]


def test_long_scopes_give_way_to_the_own_name_and_to_its_time(lab, show):
    symbol = "_ZN" + f"60{'scope' * 12}" * 2 + "7destroyEv"
    save_a_second_in(lab, symbol)
    page = show(width=1280, height=720)
    page.click_frame(0.5, 2)
    assert page.text("#flame-zoom").endswith("::destroy: 1.000 s, 100.0%")
    spare = ("((r) => (r.selectNodeContents(e), e.getBoundingClientRect().width"
             " - r.getBoundingClientRect().width))(document.createRange())")
    assert page.ask(f"{FUNCTIONS} .own", spare) >= 0 and page.ask("#flame-zoom", spare) >= 0
    assert page.ask(f"{FUNCTIONS} .scopes", spare) < 0


def test_the_table_of_objects_says_which_file_ran(lab, show):
    build(lab, "libblas.so.3", ["gemm"])
    out = gmon.Writer()
    out.process()
    library = out.object(lab / "libblas.so.3")
    out.label(gmon.REAL_PATH, lab / "libblas.so.3.11.0", library)
    out.sample([library["gemm"]], 1)
    out.save(lab / "gmon.out")
    page = show()
    page.click("#table-tabs button", "Objects")
    assert page.column(OBJECTS, "Object") == ["libblas.so.3 (libblas.so.3.11.0)"]
