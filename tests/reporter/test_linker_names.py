"""Code that compilers and linkers add, split or merge, and what supplies missing names."""
import re

import pytest

from support.lab import need
from support.objects import ask, ask_at, functions, nm, section, symbols

TWINS = """#define BODY { long sum = 0; for (volatile long i = 0; i < n; i++) sum += i; return sum; }
long idle (long n) BODY
long busy (long n) BODY
long alone (long n) { return n + 1; }
long __alone (long) __attribute__ ((alias ("alone")));
long single (long) __attribute__ ((weak, alias ("alone")));
int main (void) { return busy (50000000) == 1; }
"""


@pytest.mark.parametrize("linker", ["mold", "lld -Wl,-z,retpolineplt", "lld -Wl,-z,retpolineplt,-z,now"])
def test_the_stubs_of_other_linkers_are_named(lab, linker):
    need("ld." + linker.split()[0])
    lab.library("lib.so", f"-nostdlib -fuse-ld={linker} plt_stubs.c", "gcc")
    code = lab.run("objdump --disassemble=call_all lib.so").stdout
    stubs = [int(address, 16) for address in re.findall(r"\tcall\s+(\w+) <", code)]
    answers = ask_at(lab, "lib.so", [stub + 7 for stub in stubs])
    assert [answer.start for answer in answers] == stubs
    assert sorted(answer.name for answer in answers) == [
        "also_by_address@plt", "by_jump_slot@plt", "chosen@plt"]
    assert ("retpoline@plt" in [function.name for function in functions(lab, "lib.so")]) == (
        "retpoline" in linker)


def test_every_section_of_a_function_belongs_to_it(lab):
    need("clang")
    lab.library("lib.so", "-fbasic-block-sections=all hidden_function.c cold_parts.c", "clang")
    parts = [symbol for symbol in nm(lab, "lib.so") if ".__part." in symbol.name and symbol.size]
    assert len(parts) > 2
    known = symbols(lab, "lib.so")
    ends = [part.start + part.size - 1 for part in parts]
    assert [answer.start for answer in ask_at(lab, "lib.so", ends)] == [
        known[part.name.split(".")[0]].start for part in parts]


@pytest.mark.parametrize("linker", ["lld", "gold", "mold"])
def test_merged_functions_say_so_and_aliases_do_not(lab, linker):
    need(f"ld.{linker}")
    # mold drops weakness.
    (lab / "twins.c").write_text(re.sub(".*weak.*", "", TWINS) if linker == "mold" else TWINS)
    lab.cc(f"-O1 -pg -fno-inline -ffunction-sections -fuse-ld={linker} -Wl,--icf=all twins.c -o app", "gcc")
    assert ask(lab, ["merged", "app"], []).stdout == "busy\tidle\n"


def test_a_descriptor_of_ppc64_leads_to_its_code(lab):
    need("powerpc64-linux-gnu-gcc")
    lab.library("lib.so", "-nostdlib hidden_function.c", "powerpc64-linux-gnu-gcc")
    listed = lab.run("powerpc64-linux-gnu-nm --synthetic lib.so").stdout
    starts = {name: int(start, 16) for start, name in re.findall(r"(?m)^(\w+) [tT] \.(\w+)$", listed)}
    assert section(lab, "lib.so", ".opd") and "hidden_step" in starts
    assert [answer.name for answer in ask_at(lab, "lib.so", starts.values())] == list(starts)


@pytest.mark.parametrize("tool, says, advice", [
    ("grep", "/var/lib/dpkg/info/libssl3:amd64.list", "install libssl3-dbgsym"),
    ("grep", "/var/lib/dpkg/info/libc6:amd64.list", "install libc6-dbg"),
    ("grep", "/var/lib/dpkg/info/python3.11-minimal.list", "install python3.11-dbg"),
    ("rpm", "openssl-libs", "install openssl-libs-debuginfo"),
    ("nothing", "", "do not strip it")])
def test_the_advice_names_the_debug_package(lab, tool, says, advice):
    (lab / tool).write_text(f"#!/bin/sh\necho '{says}'\n")
    (lab / tool).chmod(0o755)
    assert ask(lab, ["advice", "/usr/bin/env"], [], env={"PATH": lab.folder}).stdout.startswith(advice)


def test_the_advice_finds_a_package_of_this_system(lab):
    need("dpkg")
    assert ask(lab, ["advice", "/bin/gzip"], []).stdout.startswith("install gzip-dbgsym")
