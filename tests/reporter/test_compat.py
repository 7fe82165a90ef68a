"""--compat prints what the installed gprof prints, on seeded random programs and call graphs."""
import os
import random

import pytest

from support.classic import Classic
from support.lab import need

SEEDS = int(os.environ.get("COMPAT_SEEDS", "2"))
CLANG = "clang -fuse-ld=lld --target="
TARGETS = {"x86-64": "gcc", "pie": "gcc -fpie -static-pie", "i386": "gcc -m32 -fno-pie",
           "aarch64": CLANG + "aarch64-linux-gnu", "aarch64-big": CLANG + "aarch64_be-linux-gnu",
           "powerpc": CLANG + "powerpc-linux-gnu"}
FILES = ["one.c", "two.c", "three.c"]
# Whether gprof gives samples to the last symbol is an accident, so none come near it.
ENDING = "void end_gap (void) { v++; v++; v++; v++; }\nvoid end_mark (void) {}\n"
FLAGS = "-z -a -D -T -L -l -c --inline-file-names --no-demangle -p -q -C -i -P -Q -B".split()


def gprof_for(lab, target="x86-64"):
    tool = "aarch64-linux-gnu-gprof" if "aarch64" in target else "gprof"
    need(tool, *["clang", "ld.lld"] * ("clang" in TARGETS[target]))
    if " 2.40" not in lab.run([tool, "-v"]).stdout:
        pytest.skip(f"{tool} is not of version 2.40")
    return tool


def write_program(lab, dice):
    """Files of functions of every binding, with aliases, labels and C++ names."""
    shapes = ["f{}", "f{}", "_f{}", "__f{}", "a_rather_long_name_of_a_function_{}", "_ZN2ns1gILi{}EEEvi"]
    names = ["mcount", "_start"] + [dice.choice(shapes).format(i) for i in range(dice.randint(4, 24))]
    for file in FILES:
        own = names[FILES.index(file)::3] + ["twin"]
        kinds = [dice.choice(["", "", "static", "__attribute__ ((weak))"]) for _ in own[2:]]
        kinds = ["", *kinds, "static"]
        text = "static volatile int v;\n"
        text += "".join(f"{kind} __attribute__ ((used)) void {name} (void);\n" for name,
                        kind in zip(own, kinds))
        for name in own:
            steps = ["v++;"] + [dice.choice(["v++;", f"{dice.choice(own)} ();"])
                                for _ in range(dice.randint(0, 4))]
            text += f"void {name} (void)\n{{\n" + "\n".join(steps) + "\n}\n"
            if dice.random() < 0.2 and name != "twin":
                alias = dice.choice(["", "_", "__"]) + f"alias{name}"
                text += f'void {alias} (void) __attribute__ ((alias ("{name}")));\n'
        (lab / file).write_text(text + ENDING * (file == FILES[-1]))
    return names + ["twin"]


def write_profile(lab, dice, name, bin_size):
    out = Classic(lab / "app", dice.choice([100, 100, 1000, 60]), bin_size)
    code = [symbol for symbol in out.symbols.values() if symbol.size and not symbol.name.startswith("end_")]

    def place():
        symbol = dice.choice(code)
        return symbol.address + dice.randrange(symbol.size)
    for _ in range(dice.choice([0, 3, 40])):
        out.sample(place(), dice.choice([1, 1, 2, 10, 500]))
    for _ in range(dice.randint(1, dice.choice([1, 3]) * len(code))):
        out.call(place(), place(), dice.choice([0, 1, 1, 2, 7, 1000, 2**32 - 1]))
    out.save(lab / name, dice.choice(["1", "1", "1", "0"]))


def random_options(dice, names, target):
    def spec():
        return dice.choice([dice.choice(names)] * 6
                           + [*FILES, "two.c:twin", "missing", str(dice.randint(15, 50))])
    options = []
    for _ in range(dice.randint(0, 3)):
        options += dice.choice([[dice.choice(FLAGS)]] * 3 + [
            [f"-{dice.choice('pPqQCZ')}{spec()}"], [f"-{dice.choice('nNeEfF')}", spec()],
            [dice.choice(["-k", "-k", "-q", "-Q"]) + f"{dice.choice(names)}/{dice.choice(names + ['', ''])}"],
            ["-w", str(dice.choice([1, 40, 132]))]])
    # gprof cannot read the code of these targets.
    return [option for option in options if option != "-c" or target not in ("powerpc", "aarch64-big")]


def same_output(lab, gprof, arguments):
    theirs = lab.run([gprof, "-b"] + arguments, status=None)
    if theirs.returncode < 0 and "-c" in arguments:
        # gprof reads past the code and can die of it, and then it is no oracle.  We must still not fail.
        assert lab.report(["--compat", "-b"] + arguments)
        return
    ours = lab.reporter(["--compat", "-b"] + arguments, status=theirs.returncode)
    assert ours.stdout.split("\n") == theirs.stdout.split("\n"), " ".join(arguments)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("target", TARGETS)
def test_random_call_graphs_print_the_same_bytes(lab, target, seed):
    gprof, dice = gprof_for(lab, target), random.Random(f"{target} {seed}")
    names = write_program(lab, dice)
    static = "" if "pie" in target else "-static"
    lab.run(f"{TARGETS[target]} {static} -g -O0 -nostdlib -Wno-attribute-alias -w {' '.join(FILES)} -o app")
    for _ in range(6):
        bin_size, files = dice.choice([2, 4, 4, 3.7, 25]), ["first", "second"][:dice.randint(1, 2)]
        for name in files:
            write_profile(lab, dice, name, bin_size)
        for _ in range(8):
            same_output(lab, gprof, random_options(dice, names, target) + ["app"] + files)


@pytest.mark.parametrize("link", ["", "-fno-pie -no-pie", pytest.param("-static", marks=pytest.mark.slow)])
def test_real_runs_print_the_same_bytes(lab, link):
    gprof = gprof_for(lab)
    lab.cc(f"-pg {link} call_cycle.c -o app")
    # gprof keeps or drops these by accident.
    lab.run("objcopy --wildcard --strip-symbol=*.constprop.* app")
    lab.run("./app")
    for options in ["", "-z", "-c", "-T", "-C -z", "-l", "-l -C", "-l -peven", "-a",
                    "-A", "-A -l -x", "-A -m 9 -t 2", "-Aeven"]:
        same_output(lab, gprof, options.split() + ["app"])


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("dwarf", ["-gdwarf-4", "-gdwarf-5"])
def test_code_from_headers_has_the_places_that_gprof_gives_it(lab, dwarf, level):
    gprof = gprof_for(lab)
    (lab / "first.h").write_text(
        "static volatile int v;\n"
        "__attribute__ ((noinline)) static void first (void) { v++; }\n"
        "static inline void inner (int n) { if (n) v += n; }\n")
    (lab / "app.c").write_text(
        '#include "first.h"\n'
        "__attribute__ ((noinline)) void outer (int n) { first (); v--; inner (n); }\n"
        "int main (void) { for (int i = 0; i < 3; i++) outer (v); inner (v); return 0; }\n")
    lab.cc(f"-pg {dwarf} {level} app.c -o app")
    lab.run("./app")
    for options in "", "-C", "--inline-file-names", "-l", "-l -z -p":
        same_output(lab, gprof, options.split() + ["app"])
    assert "first.h:2: (first:" in lab.report("-C app")


def test_lines_of_a_local_cxx_function_bear_its_symbol(lab):
    gprof = gprof_for(lab)
    (lab / "app.cc").write_text("static volatile int v;\nstatic void\nlocal (int n)\n{\n  v = n;\n}\n"
                                "int main () { local (1); }\n")
    lab.cc("-pg -O0 app.cc -o app", "g++")
    lab.run("./app")
    same_output(lab, gprof, "-l -z -p app".split())


def test_unused_sources_are_annotated_with_z(lab):
    gprof = gprof_for(lab)
    (lab / "spare.c").write_text("void spare (void) {}\n")
    lab.cc("-pg call_cycle.c spare.c -o app")
    lab.run("./app")
    for options in "-A", "-A -z":
        ours, theirs = lab.report(f"--compat -b {options} app"), lab.run(f"{gprof} -b {options} app").stdout
        assert ("spare.c" in ours) == ("-z" in options)
        assert sorted(ours.split("\n")) == sorted(theirs.split("\n"))


@pytest.mark.parametrize("layout", ["0", "1", "bsd", "4.4bsd"])
def test_every_layout_prints_the_same_bytes(lab, layout):
    gprof = gprof_for(lab)
    lab.cc("call_cycle.c -o app")
    out = Classic(lab / "app", 250).sample("odd", 7).sample("leaf", 30).call("main", "odd", 2).call("odd",
                                                                                                    "leaf", 9)
    out.blocks, out.unit = [(out.address("odd"), 5), (out.address("main"), 1)], b"page faults"
    out.save(lab / "gmon.out", layout)
    for options in "", "-i", "-T", "-C -l":
        same_output(lab, gprof, options.split() + ["app"])


@pytest.mark.parametrize("missing", ["bins", "arcs", "bins arcs"])
def test_profiles_that_lack_a_kind_of_record_print_the_same_bytes(lab, missing):
    gprof = gprof_for(lab)
    lab.cc("call_cycle.c -o app")
    out = Classic(lab / "app").sample("odd", 7).call("main", "odd", 2)
    for kind in missing.split():
        setattr(out, kind, [])
    out.save(lab / "gmon.out")
    for options in "", "-p", "-q", "-z", "-T", "-c", "-i":
        same_output(lab, gprof, options.split() + ["app"])


def test_an_external_symbol_table_and_a_sum_print_the_same_bytes(lab):
    gprof = gprof_for(lab)
    lab.cc("-pg call_cycle.c -o app")
    lab.run("./app")
    (lab / "table").write_text(lab.run("nm app").stdout.replace("leaf", "renamed"))
    same_output(lab, gprof, "-z -S table app".split())
    lab.run([gprof, "-s", "app", "gmon.out", "gmon.out"])
    theirs = lab.run([gprof, "-b", "app", "gmon.sum"]).stdout
    assert lab.report("--compat -s app gmon.out gmon.out") == ""
    assert lab.run([gprof, "-b", "app", "gmon.sum"]).stdout == theirs


def test_link_orders_hold_the_same_names(lab):
    gprof = gprof_for(lab)
    lab.cc("-pg call_cycle.c -o app")
    lab.run("./app")
    (lab / "map").write_text("a.o:0000 T odd\nb.o:0000 T leaf\nc.o:0000 T idle\nd.o:0000 T main\n")
    for options in "-r", "-R map":
        ours = lab.report(f"--compat {options} app").split()
        assert sorted(ours) == sorted(set(lab.run(f"{gprof} {options} app").stdout.split()))
    ours, theirs = lab.report("--compat -r app").split(), lab.run(f"{gprof} -r app").stdout.split()
    assert set(ours[:4]) == {"odd", "even", "leaf", "descend"} and ours[4:] == theirs[4:]
