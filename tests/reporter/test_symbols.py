"""Which function an address is in, and what that function is called."""
import os
import random
import re
import shutil

import pytest

from support.lab import need
from support.objects import (ask, ask_at, build_id, functions, nm, patch, section, symbols, system_library,
                             without_library)

AARCH64 = "aarch64-linux-gnu-gcc"


def drop_section_headers(path):
    patch(path, 0x28, "<Q", 0)
    patch(path, 0x3c, "<HH", 0, 0)


@pytest.mark.parametrize("compiler, kind", [
    ("gcc", "64\tlittle"),
    ("clang --target=i686-linux-gnu -fuse-ld=lld", "32\tlittle"),
    ("clang --target=thumbv7-linux-gnueabihf -fuse-ld=lld", "32\tlittle"),
    ("clang --target=powerpc-linux-gnu -fuse-ld=lld", "32\tbig"),
    (f"{AARCH64} -mbig-endian", "64\tbig")])
def test_any_class_byte_order_and_cpu_is_read(lab, compiler, kind):
    need(compiler.split()[0], "ld.lld")
    lab.library("lib.so", "-nostdlib -Wl,-soname,libwork.so.1 hidden_function.c", compiler)
    assert ask(lab, ["facts", "lib.so"], []).stdout == f"{kind}\tlibwork.so.1\tplain\n"
    step = symbols(lab, "lib.so")["hidden_step"]
    start = step.start & ~1 if "thumb" in compiler else step.start
    for answer in ask_at(lab, "lib.so", [start, start + step.size - 1]):
        assert answer[:3] == (start, step.size, "hidden_step")
        assert answer.declaration.endswith("hidden_function.c:34")


@pytest.mark.parametrize("flags", ["-pg", "-finstrument-functions"])
def test_an_object_that_imports_a_hook_is_instrumented(lab, flags):
    lab.library("lib.so", f"{flags} hidden_function.c")
    assert ask(lab, ["facts", "lib.so"], []).stdout.endswith("\tinstrumented\n")


@pytest.mark.parametrize("hash_style, has_headers", [("gnu", True), ("gnu", False), ("sysv", False)])
def test_a_stripped_function_has_its_own_start_and_no_name(lab, hash_style, has_headers):
    lab.library("lib.so", f"-fno-toplevel-reorder -Wl,--hash-style={hash_style} hidden_function.c")
    known = [symbols(lab, "lib.so")[name] for name in ("first", "hidden_step", "last")]
    lab.run("strip lib.so")
    if not has_headers:
        drop_section_headers(lab / "lib.so")
    answers = ask_at(lab, "lib.so", [symbol.start + symbol.size - 1 for symbol in known])
    assert [answer[:3] for answer in answers] == [
        (symbol.start, symbol.size, name) for symbol, name in zip(known, ["first", "", "last"])]


def test_stripped_code_without_unwind_data_is_in_no_function(lab):
    lab.library("lib.so", "-fno-asynchronous-unwind-tables hidden_function.c sizeless_symbols.s")
    known = symbols(lab, "lib.so")
    lab.run("strip lib.so")
    answers = ask_at(lab, "lib.so", [known["hidden_step"].start + 1, known["no_type"].start + 1])
    assert [answer[:3] for answer in answers] == [(0, 0, "")] * 2


@pytest.mark.parametrize("compiler", ["gcc", AARCH64])
def test_assembly_without_sizes_reaches_the_next_function(lab, compiler):
    need(compiler)
    lab.library("lib.so", "-nostdlib sizeless_symbols.s", compiler)
    start = symbols(lab, "lib.so")["no_size"].start
    assert [(name, at - start, size) for name, at, size in functions(lab, "lib.so")] == [
        ("no_size", 0, 16), ("no_type", 16, 16), ("unwound", 32, 16), ("sized", 64, 16)]


def test_mapping_symbols_name_nothing(lab):
    need(AARCH64)
    lab.library("lib.so", "hidden_function.c", AARCH64)
    assert "$x" in lab.run("readelf -s lib.so").stdout
    assert not [name for name, _, _ in functions(lab, "lib.so") if name.startswith("$")]


@pytest.mark.parametrize("flags, strip", [
    ("", "-g"), ("-fuse-ld=lld", ""), ("-fno-asynchronous-unwind-tables", "")])
def test_a_cold_part_belongs_to_the_right_function_of_its_name(lab, flags, strip):
    need("ld.lld")
    for entry in "abc":
        lab.cc(f"-c -fPIC {flags} -DENTRY={entry} cold_parts.c -o {entry}.o", "gcc")
    lab.library("lib.so", f"{flags} a.o b.o c.o", "gcc")
    hot, cold = ([symbol for symbol in sorted(nm(lab, "lib.so")) if symbol.name == name]
                 for name in ("check", "check.cold"))
    assert len(hot) == len(cold) == 3
    if strip:
        lab.run(f"strip {strip} lib.so")
    answers = ask_at(lab, "lib.so", [part.start + part.size - 1 for part in cold])
    assert [(answer.name, answer.start) for answer in answers] == [("check", part.start) for part in hot]


def test_other_clones_are_functions_of_their_own(lab):
    lab.library("lib.so", "-DHIDDEN=step hidden_function.c")
    lab.run("objcopy --redefine-sym step=last.constprop.0 lib.so")
    assert {"last", "last.constprop.0"} <= {name for name, _, _ in functions(lab, "lib.so")}


@pytest.mark.parametrize("debug_file_only", [False, True])
def test_the_public_name_wins_in_libc(lab, debug_file_only):
    libc = system_library(lab, "libc.so.6")
    if debug_file_only:
        libc = f"/usr/lib/debug/.build-id/{build_id(lab, libc)[:2]}/{build_id(lab, libc)[2:]}.debug"
        if not os.path.exists(libc):
            pytest.skip("libc6-dbg is not installed")
    names = {name for name, _, _ in functions(lab, libc)}
    assert {"usleep", "malloc", "free", "read", "open", "fopen", "strchr", "strtol", "signal", "raise",
            "pthread_create", "pthread_mutex_lock", "clock_nanosleep", "fallocate",
            "__libc_start_main"} <= names
    assert not [name for name in names if "@GLIBC" in name or name.endswith(".cold")]


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ""), ("gcc", "-Wl,-z,now"), ("gcc", "-fcf-protection -Wl,-z,ibtplt"), ("gcc", "-fuse-ld=lld"),
    ("gcc", "-fuse-ld=lld -fcf-protection -Wl,-z,force-ibt"), (AARCH64, ""),
    (AARCH64, "-mbranch-protection=standard -Wl,-z,pac-plt"),
    ("clang", "--target=aarch64-linux-gnu -fuse-ld=lld -mbranch-protection=standard")])
def test_plt_stubs_are_named_after_their_targets(lab, compiler, flags):
    need(compiler, "ld.lld", "aarch64-linux-gnu-objdump")
    lab.library("lib.so", f"-nostdlib {flags} plt_stubs.c", compiler)
    objdump = "aarch64-linux-gnu-objdump" if "aarch64" in compiler + flags else "objdump"
    code = lab.run([objdump, "--disassemble=call_all", "lib.so"]).stdout
    stubs = [int(address, 16) for address in re.findall(r"\t(?:call|bl)\s+(\w+) <", code)]
    for offset in 0, 7:
        answers = ask_at(lab, "lib.so", [stub + offset for stub in stubs])
        assert [answer.start for answer in answers] == stubs
        assert sorted(answer.name for answer in answers) == [
            "also_by_address@plt", "by_jump_slot@plt", "chosen@plt"]


def test_a_static_program_has_stubs_for_its_ifuncs(lab):
    (lab / "main.c").write_text("int main (void) { return 0; }\n")
    lab.cc("-static main.c -o app", "gcc")
    assert {"strlen@plt", "strlen", "free"} <= {name for name, _, _ in functions(lab, "app")}


def demangled(lab, names, **options):
    return ask(lab, ["demangle"], names, **options).stdout.splitlines()


def test_names_are_demangled_as_by_cxxfilt(lab):
    names = re.findall(r" (_Z\w*)", lab.run(["nm", "-D", system_library(lab, "libstdc++.so")]).stdout)
    names += ["f", "i", "main", "Ss", "_Z", "_Zbroken", "_Z3fooi.constprop.0", "_GLOBAL__sub_I_x",
              "_GLOBAL__I_x", "_Z1fIJidEEvDpT_"]
    assert len(names) > 1000
    assert demangled(lab, names) == lab.run(["c++filt", "-i", *names]).stdout.splitlines()
    assert demangled(lab, ["_Z3fooi@plt"]) == ["foo(int)@plt"]


def exploding_name(levels):
    """Each level is a template of two copies of the level before."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    references = [f"S{digits[level // 36].lstrip('0')}{digits[level % 36]}_" for level in range(levels)]
    return "_Z1f1aIiiE" + "".join(f"S_I{reference}{reference}E" for reference in references)


def test_names_that_grow_without_bound_stay_mangled(lab):
    assert len(demangled(lab, [exploding_name(10)])[0]) > 10000
    hostile = [exploding_name(60), "_Z1f" + "P" * 50000 + "i", "_Z1f" + "P" * 500000 + "i"]
    assert demangled(lab, hostile + ["_Z1fIJidEEvDpT_"]) == hostile + ["void f<int, double>(int, double)"]
    assert demangled(lab, hostile[:1] * 2000 + ["_Z1fi"], timeout=60)[-1] == "f(int)"


def test_a_missing_demangler_is_reported_once(lab):
    if "libstdc++" in lab.run(["ldd", ask(lab, ["demangle"], []).args[0]]).stdout:
        pytest.skip("the sanitizers link libstdc++")
    env = without_library(lab, "libstdc++.so.6", "libc++abi.so.1")
    result = ask(lab, ["demangle"], ["_Z1fi", "_Z1gi"], env=env)
    assert (result.stdout, result.stderr.count("libstdc++")) == ("_Z1fi\n_Z1gi\n", 1)


def cut_off(size):
    return lambda lab, bad: bad.write_bytes((lab / "lib.so").read_bytes()[:size])


def patched(offset, layout, value):
    return lambda lab, bad: patch(shutil.copy(lab / "lib.so", bad), offset, layout, value)


UNUSABLE = {
    "missing": (lambda lab, bad: None, "No such file"),
    "folder": (lambda lab, bad: bad.mkdir(), "folder"),
    "fifo": (lambda lab, bad: os.mkfifo(bad), "pipe"),
    "device": (lambda lab, bad: bad.symlink_to("/dev/zero"), "device"),
    "empty": (lambda lab, bad: bad.touch(), "empty"),
    "profile": (lambda lab, bad: bad.write_bytes(b"gmon\1\0\0\0"), "profile"),
    "script": (lambda lab, bad: bad.write_text("#!/bin/sh\n"), "script"),
    "text": (lambda lab, bad: bad.write_text("x"), "not an ELF file"),
    "unlinked": (lambda lab, bad: lab.cc("-c hidden_function.c -o bad"), "object file"),
    "core": (patched(0x10, "<H", 4), "core dump"),
    "cut in the header": (cut_off(30), "cut off"),
    "cut at the end": (cut_off(-1), "cut off"),
    "class": (patched(4, "B", 9), "damaged"),
    "section headers far away": (patched(0x28, "<Q", 2**64 - 8), "damaged"),
    "section names": (patched(0x3e, "<H", 999), "damaged"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_an_unusable_file_gets_its_name_and_the_cause(lab, kind):
    make, cause = UNUSABLE[kind]
    lab.library("lib.so", "-nostdlib hidden_function.c")
    make(lab, lab / "bad")
    result = ask(lab, ["facts", "bad"], [], status=1, timeout=20)
    assert re.fullmatch(f"gprof-multi: bad: .*{cause}.*\n", result.stderr)


def test_a_damaged_symbol_draws_one_warning_and_no_name(lab):
    lab.library("lib.so", "hidden_function.c")
    step = symbols(lab, "lib.so")["hidden_step"]
    offset, size = section(lab, "lib.so", ".symtab")
    for entry in range(offset, offset + size, 24):
        patch(lab / "lib.so", entry, "<I", 2**31)
    [answer] = ask_at(lab, "lib.so", [step.start], warning="lib.so.*damaged")
    assert answer[:3] == (step.start, step.size, "")


def test_symbols_that_all_share_a_huge_name_are_refused(lab):
    names = ["x" * 100000] + [f"f{number}" for number in range(1000)]
    (lab / "many.s").write_text("".join(f"{name}: nop\n" for name in names))
    lab.library("lib.so", "-nostdlib many.s")
    start = symbols(lab, "lib.so")["f1"].start
    huge = (lab / "lib.so").read_bytes().index(b"x" * 100000) - section(lab, "lib.so", ".strtab")[0]
    offset, size = section(lab, "lib.so", ".symtab")
    for entry in range(offset, offset + size, 24):
        patch(lab / "lib.so", entry, "<I", huge)
    assert ask_at(lab, "lib.so", [start], warning="lib.so.*damaged")[0].name == ""


def test_random_damage_never_crashes(lab):
    lab.library("lib.so", "-nostdlib -Wl,-z,noseparate-code hidden_function.c cold_parts.c plt_stubs.c")
    good, dice = (lab / "lib.so").read_bytes(), random.Random(1)
    addresses = [f"{symbol.start:x}" for symbol in nm(lab, "lib.so")]
    filled = [at for at, byte in enumerate(good) if byte]
    for _ in range(150):
        bad = bytearray(good)
        for at in dice.sample(filled, 5):
            bad[at] = dice.randrange(256)
        (lab / "bad").write_bytes(bad)
        result = ask(lab, ["at", "bad"], addresses, status=None, timeout=20)
        assert result.returncode in (0, 1)
        assert re.fullmatch("(gprof-multi: (warning: )?bad: .*\n)?", result.stderr)
