"""Source lines, declarations and inlined functions, and the debug files that hold them."""
import os
import random
import re
import shutil

import pytest

from support.lab import need, programs_beside
from support.objects import (ask, ask_at, build_id, functions, nm, patch, section, split_debug, symbols,
                             system_library, without_library)

PROGRAMS = programs_beside(__file__)
SOURCES = "hidden_function.c cold_parts.c class_methods.cc"
STEP_DECLARATION = f"{PROGRAMS}/hidden_function.c:34"
DECLARATIONS = {"hidden_step": STEP_DECLARATION, "first": f"{PROGRAMS}/hidden_function.c:28",
                "check": f"{PROGRAMS}/cold_parts.c:12",
                "_ZN5model6solver4stepEi": f"{PROGRAMS}/class_methods.cc:30",
                "_ZN5model6solverC1Ei": f"{PROGRAMS}/class_methods.cc:27",
                "_ZN5model5twiceIiEET_S1_": f"{PROGRAMS}/class_methods.cc:16"}
BUILDS = [f"{compiler} -gdwarf-{version}" for compiler in ("gcc", "clang") for version in (2, 3, 4, 5)] + [
    "gcc -gdwarf-2 -gstrict-dwarf -ffunction-sections", "gcc -gdwarf-5 -gdwarf64", "gcc -flto",
    "gcc -fdebug-types-section", "clang -gdwarf-5 -ffunction-sections -fuse-ld=lld",
    "clang -gdwarf-5 -gdwarf64", "clang -flto -fuse-ld=lld",
    "gcc -gz=zlib", "gcc -gz=zlib-gnu", "gcc -Wl,--compress-debug-sections=zstd"]


def build(lab, command="gcc", sources=SOURCES):
    compiler, *flags = command.split()
    need(compiler, "ld.lld")
    lab.library("lib.so", flags + sources.split(), compiler)


def every_address(lab, file):
    return [address for _, start, size in nm(lab, file) for address in range(start, start + size)]


def addr2line(lab, tool, file, addresses):
    """The innermost function and the line of each address."""
    lines = lab.run([tool, "-f", "-e", file, *map(hex, addresses)]).stdout.splitlines()
    places = [re.sub(r" \(discriminator.*|.*:[?0]( .*)?$", "", line) for line in lines[1::2]]
    return list(zip(lines[::2], places))


def declarations(lab, file):
    known = symbols(lab, file)
    answers = ask_at(lab, file, [known[name].start for name in DECLARATIONS])
    return {name: answer.declaration for name, answer in zip(DECLARATIONS, answers)}


@pytest.mark.parametrize("command", BUILDS)
def test_lines_and_declarations_agree_with_addr2line_and_the_source(lab, command):
    build(lab, command)
    assert declarations(lab, "lib.so") == DECLARATIONS

    # GNU addr2line 2.40 names the wrong file in some DWARF 5; LLVM 14 reads no zstd.
    need("llvm-addr2line")
    lab.run("objcopy --decompress-debug-sections lib.so plain.so")
    tool = "addr2line" if re.search("dwarf-[234]", command) else "llvm-addr2line"
    addresses = every_address(lab, "lib.so")
    answers, theirs = ask_at(lab, "lib.so", addresses), addr2line(lab, tool, "plain.so", addresses)
    assert [os.path.normpath(answer.line) for answer in answers] == [
        os.path.normpath(line) for _, line in theirs]
    assert {"innermost", "middle"} <= {answer.inlined for answer in answers}
    assert all(answer.inlined in ("", function) for answer, (function, _) in zip(answers, theirs)
               if not function.startswith("_Z"))


def test_an_inlined_cxx_function_has_its_mangled_name(lab):
    build(lab, sources="class_methods.cc")
    answers = ask_at(lab, "lib.so", every_address(lab, "lib.so"))
    assert "_ZN5model5touchEi" in {answer.inlined for answer in answers}


def test_the_whole_line_table_agrees_with_single_questions(lab):
    build(lab)
    rows = [line.split("\t") for line in ask(lab, ["lines", "lib.so"], []).stdout.splitlines()]
    listed = [(address, place) for start, end, place in rows
              for address in range(int(start, 16), int(end, 16))]
    addresses = range(listed[0][0] - 64, listed[-1][0] + 64)
    answers = ask_at(lab, "lib.so", addresses)
    assert listed == [(address, answer.line) for address, answer in zip(addresses, answers) if answer.line]


@pytest.mark.parametrize("command", ["gcc -gdwarf-4", "gcc -gdwarf-5", "clang -gdwarf-4", "clang -gdwarf-5"])
def test_a_relative_source_path_gets_the_compilation_folder(lab, command):
    (lab / "sub dir").mkdir()
    shutil.copy(PROGRAMS / "hidden_function.c", lab / "sub dir")
    lab.library("lib.so", ["sub dir/hidden_function.c"], command)
    [answer] = ask_at(lab, "lib.so", [symbols(lab, "lib.so")["hidden_step"].start])
    assert answer.declaration == f"{lab.folder}/sub dir/hidden_function.c:34"


@pytest.mark.parametrize("command", ["gcc -gdwarf-4", "gcc -gdwarf-5", "clang -gdwarf-5 -fuse-ld=lld"])
def test_discarded_code_lends_its_lines_to_nothing(lab, command):
    (lab / "dead.c").write_text('__attribute__ ((visibility ("hidden")))\n'
                                'void dead (void) { asm (".fill 99999"); }\n'
                                "void alive (void) {}\n")
    build(lab, f"{command} -ffunction-sections -Wl,--gc-sections", "hidden_function.c dead.c")
    known = symbols(lab, "lib.so")
    assert "dead" not in known
    step, startup = ask_at(lab, "lib.so", [known["hidden_step"].start, known["frame_dummy"].start])
    assert (step.declaration, startup.declaration, startup.line) == (STEP_DECLARATION, "", "")


@pytest.fixture
def step(lab):
    """Build lib.so, and give the address of its static function."""
    build(lab, sources="hidden_function.c")
    return symbols(lab, "lib.so")["hidden_step"].start


def described(lab, step, file="lib.so", **options):
    [answer] = ask_at(lab, file, [step], **options)
    return answer.name, answer.declaration


@pytest.mark.parametrize("has_build_id", [True, False])
@pytest.mark.parametrize("place", ["work.debug", ".debug/work.debug", "store/work.debug", "store/renamed"])
def test_a_debug_link_is_followed(lab, step, place, has_build_id):
    if not has_build_id:
        lab.run("objcopy -R .note.gnu.build-id lib.so")
    split_debug(lab, "lib.so", "work.debug")
    os.renames(lab / "work.debug", lab / place)
    assert described(lab, step, folders=["store"]) == ("hidden_step", STEP_DECLARATION)


def test_a_debug_link_is_relative_to_the_real_file(lab, step):
    split_debug(lab, "lib.so", "work.debug")
    (lab / "links").mkdir()
    (lab / "links/lib.so").symlink_to("../lib.so")
    assert described(lab, step, "links/lib.so") == ("hidden_step", STEP_DECLARATION)


def test_a_debug_file_is_found_by_build_id(lab, step):
    digits = build_id(lab, "lib.so")
    split_debug(lab, "lib.so", f"store/.build-id/{digits[:2]}/{digits[2:]}.debug", link=False)
    assert described(lab, step) == ("", "")
    assert described(lab, step, folders=["nowhere", "store"]) == ("hidden_step", STEP_DECLARATION)


@pytest.mark.parametrize("style", ["sha1", "none"])
def test_the_debug_file_of_another_build_is_not_used(lab, style):
    build(lab, f"gcc -Wl,--build-id={style}", "hidden_function.c")
    address = symbols(lab, "lib.so")["hidden_step"].start
    split_debug(lab, "lib.so", "work.debug")
    lab.library("other.so", f"-Wl,--build-id={style} -DHIDDEN=impostor hidden_function.c")
    split_debug(lab, "other.so", "work.debug")
    assert described(lab, address, warning="work.debug is of another build") == ("", "")


def test_libc_has_the_lines_of_its_debug_package(lab):
    need("llvm-addr2line")
    libc, dice = system_library(lab, "libc.so.6"), random.Random(1)
    known = {function.name: function for function in functions(lab, libc)}
    if "_int_malloc" not in known:
        pytest.skip("libc6-dbg is not installed")
    assert re.search(r"/malloc\.c:\d+$", ask_at(lab, libc, [known["_int_malloc"].start])[0].declaration)
    addresses = [start + dice.randrange(size) for _, start, size in dice.choices([*known.values()], k=1000)]
    assert [os.path.basename(answer.line) for answer in ask_at(lab, libc, addresses)] == [
        os.path.basename(line) for _, line in addr2line(lab, "llvm-addr2line", libc, addresses)]


@pytest.mark.parametrize("version", [4, 5])
def test_what_dwz_shares_between_files_is_read_or_left_out(lab, version):
    need("dwz")
    build(lab, f"gcc -gdwarf-{version}")
    addresses = every_address(lab, "lib.so")
    before = ask_at(lab, "lib.so", addresses)
    shutil.copy(lab / "lib.so", lab / "twin.so")
    lab.run("dwz -m shared.debug lib.so twin.so")
    assert ask_at(lab, "lib.so", addresses) == before

    os.remove(lab / "shared.debug")
    after = ask_at(lab, "lib.so", addresses, warning="shared.debug, which is missing")
    assert after != before
    assert all(new in ("", old) for answers in zip(before, after) for old, new in zip(*answers))

    lab.run("strip --strip-debug --keep-section=.gnu_debugaltlink lib.so")
    assert not any(answer.line for answer in ask_at(lab, "lib.so", addresses))


@pytest.mark.parametrize("command", ["gcc -gdwarf-4", "gcc -gdwarf-5", "clang -gdwarf-4", "clang -gdwarf-5"])
def test_split_dwarf_says_what_whole_dwarf_says(lab, command):
    answers = []
    for flags in "", "-gsplit-dwarf":
        for source in SOURCES.split():
            lab.cc(f"-c -fPIC -ffunction-sections {flags} {source} -o {source}.o", command)
        build(lab, sources=" ".join(f"{source}.o" for source in SOURCES.split()))
        answers.append(ask_at(lab, "lib.so", every_address(lab, "lib.so")))
    assert answers[0] == answers[1]

    lab.cc("-c -fPIC -gsplit-dwarf -DHIDDEN=impostor hidden_function.c -o hidden_function.c.o", command)
    start = symbols(lab, "lib.so")["hidden_step"].start
    [answer] = ask_at(lab, "lib.so", [start], warning="hidden_function.c.dwo")
    assert answer.declaration == "" and "hidden_function.c:" in answer.line


@pytest.mark.parametrize("method, library", [("zlib", "libz.so.1"), ("zstd", "libzstd.so.1")])
def test_a_missing_decompressor_is_reported_once(lab, step, method, library):
    lab.run(f"objcopy --compress-debug-sections={method} lib.so")
    env = without_library(lab, library)
    assert described(lab, step, env=env, warning=f"install {library}") == ("hidden_step", "")


@pytest.mark.parametrize("offset, value", [(0, 7), (8, 2**62), (8, 2**31), (8, 5), (30, 0)])
def test_a_damaged_compressed_section_draws_one_warning(lab, step, offset, value):
    lab.run("objcopy --compress-debug-sections=zlib lib.so")
    patch(lab / "lib.so", section(lab, "lib.so", ".debug_info")[0] + offset, "<Q", value)
    assert described(lab, step, warning="lib.so.*debug_info is damaged") == ("hidden_step", "")


@pytest.mark.parametrize("name, offset, value", [
    (".debug_info", 0, 2**31), (".debug_info", 4, 9), (".debug_abbrev", 0, 0),
    (".debug_line", 0, 2**31), (".debug_line", 8, 2**31), (".debug_line", 15, 0)])
def test_damaged_dwarf_draws_one_warning_and_leaves_the_names(lab, step, name, offset, value):
    patch(lab / "lib.so", section(lab, "lib.so", name)[0] + offset, "<I", value)
    assert described(lab, step, warning="lib.so.*DWARF.*damaged") == ("hidden_step", "")
