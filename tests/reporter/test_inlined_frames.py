"""The chain of inlined functions at an address, against llvm-symbolizer."""
import json
import os
import random
import shutil
from typing import NamedTuple

import pytest

from support.lab import need, programs_beside
from support.objects import ask, functions, patch, section, symbols, system_library

PROGRAMS = programs_beside(__file__)
SMALL = "hidden_function.c class_methods.cc"


class Frame(NamedTuple):
    name: str
    declaration: str
    call: str


def frames_at(lab, file, addresses, folders=()):
    """For each address, its frames from the outermost, and its line."""
    result = ask(lab, ["frames", file, *folders], map(hex, addresses))
    assert result.stderr == ""
    rows = [line.split("\t")[1:] for line in result.stdout.splitlines()]
    return [([Frame(*row[at:at + 3]) for at in range(0, len(row) - 1, 3)], row[-1]) for row in rows]


def some_addresses(lab, file, count=4000):
    every = [at for name, start, size in functions(lab, file) if name for at in range(start, start + size)]
    return random.Random(1).sample(every, min(count, len(every)))


def short_place(place):
    return "" if place.endswith(":0") else os.path.basename(place)


def is_same_function(ours, theirs):
    """Where DWARF has no mangled name, LLVM gives the bare one."""
    return ours == theirs or ours.endswith("::" + theirs) or (
        ours.startswith("_Z") and not theirs.startswith("_Z") and theirs.split("<")[0] in ours)


def compare_with_llvm(lab, file, least_inlined):
    need("llvm-symbolizer")
    addresses = some_addresses(lab, file)
    (lab / "addresses").write_text("".join(f"{address:#x}\n" for address in addresses))
    with open(lab / "addresses") as questions:
        said = lab.run(["llvm-symbolizer", "--inlines", "--no-demangle", "--output-style=JSON", "-e", file],
                       stdin=questions).stdout
    answers = frames_at(lab, file, addresses)
    for address, (frames, line), text in zip(addresses, answers, said.splitlines(), strict=True):
        theirs = json.loads(text)["Symbol"][::-1]
        assert [short_place(place) for place in [frame.call for frame in frames] + [line]] == [
            short_place(f"{frame['FileName']}:{frame['Line']}") for frame in theirs], hex(address)
        for ours, their in zip(frames, theirs[1:]):
            assert is_same_function(ours.name, their["FunctionName"]), hex(address)
    assert sum(bool(frames) for frames, _ in answers) >= least_inlined
    return {frame for frames, _ in answers for frame in frames}


@pytest.mark.parametrize("command", ["g++ -gdwarf-5", *(pytest.param(it, marks=pytest.mark.slow) for it in [
    "g++ -gdwarf-4", "g++ -flto", "clang++ -gdwarf-4", "clang++ -gdwarf-5", "clang++ -flto -fuse-ld=lld"])])
def test_the_standard_library_agrees_with_llvm(lab, command):
    need(command.split()[0], "ld.lld")
    lab.library("lib.so", "inlined_library.cc", command)
    frames = compare_with_llvm(lab, "lib.so", 2000)
    assert [(frame.declaration, frame.call) for frame in frames if "with_tax" in frame.name] == [
        (f"{PROGRAMS}/inlined_library.cc:25", f"{PROGRAMS}/inlined_library.cc:38")]
    if command.startswith("g++"):
        names = {frame.name for frame in frames}
        assert "shop::(anonymous namespace)::basket::total" in names
        assert len({(frame.name, frame.declaration) for frame in frames
                    if frame.name.startswith("shop::checkout::{lambda")}) == 2


def test_two_lambdas_on_one_line_have_two_names(lab):
    line = "long f (int n) { return both (n, [] (int x) { return x % 7; }, [] (int x) { return x % 9; }); }"
    (lab / "two.cc").write_text(
        f"template <class A, class B> long both (long n, A a, B b) {{ return a (n) * b (n); }}\n{line}\n")
    lab.library("lib.so", "two.cc", "g++")
    names = {frame.name for frame in compare_with_llvm(lab, "lib.so", 10)}
    assert {name for name in names if name.startswith("f::")} == {
        f"f::{{lambda in column {at + 2}}}::operator()" for at in (line.index("[]"), line.rindex("[]"))}


@pytest.mark.slow
def test_rust_agrees_with_llvm(lab):
    need("rustc")
    lab.run(["rustc", "-O", "-g", PROGRAMS / "inlined_words.rs", "-o", "app"])
    compare_with_llvm(lab, "app", 2000)


@pytest.mark.slow
def test_go_agrees_with_llvm(lab):
    need("go")
    lab.run(["go", "build", "-o", "app", PROGRAMS / "inlined_sum.go"], env={"GOCACHE": lab / "cache"})
    compare_with_llvm(lab, "app", 200)


def test_fortran_agrees_with_llvm(lab):
    need("gfortran")
    lab.run(["gfortran", "-O2", "-g", "-fPIC", "-shared", PROGRAMS / "inlined_module.f90", "-o", "lib.so"])
    assert {frame.name for frame in compare_with_llvm(lab, "lib.so", 10)} == {"kinetic", "square"}


@pytest.mark.slow
def test_libc_agrees_with_llvm(lab):
    libc = system_library(lab, "libc.so.6")
    if "_int_malloc" not in {function.name for function in functions(lab, libc)}:
        pytest.skip("libc6-dbg is not installed")
    compare_with_llvm(lab, libc, 500)


def build_small(lab, compiler, flags=""):
    """Build lib.so from two units, and return the frames at all its addresses."""
    need(compiler.split()[0])
    for source in SMALL.split():
        lab.cc(f"-c -fPIC -ffunction-sections {flags} {source} -o {source}.o", compiler)
    lab.library("lib.so", [f"{source}.o" for source in SMALL.split()], "gcc")
    return all_frames(lab)


def all_frames(lab, folders=()):
    answers = frames_at(lab, "lib.so", some_addresses(lab, "lib.so"), folders)
    assert any([frame.name for frame in frames] == ["middle", "innermost"] for frames, _ in answers)
    return answers


@pytest.mark.parametrize("types", ["", "-fdebug-types-section"])
@pytest.mark.parametrize("compiler, packer", [
    ("gcc -gdwarf-4", "dwp"), ("gcc -gdwarf-5", None), ("clang -gdwarf-4", "llvm-dwp"),
    ("clang -gdwarf-5", "llvm-dwp")])
def test_split_dwarf_and_its_package_give_the_same_frames(lab, compiler, packer, types):
    whole = build_small(lab, compiler)
    assert build_small(lab, compiler, f"-gsplit-dwarf {types}") == whole
    if packer:
        need(packer)
        lab.run([packer, "-o", "lib.so.dwp", *lab.folder.glob("*.dwo")])
        for part in lab.folder.glob("*.dwo"):
            part.unlink()
        assert all_frames(lab) == whole
        os.renames(lab / "lib.so.dwp", lab / "store/lib.so.dwp")
        assert all_frames(lab, ["store"]) == whole


@pytest.mark.parametrize("options", ["", "-m shared.debug", "-m shared.debug --dwarf-5"])
def test_dwz_changes_no_frame(lab, options):
    need("dwz")
    whole = build_small(lab, "gcc")
    shutil.copy(lab / "lib.so", lab / "twin.so")
    lab.run(f"dwz {options} lib.so twin.so")
    assert all_frames(lab) == whole


def test_a_unit_that_is_not_asked_about_is_not_read(lab):
    build_small(lab, "gcc")
    offset, size = section(lab, "lib.so", ".debug_info")
    patch(lab / "lib.so", offset + size - 100, "100s", b"\xfe" * 100)
    known = symbols(lab, "lib.so")
    step = known["hidden_step"]
    assert any(frames for frames, _ in frames_at(lab, "lib.so", range(step.start, step.start + step.size)))
    assert "damaged" in ask(lab, ["frames", "lib.so"], [hex(known["_ZN5model6solver4stepEi"].start)]).stderr
