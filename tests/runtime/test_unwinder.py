"""The unwinder on its own, at thousands of points, beside glibc's backtrace."""
import re
import subprocess
from collections import namedtuple

import pytest

from support.lab import CC, CXX, RUNNER, SOURCE, Lab, need, words

CPU = subprocess.check_output(words(CC) + ["-dumpmachine"], text=True).split("-")[0]
CLANG = f"clang --target={CPU}-linux-gnu"
UNWINDER = sorted([*SOURCE.glob("unwind/*.c"), *SOURCE.glob(f"unwind/{CPU}/*.c")])
# The address space that the runtime hands to it.
OWN_SPACE = [SOURCE / f"libmcount/{name}.c" for name in ("base/own_memory", "objects/unwinder")]
# Unless it is told to, qemu interrupts a program only where it branches.
EVERYWHERE = {"QEMU_SINGLESTEP": 1, "QEMU_ONE_INSN_PER_TB": 1}
ROOT = "_start;__libc_start_main;(?:[^;]+;)?main"
ANY = "(;[^;]+)*"
FRAMES = (ROOT + "(;interrupt_often.*|;scenario(;(realigned;)?many_arguments|;realigned"
          "|;variadic|;grows|;large|;returns_early|$)(;leaf)?)?")
NO_TABLES = "-g0 -fno-asynchronous-unwind-tables -fno-unwind-tables"

Kind = namedtuple("Kind", "points end peer blocked stack")
only_x86 = pytest.mark.skipif(CPU != "x86_64", reason="about x86-64 code")


class Points(list):
    def share(self, stack=".*", **fields):
        """The share of points whose stack and other fields match these patterns."""
        patterns = dict(fields, stack=stack)
        chosen = [kind for kind in self
                  if all(re.fullmatch(pattern, getattr(kind, name)) for name, pattern in patterns.items())]
        return sum(kind.points for kind in chosen) / sum(kind.points for kind in self)

    def assert_all(self, stack=".*", **fields):
        assert self, "no point was taken there"
        self.assert_each(stack, **fields)

    def assert_each(self, stack=".*", **fields):
        assert [kind for kind in self if not Points([kind]).share(stack, **fields)] == []

    def where(self, **fields):
        return Points(kind for kind in self if Points([kind]).share(**fields))


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("unwinder"))
    for name, sources in ("alone.o", UNWINDER), ("harness.o", ["unwind/harness.c", "alone.o", *OWN_SPACE]):
        lab.cc([f"-I{SOURCE}", "-fPIC", "-r", "-nostdlib", "-o", name, *sources])
    return lab


@pytest.fixture
def walk(lab, parts):
    def walk(arguments, compiler=CC, alone=False):
        need(words(compiler)[0])
        lab.cc(words(f"{arguments} -rdynamic -o app") + [parts / "harness.o"], compiler)
        lines = lab.run(RUNNER + ["./app"] + ["alone"] * alone, env=EVERYWHERE).stdout.splitlines()
        points = Points(Kind(int(count), *rest) for count, *rest in map(str.split, lines))
        assert sum(kind.points for kind in points) >= 1000
        return points
    return walk


@pytest.mark.parametrize("compiler", [CC, CLANG])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-Os -fno-omit-frame-pointer"])
def test_compiled_frames_agree_with_backtrace(walk, compiler, flags):
    # On aarch64, backtrace crashes in clang's prologues and epilogues.
    points = walk(f"unwind/frames.c {flags}", compiler, alone=(CPU, compiler) == ("aarch64", CLANG))
    points.assert_all(FRAMES, end="whole", blocked="same|shorter")
    # gcc misdescribes the last instructions of a realigned frame.
    points.where(peer="shorter|longer|differs").assert_each(".*;realigned")


@pytest.mark.skipif(CPU != "aarch64", reason="only aarch64 signs return addresses")
@pytest.mark.parametrize("flags", ["", NO_TABLES])
def test_signed_return_addresses_are_stripped(walk, flags):
    points = walk(f"unwind/frames.c -mbranch-protection=standard {flags}", alone=True)
    points.assert_all(FRAMES, end="whole")


@pytest.mark.parametrize("compiler", [CC, CLANG])
@pytest.mark.parametrize("flags", ["-O0", "-O2"])
def test_code_without_unwind_data_is_whole_or_cut_but_never_wrong(walk, compiler, flags):
    points = walk(f"unwind/frames.c {flags} {NO_TABLES}", compiler, alone=True)
    points.where(end="whole").assert_all(FRAMES)
    points.where(end="cut").assert_each("(scenario;)?realigned(;many_arguments(;leaf)?)?")
    assert points.share(".*;large;leaf", end="whole") > 0


@pytest.mark.parametrize("compiler, flags", [
    (CC, f"{NO_TABLES} -g"), (CLANG, f"{NO_TABLES} -g"),
    (CC, f"{NO_TABLES} -g -gdwarf64 -fno-dwarf2-cfi-asm"), (CC, "-Wl,--no-eh-frame-hdr")])
def test_unwind_data_that_no_header_leads_to_is_used(lab, walk, compiler, flags):
    points = walk(f"unwind/jump_table.c -O2 {flags}", compiler, alone=True)
    points.where(stack=".*leaf").assert_all(ROOT + ";scenario;dispatch;leaf", end="whole")


def test_that_code_is_cut_without_its_unwind_data(walk):
    assert walk(f"unwind/jump_table.c -O2 {NO_TABLES}", alone=True).share(".*leaf", end="cut") > 0


@pytest.mark.skipif(CPU != "aarch64", reason="only aarch64 has scalable vectors")
def test_frames_that_hold_scalable_vectors_are_passed(walk):
    points = walk("unwind/scalable.c -O2 -march=armv8.2-a+sve", alone=True)
    points.where(stack=".*leaf").assert_all(ROOT + ";scenario;keeps_vector;leaf", end="whole")


def test_unwind_data_that_describes_nothing_is_not_believed(walk):
    walk("unwind/hollow.S", alone=True).assert_all(ROOT + "(;scenario|;interrupt_often.*)?", end="whole")


@pytest.mark.parametrize("flags", [
    "-Wl,-z,lazy", "-Wl,-z,now -fno-plt", "-no-pie",
    pytest.param("-Wl,--no-ld-generated-unwind-info", marks=only_x86),
    pytest.param("-fcf-protection -Wl,-z,ibtplt", marks=only_x86),
    pytest.param("-fuse-ld=lld", marks=only_x86),
    pytest.param("-fuse-ld=lld -Wl,-z,retpolineplt,-z,now", marks=only_x86)])
def test_stubs_the_resolver_and_the_vdso_are_passed(walk, flags):
    if "lld" in flags:
        need("ld.lld")
    points = walk(f"unwind/library_calls.c {flags}")
    points.assert_all(ROOT + f"(;interrupt_often.*|;scenario{ANY})?", end="whole", blocked="same|shorter")
    assert points.share(".*;by_text.*") > 0
    # backtrace stops at a stub without unwind data, and errs in aarch64's resolver.
    points.where(peer="differs|longer").assert_each(".*@ld-linux-aarch64.*")


def test_nested_signal_frames_on_an_alternate_stack_are_passed(walk):
    # Under qemu, backtrace crashes on these frames.
    points = walk("unwind/signals.c", alone=CPU != "x86_64")
    points.assert_all(ROOT + ANY, end="whole", peer="same|unasked")
    assert points.share(".*;scenario;.*;handler;.*;handler;work") > 0


def test_longjmp_and_vfork_leave_no_wrong_frame(walk):
    points = walk("unwind/jumps.c", alone=True)
    points.where(end="whole").assert_all(ROOT + "(;interrupt_often.*|;scenario(;(?!scenario|main)[^;]+)*)?")
    # aarch64's longjmp does not describe its stack pointer.
    assert points.share(end="whole") >= (1 if CPU == "x86_64" else 0.5)


def test_a_coroutine_has_a_whole_stack_of_its_own(walk):
    points = walk("unwind/contexts.c", alone=True)
    points.where(stack=".*work").assert_all("[^;]+@libc.so.6;coroutine;work", end="whole")
    points.where(end="cut").assert_each("(swapcontext;?)?(setcontext)?")


@pytest.mark.pointers
def test_exceptions_in_flight_are_passed(walk):
    points = walk("unwind/exceptions.cc", CXX, alone=True)
    points.where(end="cut").assert_each(".*_Unwind_(RaiseException|Resume).*")
    assert points.share(ROOT + ANY, end="whole") > 0.95


def test_generated_code_is_passed_by_its_frame_pointer(walk):
    points = walk("unwind/generated.c", alone=True).where(stack=".*callback")
    points.assert_all(ROOT + r";scenario;\?;callback", end="whole")


@pytest.mark.parametrize("compiler", [CC, CLANG])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -pg",
                                   "-O2 -fno-omit-frame-pointer -fstack-clash-protection"])
def test_pc_and_sp_are_enough_unless_a_frame_grows(lab, walk, compiler, flags):
    need(words(compiler)[0])
    lab.cc(f"unwind/frames.c {flags} -Wno-unused-command-line-argument -c -o frames.o", compiler)
    points = walk("frames.o", alone=True)
    points.assert_all(blocked="same|shorter")
    below_fixed_frames = points.where(stack=".*;scenario;(many_arguments|variadic|large|returns_early);leaf")
    assert below_fixed_frames
    # On aarch64 a leaf has its return address in a register.
    if CPU == "x86_64":
        below_fixed_frames.assert_all(blocked="same")
    assert points.share(".*;scenario;[^;]+", blocked="same") > 0


@pytest.mark.skipif(CPU != "x86_64", reason="qemu-user has no seccomp, and no process_vm_readv in any test")
def test_pc_and_sp_are_enough_where_process_vm_readv_is_refused(walk):
    walk("unwind/frames.c unwind/no_vm_read.c").where(stack=".*;large;leaf").assert_all(blocked="same")


def test_wild_registers_and_stacks_never_fault(lab, parts):
    lab.cc([f"-I{SOURCE}", "unwind/wild.c", parts / "harness.o", "-o", "app"])
    assert "walked 20000 wild stacks" in lab.run(RUNNER + ["./app"]).stdout


@pytest.mark.parametrize("library", ["libc.so.6", "libm.so.6", "libstdc++.so.6"])
def test_reading_code_gives_what_the_compiler_wrote_down(lab, parts, library):
    lab.cc([f"-I{SOURCE}", "unwind/survey.c", parts / "alone.o", "-o", "survey"])
    output = lab.run(RUNNER + ["./survey", library]).stdout
    decoded, misdecoded, traced, mistraced, untraced = map(int, output.split())
    assert decoded > 500 and misdecoded == 0
    # The rest are paths into calls that never return; a walk then finds no return address.
    assert mistraced < traced / 100 and untraced < traced / 10


@pytest.mark.parametrize("flags", ["-O2", "-O0 -no-pie"])
def test_a_copied_stack_is_walked_after_its_code_and_stack_have_gone(lab, parts, flags):
    lab.cc([f"-I{SOURCE}", *words(flags), "-rdynamic", "unwind/copied_stack.c", parts / "alone.o",
            "-ldl", "-o", "app"])
    lab.cc("-shared -fPIC -O2 unwind/passes_through.c -o libpasses.so")
    whole, short = lab.run(RUNNER + ["./app", "./libpasses.so"]).stdout.splitlines()
    assert re.fullmatch(r"whole take_copy;libpasses.so;large;main;([^;]+;)?__libc_start_main;_start;", whole)
    assert short == "cut take_copy;libpasses.so;large;"
