"""Classic files without --compat: gprof's faults are corrected, and every format works."""
import json
import os
import platform
import re
import struct

import pytest
from pytest import approx

from support.classic import Classic, code_symbols, flat_rows, graph_entries
from support.lab import REPORTER, need


@pytest.fixture
def traps(lab):
    lab.cc("-O0 gprof_pitfalls.c -o app")
    return Classic(lab / "app", bin_size=1)


@pytest.fixture
def cycle(lab):
    """A profile of 1.3 seconds, in which the cycle's 10 calls of leaf stand against 30 others."""
    lab.cc("call_cycle.c -o app")
    out = Classic(lab / "app").sample("leaf", 100).sample("odd", 10).sample("even", 20)
    out.call("main", "odd", 2).call("odd", "even", 10).call("even", "odd", 8).call("even", "leaf", 10)
    out.call("main", "descend", 1).call("descend", "descend", 29).call("descend", "leaf", 30)
    out.save(lab / "gmon.out")
    return out


def report(lab, out, options=""):
    out.save(lab / "gmon.out")
    return lab.report(f"-b {options} app")


def test_a_clone_keeps_its_own_time_and_calls(lab, traps):
    rows = flat_rows(report(lab, traps.sample("before.part.0", 50).call("main", "before.part.0", 3)))
    assert rows == {"before.part.0": (100, 0.5, 3)}
    assert list(flat_rows(lab.report("-b -pbefore.part.0 app"))) == ["before.part.0"]


def test_a_stripped_function_goes_by_its_address(lab, traps):
    traps.sample("private_helper", 50).call("main", "private_helper", 3)
    lab.run("objcopy --strip-symbol=private_helper app")
    assert flat_rows(report(lab, traps)) == {f"{traps.symbols['private_helper'].address:#x}@app": (100, 0.5,
                                                                                                   3)}


def test_hidden_statics_give_nothing_to_their_neighbours(lab, traps):
    traps.sample("private_helper", 30).sample("before", 10).call("main", "private_helper",
                                                                 3).call("main", "before", 1)
    text = report(lab, traps, "-a")
    assert "private_helper" not in text
    assert flat_rows(text) == {"<static>": (75, 0.3, None), "before": (25, 0.1, 1)}
    assert graph_entries(text)["main"].own.children == 0.4


def test_a_plt_stub_has_a_row_of_its_own(lab):
    lab.library("libserve.so", "serving_library.c")
    lab.cc("two_call_sites.c -lserve -o app")
    stub = int(re.search(r"(\w+) <serve@plt>:", lab.run("objdump -d app").stdout)[1], 16)
    assert list(flat_rows(report(lab, Classic(lab / "app").sample(stub, 9)))) == ["serve@plt"]


def test_markers_are_no_functions_and_the_public_alias_wins(lab, traps):
    names = set(flat_rows(report(lab, traps.call("main", "before", 1), "-z")))
    assert {"worker", "decoy"} <= names and not {"__worker", "etext", "data_start"} & names


@pytest.mark.parametrize("bin_size", [1, 3.3, 4, 50])
def test_shares_of_bins_add_up_to_the_samples(lab, traps, bin_size):
    out = Classic(lab / "app", bin_size=bin_size)
    out.bins = [7] * len(out.bins)
    out.save(lab / "gmon.out")
    data = lab.profile("app").data
    assert data["samples"] == sum(out.bins)
    assert sum(row["self_seconds"] for row in data["functions"]) == approx(sum(out.bins) / 100)


def test_granularity_is_not_rounded_down_and_an_idle_run_has_a_sensible_unit(lab):
    lab.cc("-O0 -pg gprof_pitfalls.c -o app")
    lab.run("./app")
    assert "covers 4 byte(s)" in lab.report("-b app")
    assert "ms/call" in report(lab, Classic(lab / "app").call("main", "before", 1))


def test_static_arcs_go_both_ways_and_are_real_calls(lab, traps):
    entries = graph_entries(report(lab, traps.call("main", "before", 1), "-c"))
    assert {name: line.called for name, line in entries["main"].children.items()} == {
        "before": "1/1", "before.part.0": "0/0", "private_helper": "0/0", "worker": "0/0"}


@pytest.mark.parametrize("compiler, objdump, call", [("gcc", "objdump", r"(?:addr32 )?call|bl?"),
                                                     ("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objdump",
                                                      "bl?")])
def test_static_arcs_of_a_whole_libc_are_those_of_objdump(lab, compiler, objdump, call):
    need(compiler, objdump)
    lab.cc("-static call_cycle.c -o app", compiler)
    Classic(lab / "app").call("main", "odd", 1).save(lab / "gmon.out")
    data = lab.profile("-c app").data
    starts = [int(row["address"], 16) for row in data["functions"]]
    ours = {(starts[arc["caller"]], starts[arc["callee"]]) for arc in data["arcs"]}
    sized = {it.address: it.size for it in code_symbols(lab / "app").values() if it.size
             and it.address in starts}
    # We follow a call through the PLT to an IFUNC, and objdump splits _start at a label.
    for address in re.findall(r"(?m)^(\w+) (?:i |T _start$)", lab.run("nm app").stdout):
        sized.pop(int(address, 16), None)
    theirs = set()
    for start, body in re.findall(r"(?m)^(\w+) <.*>:\n((?: .*\n|\t.*\n)*)",
                                  lab.run([objdump, "-dw", "app"]).stdout):
        theirs |= {(int(start, 16), int(target, 16))
                   for target in re.findall(rf"\t(?:{call})\s+([0-9a-f]+) <[^+\n]*>\n", body)}
    assert len(theirs) > 1000
    assert ({arc for arc in ours if set(arc) <= sized.keys()} == {arc for arc in theirs
                                                                  if set(arc) <= sized.keys()})


def test_a_filter_on_the_flat_profile_leaves_the_graph_alone(lab, cycle):
    text = lab.report("-b -Pleaf -q app")
    assert "leaf" not in flat_rows(text)
    assert graph_entries(text) == graph_entries(lab.report("-b -q app"))


def test_an_include_that_matches_nothing_says_so_and_shows_nothing(lab, cycle):
    done = lab.reporter("-b -plaef app")
    assert "'laef' matches no function" in done.stderr and flat_rows(done.stdout) == {}


def test_every_entry_is_in_the_index(lab, cycle):
    text = lab.report("-b app")
    assert set(re.findall(r"(?m)^\[\d+\]", text)) == set(re.findall(r"\[\d+\]", text.split("Index by")[1]))
    assert "] main" in text.split("Index by")[1]


def test_a_cycle_that_nothing_calls_has_an_entry(lab, cycle):
    cycle.arcs = cycle.arcs[1:3]
    assert graph_entries(report(lab, cycle))["<cycle 1 as a whole>"].own == (0.3, 0, "0+18")


def test_estimates_are_called_so_in_text_and_json(lab, cycle):
    assert "are estimates" in lab.report("-b -q app")
    profile = lab.profile("app")
    assert profile.data["estimated"] and profile["main"]["calls"] is None
    assert profile["main"]["total_seconds"] == approx(1.3) and profile["descend"]["calls"] == 30
    assert profile.arc("descend", "leaf")["seconds"] == approx(0.75)


def test_no_stacks_are_made_up(lab, cycle):
    assert sorted(lab.stacks("app")) == [(["even"], 200000), (["leaf"], 1000000), (["odd"], 100000)]


def test_every_format_takes_a_classic_file(lab, cycle):
    formats = re.findall(r"(?m)^  (\w+) ", lab.report("--help").split("Formats:")[1])
    formats.remove("pack")
    assert len(formats) > 5
    assert "gprof-multi run" in lab.reporter("--format=pack -o out app", status=1).stderr
    for name in formats:
        assert lab.reporter(f"--format={name} -o out app").stderr == ""
        assert (b"gmon" if name == "gmon" else b"leaf") in (lab / "out").read_bytes()


def test_each_file_counts_at_its_own_rate_also_in_a_sum(lab, cycle):
    Classic(lab / "app", rate=250).sample("leaf", 50).save(lab / "faster")
    assert lab.profile("app gmon.out faster")["leaf"]["self_seconds"] == approx(1.2)
    assert lab.report("-s app gmon.out faster") == ""
    assert lab.profile("app gmon.sum")["leaf"]["self_seconds"] == approx(1.2)


def test_a_sum_does_not_wrap(lab, traps):
    need("gprof")
    Classic(lab / "app", bin_size=2).sample("before", 60000).call("main", "before",
                                                                  2**32 - 1).save(lab / "gmon.out")
    lab.report("-s app gmon.out gmon.out gmon.out")
    for text in lab.report("-b app gmon.sum"), lab.run("gprof -b app gmon.sum").stdout:
        assert flat_rows(text)["before"][1:] == (1800, 3 * (2**32 - 1))


def test_a_caller_rounded_down_into_its_neighbour_is_found(lab):
    if platform.machine() != "x86_64":
        pytest.skip("the program is in x86-64 assembly")
    body = "".join(f".type {name}, @function; {name}: {code}; .size {name}, . - {name}\n" for name, code in
                   [("neighbour", ".skip 20, 0x90"), ("_start", "call callee; ret"),
                    ("callee", ".skip 22, 0x90")])
    (lab / "tight.s").write_text(".text; .globl _start; .balign 16\n" + body)
    lab.run("gcc -nostdlib -static tight.s -o app")
    out = Classic(lab / "app")
    out.low, out.high, out.bins = out.low + 4, out.low + 52, [0] * 12
    assert list(graph_entries(report(lab, out.call(out.low + 16, "callee", 1)))["callee"].parents) == [
        "_start"]


@pytest.mark.parametrize("link", ["", "-fno-pie -no-pie", "-static", "-mfentry", "-fuse-ld=lld", "-s"])
def test_real_runs_are_read_without_a_word(lab, link):
    need(*["ld.lld"] * ("lld" in link))
    if link == "-mfentry" and platform.machine() != "x86_64":
        pytest.skip("only x86 has -mfentry")
    lab.cc(f"-pg {link} call_cycle.c -o app")
    lab.run("./app")
    done = lab.reporter("-b app")
    assert done.stderr == ""
    assert sorted(filter(None, (calls for _, _, calls in flat_rows(done.stdout).values())))[-4:] == [1, 10,
                                                                                                     10, 18]


@pytest.mark.parametrize("link", ["", "-fno-pie -no-pie"])
def test_calls_into_a_library_built_with_pg_are_left_out_without_a_word(lab, link):
    (lab / "app.c").write_text("void serve (double), spare (void);\n"
                               "__attribute__ ((noinline)) void own (void) { spare (); }\n"
                               "int main (void) { serve (0); own (); own (); spare (); return 0; }\n")
    lab.library("libserve.so", "-pg serving_library.c")
    lab.cc(f"-pg -O0 {link} app.c -lserve -o app")
    lab.run("./app")
    assert lab.reporter("app").stderr == ""
    assert {row["name"]: row["calls"] for row in lab.profile("app").data["functions"] if row["calls"]} == {
        "own": 2}


@pytest.mark.parametrize("other", ["-pg -O0 call_cycle.c", "-pg gprof_pitfalls.c", "call_cycle.c"])
def test_a_profile_of_another_build_is_refused(lab, other):
    lab.cc("-pg call_cycle.c -o app")
    lab.run("./app")
    lab.cc(f"{other} -o other")
    done = lab.reporter("other gmon.out", status=1)
    assert "gmon.out: does not match other" in done.stderr and done.stdout == ""


def test_another_build_is_refused_though_its_code_is_as_long(lab):
    (lab / "order.c").write_text("void f (void), g (void);\nint main (void) { f (); g (); return 0; }\n")
    (lab / "leaves.c").write_text("void f (void) {}\nvoid g (void) {}\n")
    (lab / "gap.s").write_text('.text\n.balign 256\n.skip 256\n.section .note.GNU-stack, ""\n')
    lab.cc("-pg -fno-reorder-functions gap.s order.c leaves.c gap.s gap.s -o app")
    lab.cc("-pg -fno-reorder-functions gap.s gap.s order.c leaves.c gap.s -o other")
    lab.run("./app")
    lab.run("objcopy --only-keep-debug app app.debug")
    assert lab.reporter("app gmon.out").stderr == lab.reporter("app.debug gmon.out").stderr == ""
    assert "gmon.out: does not match other" in lab.reporter("other gmon.out", status=1).stderr


def test_ld_profile_files_are_read(lab):
    lab.library("libserve.so", "-Wl,-soname,libserve.so serving_library.c")
    lab.cc("two_call_sites.c -lserve -Wl,-z,lazy -o app")
    lab.run("./app", env={"LD_PROFILE": "libserve.so", "LD_PROFILE_OUTPUT": lab.folder})
    done = lab.reporter("-b libserve.so libserve.so.profile")
    rows = flat_rows(done.stdout)
    assert done.stderr == "" and rows["serve *"][2] == 4 and rows["inner"][1] > 0.05
    assert graph_entries(done.stdout)["serve *"].parents["<outside>"].called == "4/4"
    assert lab.profile("libserve.so libserve.so.profile")["serve"]["counted"] == "dynamic_symbol"
    assert lab.report("-b --compat libserve.so libserve.so.profile") == done.stdout
    for options in "", "--compat":
        assert "give that library" in lab.reporter(f"{options} app libserve.so.profile", status=1).stderr
    lab.report("-s libserve.so libserve.so.profile libserve.so.profile")
    summed = lab.reporter("-b libserve.so gmon.sum")
    assert summed.stderr == "" and flat_rows(summed.stdout)["serve *"][2] == 8


@pytest.mark.parametrize("layout", ["0", "bsd", "4.4bsd"])
@pytest.mark.parametrize("target", ["i386", "powerpc", "powerpc64", "aarch64"])
def test_every_layout_of_every_class_and_byte_order(lab, layout, target):
    need("clang", "ld.lld")
    lab.cc("-nostdlib -static -fuse-ld=lld -Wl,-e,main call_cycle.c -o app",
           f"clang --target={target}-linux-gnu -w" + " -mabi=elfv2" * (target == "powerpc64"))
    Classic(lab / "app").sample("leaf", 30).call("main", "leaf", 70000).save(lab / "gmon.out", layout)
    assert flat_rows(lab.report("-b app")) == {"leaf": (100, 0.3, 70000)}


def test_standard_input_and_the_default_names(lab, cycle):
    expected = lab.report("-b app")
    assert lab.run(["sh", "-c", 'cat gmon.out | "$0" -b app -', REPORTER]).stdout == expected
    os.rename(lab / "app", lab / "a.out")
    assert lab.report("-b") == expected


def test_a_profile_without_calls_says_how_to_get_them(lab, traps):
    traps.sample("before", 1).save(lab / "gmon.out")
    assert "-pg" in lab.reporter("app").stderr
    assert "gmon.out: is missing call-graph data" in lab.reporter("-q app", status=1).stderr


@pytest.mark.parametrize("damage, cause", [
    (lambda data: data[:-3], "cut off"), (lambda data: data[:70], "cut off"),
    (lambda data: data[:12], "header"),
    (lambda data: data[:4] + b"\2" + data[5:], "newer format version"),
    (lambda data: data + b"\7", "unknown kind"),
    (lambda data: b"some text, but no profile\n" * 3, "not a profile"),
    (lambda data: data[:37] + b"\xff" * 4 + data[41:], "cut off"),
    (lambda data: data[:41] + bytes(4) + data[45:], "rate"),
    (lambda data: data + b"\2" + struct.pack("<I", 2**32 - 1), "cut off"),
    (lambda data: data + data[20:21] + b"\1" + data[22:], "other addresses")])
def test_damaged_files_get_their_name_and_the_cause(lab, cycle, damage, cause):
    (lab / "bad file").write_bytes(damage((lab / "gmon.out").read_bytes()))
    done = lab.reporter(["app", "bad file"], status=1)
    assert "bad file: " in done.stderr and cause in done.stderr and done.stdout == ""


def test_many_bins_far_outside_the_code_are_quick(lab, cycle):
    cycle.high, cycle.bins = 2**50, [1] * 200000
    cycle.save(lab / "gmon.out")
    assert "2000.00" in lab.reporter("-b -p app", timeout=30).stdout


def test_the_file_format_can_be_demanded(lab, cycle):
    assert lab.report("-O magic app") == lab.report("-O auto app")
    assert "not in the format 'bsd'" in lab.reporter("-O bsd app", status=1).stderr


@pytest.mark.parametrize("options", ["-O prof", "--demangle=pascal", "-w wide", "-m -1", "-r -R map"])
def test_bad_option_values_are_wrong_usage(lab, options):
    assert "gprof-multi: " in lab.reporter(options, status=2).stderr


def test_counts_of_basic_blocks_need_l(lab, cycle):
    cycle.blocks = [(cycle.symbols["idle"].address, 77)]
    assert "idle" in re.search(r".* 77 executions", report(lab, cycle, "-C -l"))[0]
    assert "-l shows them" in lab.reporter("-C app").stderr


@pytest.mark.parametrize("closed", [pytest.param(False, marks=pytest.mark.slow), True])
def test_a_chain_or_cycle_of_100000_functions(lab, closed):
    count = 100000
    (lab / "long.s").write_text("".join(f".type f{i}, %function; f{i}: .skip 8\n" for i in range(count)))
    lab.run("gcc -nostdlib -static -Wl,-e,0 long.s -o app")
    out = Classic(lab / "app")
    out.arcs = [(out.address(f"f{i}"), out.address(f"f{(i + 1) % count}"), 1)
                for i in range(count - 1 + closed)]
    out.sample(f"f{count - 2}", 100).save(lab / "gmon.out")
    small_stack = ["sh", "-c", 'ulimit -s 256; exec "$0" "$@" app', REPORTER]
    text = lab.run(small_stack + ["-b"]).stdout
    assert ("0+100000  <cycle 1 as a whole>" in text) == closed
    assert f"\n[{count}] " in text
    assert "f99999" in lab.run(small_stack + ["--compat", "-b", "-r", "-q"]).stdout
    assert json.loads(lab.run(small_stack + ["--format=json"]).stdout)["seconds"] == approx(1)
