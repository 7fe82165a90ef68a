"""gprof's sections and options on extended profiles, whose times are measured."""
import re
import shutil

import pytest
from pytest import approx

from support import gmon_writer
from support.classic import flat_rows, graph_entries
from support.lab import MODULE, need, programs_beside

PROGRAMS = programs_beside(__file__)
SERVE, INNER = "serve@libserve.so", "inner@libserve.so"


def build(lab, source="serving_library.c"):
    lab.library("libserve.so", ["-pg", source])
    lab.cc("-pg call_cycle.c -o app")
    out = gmon_writer.Writer()
    out.process()
    return out, out.object(lab / "app", executable=True), out.object(lab / "libserve.so")


@pytest.fixture
def run(lab):
    """Of 2 seconds, leaf has 0.9 for one call from descend and 0.1 for 99 from the cycle of odd and even."""
    out, app, library = build(lab)
    main, odd, even, leaf, descend = (app[name] for name in "main odd even leaf descend".split())
    serve, inner = library["serve"], library["inner"]
    for caller, callee, count in [(main, odd, 2), (odd, even, 10), (even, odd, 8), (even, leaf, 99),
                                  (main, descend, 1),
                                  (descend, descend, 4), (descend, leaf, 1), (main, serve, 5),
                                  (serve, inner, 5)]:
        out.calls(caller, callee, count)
    for stack, seconds in [([odd, even, odd], 0.2), ([odd, even, odd, even, leaf], 0.1), ([odd], 0.1),
                           ([descend, descend, leaf], 0.9), ([serve, inner], 0.4),
                           ([descend, serve, inner], 0.3)]:
        out.sample([main] + stack, seconds)
    out.save(lab / "gmon.out")
    return lambda options="": lab.report(f"-b {options} gmon.out")


@pytest.fixture
def recorded(lab):
    if not MODULE.exists():
        pytest.skip("the runtime is not built")
    lab.library("libserve.so", "-pg serving_library.c")
    lab.cc("-pg two_call_sites.c -lserve -o app")
    lab.record("./app")


def test_the_default_report_has_the_head_then_gprofs_sections(lab, run):
    titles = ["Time by object", "Flat profile", "Call graph", "0/0 marks", "Index by function name"]
    assert re.findall("|".join(titles), lab.report()) == titles
    assert run("-p").startswith("Flat profile:") and "estimate" not in lab.report()
    assert "Flat profile" not in run("-P") and "Call graph" not in run("-Q")


def test_the_flat_profile_has_every_object(run):
    assert flat_rows(run()) == {"leaf": (50, 1, 100), INNER: (35, 0.7, 5), "odd": (15, 0.3, 10),
                                "even": (0, 0, 10),
                                SERVE: (0, 0, 5), "descend": (0, 0, 1)}


def test_the_time_of_an_arc_is_measured_not_shared_by_count(run):
    assert graph_entries(run())["leaf"].parents == {"even": (0.1, 0, "99/100"), "descend": (0.9, 0, "1/100")}


def test_a_cycle_and_its_members_count_each_sample_once(run):
    entries = graph_entries(run())
    assert entries["<cycle 1 as a whole>"].own == (0.3, 0.1, "2+18")
    assert entries["odd"].own == (0.3, 0.1, "10") and entries["even"].own == (0, 0.3, "10")
    assert entries["odd"].parents == {"even": (0.2, 0.1, "8/10"), "main": (0.3, 0.1, "2/10")}
    assert entries["descend"].own == (0, 1.2, "1+4") and entries["main"].percent == 100


def test_calls_that_were_not_counted_are_not_made_up(run):
    entries = graph_entries(run())
    assert entries[SERVE].parents["descend"] == (0, 0.3, "0/5") and entries["main"].own.called is None
    assert "(main:" not in run("-C -z") and "(leaf:" in run("-C -z")


@pytest.mark.parametrize("option, names", [
    (f"-p{SERVE}", [SERVE]), ("-pserve", [SERVE]), ("-p@libserve.so", [INNER, SERVE]),
    ("-p@libs*", [INNER, SERVE]),
    ("-pleaf@app", ["leaf"]), ("-pleaf@libserve.so", []), ("-pserving_library.c", [INNER, SERVE]),
    ("-pprograms/serving_library.c:inner", [INNER]), ("-pserving_library.c:12", [SERVE]),
    ("-P@app", [INNER, SERVE]), ("-pleaf -podd", ["leaf", "odd"]), ("'-p \ufeffleaf\r'", ["leaf"])])
def test_symspecs_choose_functions(run, option, names):
    assert list(flat_rows(run(option))) == names


@pytest.mark.parametrize("option, names", [
    ("-qserve", {SERVE, INNER}), ("-f serve", {SERVE, INNER}), ("-qdescend -Qserve", {"descend", "leaf"}),
    ("-e main -e odd -e even -e descend", {"leaf", SERVE, INNER})])
def test_the_graph_filter_hides_entries_and_changes_no_time(run, option, names):
    whole, entries = graph_entries(run()), graph_entries(run(option))
    assert entries == {name: whole[name] for name in names}


@pytest.mark.parametrize("option, total, main, leaf", [
    ("-n descend", 1.2, 0, 0.9), ("-F descend", 1.2, 0, 0.9), ("-N descend", 0.8, 0.8, 0.1),
    ("-E descend", 0.8, 0.8, 0.1), ("-n descend -N serve", 0.9, 0, 0.9), ("-k descend/leaf", 2, 1.1, 1),
    ("-Qdescend/leaf", 2, 1.1, 1)])
def test_time_filters_and_dropped_arcs_cut_the_stacks(run, option, total, main, leaf):
    text = run(f"-q {option}")
    entries = graph_entries(text)
    assert f" of {total:.3f} seconds" in text and entries["leaf"].own.self == leaf
    assert (entries["main"].own.children if "main" in entries else 0) == main


def test_a_dropped_arc_takes_its_calls_and_can_open_a_cycle(run):
    text = run("-k even/odd")
    assert "<cycle" not in text and flat_rows(text)["odd"][2] == 2


def test_one_object_keeps_its_figures(run):
    entries, whole = graph_entries(run("--object=app")), graph_entries(run())
    assert not {SERVE, INNER} & set(entries)
    assert all(entries[name].own == whole[name].own for name in ("main", "descend", "<cycle 1 as a whole>"))


def test_unused_functions_and_static_arcs(run):
    assert {"idle", "spare@libserve.so"} <= set(flat_rows(run("-z"))) - set(flat_rows(run()))
    assert graph_entries(run("-c"))["spare@libserve.so"].children == {INNER: (0, 0, "0/5")}


def test_a_static_arc_passes_through_the_plt(lab):
    out, _, library = build(lab)
    lab.cc("two_call_sites.c -lserve -o client")
    out.sample([out.object(lab / "client", executable=True)["main"]], 1)
    out.sample([library["inner"]], 1)
    out.save(lab / "gmon.out")
    assert graph_entries(lab.report("-c gmon.out"))["main"].children == {SERVE: (0, 0, "0/0")}


def test_no_static_hides_them_in_every_object(run):
    text = run("-a")
    assert "leaf" not in text and "inner" not in text and flat_rows(text)["<static>"][1] == 1.7


def test_names_can_carry_their_files(run):
    assert f"{INNER} (serving_library.c:7)" in flat_rows(run("--inline-file-names"))
    assert f"{INNER} ({PROGRAMS}/serving_library.c:7)" in flat_rows(run("--inline-file-names -L"))


def test_the_bsd_layout_and_the_width_of_the_index(run):
    assert re.search(r"descendants.*\f.* ms/call .* leaf \[\d\]\n.*\f\nIndex", run("-T"), re.DOTALL)
    narrow, wide = (max(map(len, run(f"-q -w {width}").split("Index")[1].splitlines()))
                    for width in (80, 200))
    assert wide > narrow + 60


def test_execution_counts_and_file_info(run):
    assert re.search(rf"serving_library.c:13: \({SERVE}:0x\w+\) 5 executions", run("-C"))
    assert re.findall(r"\((\w+)\S+\) (\d+)", run("-Z@app")) == [("inner", "5"), ("serve", "5")]
    assert run("-i") == "File `gmon.out' (version 2) contains:\n\tprocess 100: ./app\n\t2000 samples\n"


def test_lines_divide_time_and_calls(lab, recorded):
    text = lab.report("-b -l gmon.out")
    rows = flat_rows(text)
    assert sum(row[0] for name, row in rows.items() if name.startswith(f"{INNER} (spend.h:")) > 80
    assert sum(row[0] for row in rows.values()) == approx(100, abs=0.2)
    callers = re.findall(r"(\d+) +main \(two_call_sites.c:(9|10) @", text)
    assert sum(int(calls) for calls, line in callers if line == "9") == 3 and ("1", "10") in callers
    assert re.search(r"\d\.\d+s -> +for \(int turn", lab.report("-A -l gmon.out"))


def test_annotated_source(lab, run):
    text = run("-A")
    assert re.search(r"serve \(double seconds\)\n +5 -> \{",
                     text) and re.search(r"spare \(void\)\n +##### -> ", text)
    assert re.search(r"main \(void\)\n +\{", text) and text.count("*** File") == 2
    assert run(f"-A{SERVE}").count(" -> ") == 1 and "serving_library.c" not in run("-J@libserve.so")
    assert "5 -> " not in run(
        "-A -m 6") and "Top 1 Lines:\n\n     Line      Count\n\n       11        100\n\n" in run("-A -t 1")
    assert run("-A -y") == "" and (lab / "serving_library.c-ann").read_text() in text


@pytest.mark.parametrize("start, end", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")])
def test_moved_sources_are_found_and_read_however_they_were_saved(lab, start, end):
    source = (PROGRAMS / "serving_library.c").read_bytes()
    (lab / "моя библиотека.c").write_bytes(source)
    out, app, library = build(lab, "моя библиотека.c")
    out.calls(app["main"], library["serve"], 3)
    out.save(lab / "gmon.out")
    expected = lab.report("-A gmon.out")
    (lab / "new place").mkdir()
    (lab / "моя библиотека.c").unlink()
    (lab / "new place" / "моя библиотека.c").write_bytes(start + source.replace(b"\n", end))
    assert "моя библиотека.c: cannot find this source" in lab.reporter("-A gmon.out").stderr
    assert lab.report(["-A", "-I", "nowhere:new place", "gmon.out"]) == expected
    assert lab.reporter("-A gmon.out", env={"GPROF_PATH": "new place"}).stdout == expected


def test_link_order_puts_busy_pairs_together_and_unused_functions_last(lab, run):
    order = run("-r --object=app").split()
    assert abs(order.index("even") - order.index("leaf")) == 1 and order.index("idle") > order.index(
        "descend")
    assert SERVE in run("-r").split() and set(run("-r --object=libserve.so").split()[:2]) == {"serve",
                                                                                              "inner"}
    (lab / "map").write_bytes(
        b"\xef\xbb\xbfcold.o:0000 T idle\r\n\r\ncold.o:     U leaf\r\n my hot.o:0010 t leaf \r\n")
    assert run("-R map") == "my hot.o\ncold.o\n"


@pytest.mark.parametrize("nm, saved", [
    ("nm", lambda text: text), ("nm -S", lambda text: text), ("nm -A", lambda text: text),
    ("nm -l", lambda text: text),
    ("nm", lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n\t")),
    ("nm", lambda text: text.replace(" ", "\t").strip())])
def test_a_symbol_table_names_a_stripped_executable(lab, run, nm, saved):
    (lab / "my table").write_bytes(saved(lab.run(f"{nm} app").stdout).encode())
    expected = flat_rows(run())
    lab.run("strip app")
    assert "leaf" not in flat_rows(run()) and flat_rows(run("-S 'my table'")) == expected


@pytest.mark.parametrize("text, cause",
                         [(b"hello\n", "lists no function"), ("0 T f".encode("utf-16"), "UTF-8")])
def test_a_table_that_is_none_gets_its_name_and_the_cause(lab, run, text, cause):
    (lab / "table").write_bytes(text)
    for option in "-S", "-R":
        assert re.search(f"table: .*{cause}", lab.reporter(f"{option} table gmon.out", status=1).stderr)


def test_cxx_names_are_demangled_and_can_be_symspecs(lab, run):
    (lab / "table").write_text(lab.run("nm app").stdout.replace(" leaf", " _ZN4tree4leafEi"))
    for spec in "_ZN4tree4leafEi", "tree::leaf", "tree::leaf(int)", "call_cycle.c:tree::leaf@app":
        assert list(flat_rows(run(f"-S table -p'{spec}'"))) == ["tree::leaf(int)"]
    assert "_ZN4tree4leafEi" in run("-S table --no-demangle") and "tree::" in run(
        "-S table --no-demangle --demangle")


@pytest.mark.parametrize("symbol, name, specs, others", [
    ("_ZN4tree4leafB5cxx11Ev", "tree::leaf[abi:cxx11]()", ["tree::leaf", "leaf"], ["eaf", "tree"]),
    ("_ZN4tree4leafIiEEvT_", "void tree::leaf<int>(int)", ["tree::leaf", "tree::leaf<int>"],
     ["void", "tree::leaf<long>"]),
    ("_ZN4treeIiE4leafEv", "tree<int>::leaf()", ["tree<int>::leaf"], ["tree"])])
def test_a_cxx_symspec_needs_no_result_type_template_arguments_or_tags(lab, run, symbol, name, specs, others):
    (lab / "table").write_text(lab.run("nm app").stdout.replace(" leaf", f" {symbol}"))
    for spec in specs + others:
        assert list(flat_rows(run(f"-S table -p'{spec}'"))) == [name] * (spec in specs)


def test_names_are_safe_on_a_terminal(lab, run):
    (lab / "table").write_text(lab.run("nm app").stdout.replace(" leaf", " le\x1b[2Jaf"))
    text = run("-S table -p -q -C -r")
    assert "\x1b" not in text and text.count(r"le\x1b[2Jaf") > 6


def gprof2dot(lab, text):
    if not shutil.which("gprof2dot"):
        pytest.skip("gprof2dot is not installed; conda-forge has it")
    (lab / "report").write_text(text)
    done = lab.run("gprof2dot -n0 -e0 report")
    assert "unrecognized" not in done.stderr and "undefined" not in done.stderr
    names = dict(re.findall(r'(?m)^\t(\d+) \[.*label="(.*?)\\n', done.stdout))
    return {(names[caller], names[callee]) for caller, callee in re.findall(r"(\d+) -> (\d+)", done.stdout)}


@pytest.mark.parametrize("options", ["", "-b", "-c", "-z"])
def test_gprof2dot_reads_the_report(lab, run, options):
    assert {("main", SERVE), (SERVE, INNER), ("even", "odd"), ("descend", SERVE)} <= gprof2dot(
        lab, lab.report(f"{options} gmon.out"))


def test_gprof2dot_reads_the_report_of_a_classic_file(lab):
    lab.cc("-pg call_cycle.c -o app")
    lab.run("./app")
    assert {("main", "odd"), ("even", "odd"), ("descend", "leaf")} <= gprof2dot(lab, lab.report("app"))


def test_sampled_cycles_and_calls_counted_at_the_symbol(lab):
    out, app, _ = build(lab)
    library = out.object(lab / "libserve.so", libcalls=True)
    out.calls(app["main"], library["serve"], 7, gmon_writer.LIBCALL)
    out.sample([app[name] for name in "main odd even odd odd".split()], 1)
    out.sample([app["main"], library["serve"]], 1)
    out.save(lab / "gmon.out")
    text = lab.report("-b gmon.out")
    assert flat_rows(text)[f"{SERVE} *"][2] == 7 and "* Only calls through the dynamic symbol" in text
    assert graph_entries(text)["odd"].parents["even"] == (1, 0, "0/0")
    assert gprof2dot(lab, text) == {("main", f"{SERVE} *"), ("main", "odd"), ("odd", "even"), ("even", "odd"),
                                    ("odd", "odd")}


def stock_gprof(lab, name):
    need("gprof")
    lab.report(f"--format=gmon --object={name} -o classic gmon.out")
    return lab.run(f"gprof -b {name} classic").stdout


def test_stock_gprof_reads_a_librarys_part_with_calls_from_outside(lab, run):
    text = stock_gprof(lab, "libserve.so")
    assert flat_rows(text) == {"inner": (100, 0.7, 5), "serve": (0, 0, 5)}
    assert list(graph_entries(text)["serve"].parents) == ["_init"]
    assert lab.reporter("libserve.so classic").stderr == ""
    assert flat_rows(stock_gprof(lab, "app"))["leaf"][1:] == (1, 100)


def test_large_figures_reach_stock_gprof_whole(lab):
    out, app, library = build(lab)
    out.calls(app["main"], library["serve"], 10**10)
    out.sample([app["main"], library["serve"]], 200)
    out.save(lab / "gmon.out")
    assert flat_rows(stock_gprof(lab, "libserve.so")) == {"serve": (100, 200, 10**10)}


def test_a_classic_file_is_of_one_object(lab, run):
    assert "one object, not 2" in lab.reporter("--format=gmon --object=* -o out gmon.out", status=1).stderr
    assert not (lab / "out").exists()


def test_a_slash_in_the_label_of_a_library_does_not_part_an_arc(lab):
    out, app, _ = build(lab)
    for folder in "a", "b":
        (lab / folder).mkdir()
        library = out.object(shutil.copy(lab / "libserve.so", lab / folder))
        out.calls(app["main"], library["serve"], 1)
        out.calls(library["serve"], library["inner"], 2)
    out.save(lab / "gmon.out")
    assert set(graph_entries(lab.report("-b -qserve@a/libserve.so"))) == {"serve@a/libserve.so",
                                                                          "inner@a/libserve.so"}
    for arc, callee in [("serve@a/libserve.so/inner@a/libserve.so", "inner"), ("@a/libserve.so/", "inner"),
                        ("main@app/serve@a/libserve.so", "serve")]:
        rows = flat_rows(lab.report(f"-b -p -k {arc}"))
        assert len(rows) == 3 and f"{callee}@a/libserve.so" not in rows
