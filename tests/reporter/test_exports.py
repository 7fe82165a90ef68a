"""Callgrind's format, pprof's and dot, each through its real reader; and the graph of objects."""
import gzip
import json
import re
from xml.etree import ElementTree

import pytest
from pytest import approx

from support import toy
from support.gmon_writer import PROFILER, WALL, Writer
from support.lab import CXX, need
from support.objects import without_library

# main is not counted; it calls work, which calls back into the program and so into itself.
CHAINS = {
    "app.main": (0.1, 0),
    "app.main lib.work": (0.2, 3),
    "app.main lib.work lib.step": (0.8, 60),
    "app.main lib.work lib.step lib.step": (0.1, 7),
    "app.main lib.work app.callback": (0.05, 4),
    "app.main lib.work app.callback lib.work": (0.25, 4),
    "app.main lib.work plain.inner": (0.4, 0),
    "app.main plain.inner": (0.097, 0),
    "app.main plain.inner lib.step": (0.002, 0),
    "app.main app.tiny": (0.001, 1),
}
ODD = "a</script>\"q\\N&lt;;\n\x1b[31m\udcff{|}"
SHOWN = "a</script>\"q\\N&lt;;\\x0a\\x1b[31m\\xff{|}"


@pytest.fixture
def objects(lab):
    return {"app": toy.build(lab, "app", ["main", "callback", "tiny"]),
            "lib": toy.build(lab, "libwork.so", ["work", "step"]),
            "plain": toy.build(lab, "libplain.so", ["inner"])}


@pytest.fixture(params=["whole", "narrowed", "no samples", "empty", "classic"])
def arguments(request, lab, objects):
    """What to give the reporter, for each kind of profile."""
    if request.param == "classic":
        lab.cc("-pg known_calls.c -o classic")
        lab.run("./classic")
        return "classic gmon.out"
    chains = {"no samples": {chain: (0, calls) for chain, (_, calls) in CHAINS.items()}, "empty": {}}
    toy.record(lab / "gmon.out", objects, chains.get(request.param, CHAINS))
    return "--object=libwork.so gmon.out" if request.param == "narrowed" else "gmon.out"


def by_name(profile, field):
    return {row["name"]: row[field] for row in profile.data["functions"] if row[field]}


def annotate(lab, arguments, options=""):
    need("callgrind_annotate")
    lab.reporter(f"--format=callgrind -o out.callgrind {arguments}")
    done = lab.run(f"callgrind_annotate --auto=no --threshold=100 --show-percs=no {options} out.callgrind")
    assert done.stderr == ""
    return done.stdout


def annotated_seconds(text):
    rows = re.findall(r"(?m)^ *([\d,]+) +(?:\S+ )*?\S*:([^@ \n]+).* \[.*\]$", text)
    return {name: int(cost.replace(",", "")) / 1e9 for cost, name in rows if cost != "0"}


def pprof(lab, arguments, options):
    need("go")
    lab.reporter(f"--format=pprof -o out.pb {arguments}")
    return lab.run(f"go tool pprof -symbolize=none -unit=ns -nodefraction=0 {options} out.pb").stdout


def pprof_seconds(text, column):
    rows = re.findall(r"(?m)^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +([^@\n]+)", text)
    return {row[2]: int(row[column]) / 1e9 for row in rows if row[column] != "0"}


def drawing(lab, arguments):
    """The clusters' members, the nodes' lines and the edges' lines, as Graphviz draws them."""
    need("dot")
    lab.reporter(f"--format=dot -o out.dot {arguments}")
    done = lab.run("dot -Tjson out.dot")
    assert done.stderr == ""
    graph = json.loads(done.stdout)

    def lines(item):
        return [step["text"].strip() for step in item.get("_ldraw_", []) if step["op"] == "T"]
    items = graph.get("objects", [])
    names = [lines(item)[0] for item in items]
    return ({lines(item)[0]: {names[node] for node in item["nodes"]} for item in items if "nodes" in item},
            {lines(item)[0]: lines(item)[1:] for item in items if "nodes" not in item},
            {(names[edge["tail"]], names[edge["head"]]): lines(edge) for edge in graph.get("edges", [])})


def test_callgrind_self_times_equal_the_json(lab, arguments):
    profile, text = lab.profile(arguments), annotate(lab, arguments)
    assert annotated_seconds(text) == approx(by_name(profile, "self_seconds"))
    total = re.search(r"([\d,.]+) +PROGRAM TOTALS", text)[1].replace(",", "").replace(".", "0")
    assert int(total) / 1e9 == approx(profile.data["seconds"])


def test_pprof_self_times_equal_the_json(lab, arguments):
    profile, text = lab.profile(arguments), pprof(lab, arguments, "-top")
    assert pprof_seconds(text, 0) == approx(by_name(profile, "self_seconds"))
    assert int(re.search(r"of (\d+)(ns)? total", text)[1]) / 1e9 == approx(profile.data["seconds"])


def test_dot_figures_equal_the_json(lab, arguments):
    profile = lab.profile(arguments)
    _, nodes, edges = drawing(lab, f"--dot-threshold=0 {arguments}")
    assert len(edges) == len(profile.data["arcs"])
    assert set(nodes) == {row["name"] for row in profile.data["functions"]}
    for row in profile.data["functions"]:
        text = " ".join(nodes[row["name"]])
        assert re.findall(r"(\d+) call", text) == ([] if row["calls"] is None else [str(row["calls"])])
        assert [float(seconds) for seconds in re.findall(r"(\S+) s ", text)] == approx(
            [row["total_seconds"], row["self_seconds"]] if profile.data["seconds"] else [], abs=6e-4)


def test_totals_count_recursion_once(lab, objects):
    toy.record(lab / "gmon.out", objects, {key: CHAINS[key] for key in CHAINS if "inner lib" not in key})
    totals = approx(by_name(lab.profile(), "total_seconds"))
    assert annotated_seconds(annotate(lab, "gmon.out", "--inclusive=yes")) == totals
    assert pprof_seconds(pprof(lab, "gmon.out", "-top"), 1) == totals


def test_callgrind_counts_are_exact_or_marked(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    text = annotate(lab, "gmon.out", "--tree=calling")
    calls = re.findall(r"> +\S*:(.*) \((\d+)x\)", text)
    assert sorted(calls) == sorted([
        ("work@libwork.so", "3"), ("work@libwork.so", "4"), ("step@libwork.so", "60"),
        ("step@libwork.so", "7"), ("callback", "4"), ("tiny", "1"), ("step@libwork.so (not counted)", "1"),
        ("inner@libplain.so (not counted)", "1"), ("inner@libplain.so (not counted)", "1")])


def test_callgrind_shows_callers_from_other_source_files(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    assert re.search(r"< \S*app.c:main \(3x\).*\n(.*<.*\n)*.*\* +\S*libwork.c:work@",
                     annotate(lab, "gmon.out", "--tree=caller"))


def test_callgrind_puts_time_on_its_source_line(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    assert re.search(r"902,000,000 +int step \(void\)", annotate(lab, "gmon.out", "--auto=yes"))


def test_pprof_has_mappings_files_and_thread_labels(lab, objects):
    out = Writer()
    app, lib = toy.program(out, objects["app"], objects["lib"], rank=0, clock=WALL)
    out.sample([app["main"], lib["work"]], 0.25, thread=out.thread("reader", 7))
    out.sample([app["main"], lib["work"]], 0.5, thread=out.thread("writer", 8))
    out.sample([app["main"], PROFILER], 0.125)
    out.save(lab / "gmon.out")
    top = pprof(lab, "gmon.out", "-top -tagfocus=thread=writer")
    assert pprof_seconds(top, 0) == {"work": 0.5, "<profiler>": 0.125}
    assert "File: app" in top and "Type: wall" in top
    raw = pprof(lab, "gmon.out", "-raw")
    assert "rank:[0]" in raw and str(objects["lib"]) in raw
    assert re.search(r"work@libwork.so \S*/libwork.c", raw)


def test_a_pprof_file_is_gzipped_if_its_name_says_so(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    for name in "out.pb", "out.pb.gz":
        lab.report(f"--format=pprof -o {name} gmon.out")
    assert gzip.decompress((lab / "out.pb.gz").read_bytes()) == (lab / "out.pb").read_bytes()


def test_without_zlib_no_gz_file_is_left(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    done = lab.reporter("--format=pprof -o out.pb.gz", status=1, env=without_library(lab, "libz.so.1"))
    assert "needs libz.so.1" in done.stderr and not list(lab.folder.glob("*out.pb*"))


def test_dot_has_short_names_that_differ_unless_full_ones_are_asked_for(lab):
    (lab / "app.cc").write_text("namespace ns { int f (int) { return 1; } int f (char) { return 2; }\n"
                                "int g (long) { return 3; } }\n")
    lab.library("app", "app.cc", CXX)
    chains = {f"app.{name}": (1, 0) for name in ("_ZN2ns1fEi", "_ZN2ns1fEc", "_ZN2ns1gEl")}
    toy.record(lab / "gmon.out", {"app": lab / "app"}, chains)

    def names(options):
        return set(re.findall(r'f\d+ \[label="(.*?)\\n', lab.report(f"--format=dot {options}")))
    assert names("") == {"ns::f(int)", "ns::f(char)", "ns::g"}
    assert names("--full-names") == {"ns::f(int)", "ns::f(char)", "ns::g(long)"}


def test_dot_has_a_cluster_for_each_object_and_prunes(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    clusters, _, edges = drawing(lab, "gmon.out")
    assert clusters == {"app": {"main", "callback"}, "libwork.so": {"work", "step"}, "libplain.so": {"inner"}}
    assert edges["work", "step"] == ["0.900 s", "60 calls"]
    assert edges["work", "inner"] == ["0.400 s"]
    clusters, _, _ = drawing(lab, "--dot-threshold=45% gmon.out")
    assert clusters == {"app": {"main"}, "libwork.so": {"work", "step"}}
    assert "left out: 3" in (lab / "out.dot").read_text()


def test_dot_prunes_by_calls_where_there_is_no_time(lab, objects):
    toy.record(lab / "gmon.out", objects, {"app.main lib.work": (0, 1), "lib.work lib.step": (0, 1000)})
    assert set(drawing(lab, "gmon.out")[1]) == {"work", "step"}


@pytest.mark.parametrize("value", ["", "x", "-1", "nan", "inf", "5 5"])
def test_a_bad_threshold_is_wrong_usage(lab, value):
    assert "--dot-threshold" in lab.reporter(["--format=dot", f"--dot-threshold={value}"], status=2).stderr


def test_the_graph_of_objects_takes_a_sample_once_for_a_pair(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    want = [("app", "libwork.so", "1.800", "7"), ("libwork.so", "libplain.so", "0.400", "-"),
            ("libwork.so", "app", "0.300", "4"), ("app", "libplain.so", "0.099", "-"),
            ("libplain.so", "libwork.so", "0.002", "-")]
    rows = re.findall(r"(\S+) +(\S+) +(\S+) -> (\S+)", lab.report("--object-graph gmon.out"))[1:]
    assert [(caller, callee, seconds, calls) for seconds, calls, caller, callee in rows] == want
    assert [(arc["caller"], arc["callee"], f"{arc['seconds']:.3f}", str(arc["calls"] or "-"))
            for arc in lab.profile().data["object_arcs"]] == [
                (str(lab / caller), str(lab / callee), *figures) for caller, callee, *figures in want]
    assert drawing(lab, "--object-graph gmon.out")[2] == {
        (caller, callee): [f"{seconds} s"] + [f"{calls} calls"] * (calls != "-")
        for caller, callee, seconds, calls in want}


def test_narrowing_keeps_the_time_of_calls_into_an_object(lab, objects):
    toy.record(lab / "gmon.out", objects, CHAINS)
    text = lab.report("--object-graph --object=libwork.so gmon.out")
    assert re.search(r"1.802 +7\+ +<outside> -> libwork.so", text)


def test_odd_names_stay_text(lab, objects):
    name = ODD.replace("/", "")
    toy.build(lab, "libwork.so", ["work", "step"], flags=["-fvisibility=hidden"])
    lab.run(["objcopy", "--redefine-sym", f"work={ODD}", "--redefine-sym", f"step={'é' * 20000}",
             objects["lib"], name])
    for profile, seconds in ("old", 1), ("gmon.out", 2):
        out = Writer()
        for rank in range(2):
            app, lib, odd = toy.program(out, objects["app"], objects["lib"], lab / name,
                                        command=[ODD], host=ODD, rank=rank)
            out.thread("\x1b\n\udcff")
            frames = [odd.at(lib[symbol].address - lib.bias) for symbol in ("step", "work")]
            out.sample([app["main"], *frames], seconds)
        out.save(lab / profile)
    label = f"{SHOWN}@{SHOWN.replace('/', '')}"
    texts = [annotate(lab, "gmon.out"), pprof(lab, "gmon.out", "-top"), lab.report("--diff=old gmon.out"),
             lab.report("gmon.out").split("Flat profile")[0]]
    for text in texts:
        assert label in text
    assert SHOWN in drawing(lab, "--full-names gmon.out")[1]
    ElementTree.fromstring(lab.run("dot -Tsvg out.dot").stdout)
    texts += [lab.report("--object-graph gmon.out"), pprof(lab, "gmon.out", "-tags"),
              lab.reporter("--diff=old --fail-on-time=1 gmon.out", status=3).stderr]
    assert not any(re.search("[\x1b\udcff]", text) for text in texts)
    changes = lab.profile("--diff=old gmon.out").data["diff"]["functions"]
    assert changes[0]["name"] == ODD.replace("\udcff", "\\xff")


def test_gprof2dot_draws_true_totals_from_folded_stacks(lab, objects):
    need("gprof2dot")
    toy.record(lab / "gmon.out", objects, {"app.main lib.work": (1, 9), "app.main plain.inner": (3, 0)})
    lab.report("--format=folded -o stacks gmon.out")
    totals = re.findall(r'label="(\w+)\S*?\\n([\d.]+)%', lab.run("gprof2dot -f collapse stacks").stdout)
    assert dict(totals) == {"main": "100.00", "work": "25.00", "inner": "75.00"}
