"""GMON_LIBCALLS: counting calls into libraries that were not recompiled."""
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest

from support.lab import CXX, MODULE, RUNNER, need, programs_beside
from support.machine import TARGET, glibc_version, native_only, needs_plain_exec

PROGRAMS = programs_beside(__file__)
LIBRARY = ["libcalls_library.c", f"-Wl,--version-script={PROGRAMS / 'libcalls_library.map'}"]
EVERY = {"GMON_LIBCALLS": "*"}
ONE = {"GMON_LIBCALLS": "libcounted.so"}
CALLS = {("calls", "plain"): 6, ("outer", "plain"): 3, ("repeat", "plain"): 10, "outer": 3,
         ("calls", "indirect"): 3, ("repeat", "indirect"): 20, "add_variadic": 3,
         "weigh": 3, "return_address": 3}


def build(lab, library="", app=""):
    lab.library("libcounted.so", LIBRARY + library.split())
    lab.cc(f"libcalls_app.c {app} -lcounted -ldl -o app")


def build_loader(lab):
    lab.library("libcounted.so", LIBRARY)
    lab.cc("libcalls_loader.c -ldl -o loader")


def without_addresses(text):
    return re.sub(r"\[0x[0-9a-f]{9,}\]", "[]", text)


def record_unchanged(lab, command, env=EVERY):
    """Profile COMMAND, which must print what it prints unprofiled."""
    expected = lab.run(RUNNER + command)
    found = lab.record(command, env=env)
    assert without_addresses(found.stdout) == without_addresses(expected.stdout)
    assert found.stderr == expected.stderr
    return lab.profile(lab.profiles())


def is_counted(profile, name):
    return any(row["calls"] is not None for row in profile.rows(name))


@pytest.mark.parametrize("library, app", [
    ("-Wl,-z,lazy", "-Wl,-z,lazy"), ("-Wl,-z,now", "-Wl,-z,now"), ("-fno-plt", "-fno-plt"),
    ("", "-fno-pie -no-pie"), ("-Wl,--hash-style=sysv", ""), ("-Wl,-z,noseparate-code", "")])
@pytest.mark.loader
@pytest.mark.pointers
def test_counts_are_exact_however_calls_are_bound(lab, library, app):
    build(lab, library, app)
    profile = record_unchanged(lab, ["./app", "calls"], ONE)
    profile.assert_calls(CALLS)
    assert profile["plain"]["counted"] == "dynamic_symbol"
    versions = [row["calls"] for row in profile.data["functions"] if row["name"].endswith("versioned")]
    assert sorted(versions) == [3, 40]
    assert not is_counted(profile, "printf")


@pytest.mark.parametrize("library, app", [
    ("", ""), ("", "-fno-pie -no-pie"), ("-Wl,-Bsymbolic", ""), ("-Wl,-z,pack-relative-relocs", ""),
    ("-fvisibility=protected", ""), ("-O0", "")])
def test_function_pointers_compare_as_before(lab, library, app):
    if "pack" in library and (not TARGET.startswith("x86_64") or glibc_version(lab) < (2, 36)):
        pytest.skip("packed relocations need glibc 2.36, and a linker that writes them for the CPU")
    build(lab, library, app)
    profile = record_unchanged(lab, ["./app", "pointers"])
    assert profile["address_in_code"]["calls"] == 1
    assert is_counted(profile, "plain") == ("symbolic" not in library and "protected" not in library)


def test_function_with_two_addresses_is_not_counted(lab):
    build(lab)
    profile = record_unchanged(lab, ["./app", "calls"])
    assert not is_counted(profile, "taken_in_code") and not is_counted(profile, "taken_in_data")


@pytest.mark.parametrize("env, library, app", [
    (EVERY, "", "-rdynamic"), (EVERY, "-Wl,--hash-style=sysv", "-fno-pie -no-pie"), ({}, "", "")])
def test_dladdr_and_backtrace_symbols_give_the_same_names(lab, env, library, app):
    build(lab, library, app)
    record_unchanged(lab, ["./app", "names"], env)
    printed = lab.record("./app names", env=env).stdout
    assert re.search(r"\(plain(_alias)?\+0\) \[", printed) and "(call_back+0x" in printed


@pytest.mark.parametrize("hook", ["-pg", "-finstrument-functions"])
def test_instrumented_function_is_counted_once(lab, hook):
    build(lab, hook, hook)
    profile = record_unchanged(lab, ["./app", "calls"])
    profile.assert_calls(CALLS | {"taken_in_code": 3, "dlvsym": 1})
    kinds = [profile[name]["counted"] for name in ("plain", "indirect", "dlvsym")]
    assert kinds == ["all", "all", "dynamic_symbol"]
    called = [row["name"] for row in profile.data["functions"] if row["calls"]]
    assert not re.search("mcount|cyg_", " ".join(called))


def test_registers_reach_the_function(lab):
    lab.library("libcounted.so", "-DLIBRARY libcalls_registers.S")
    lab.cc("libcalls_registers.S -Wl,-z,now -lcounted -o app")
    profile = record_unchanged(lab, ["./app"], ONE)
    assert profile["check_registers"]["calls"] == 3
    assert is_counted(profile, "own_convention") != TARGET.startswith("aarch64")


@native_only("vfork is a fork")
@pytest.mark.loader
def test_setjmp_and_vfork_return_twice(lab):
    build(lab)
    record_unchanged(lab, ["./app", "jumps"]).assert_calls(
        {("jumps", "_setjmp"): 4, ("jumps", "vfork"): 4, "call_back": 4, "waitpid": 4})


@pytest.mark.pointers
def test_exceptions_pass(lab):
    lab.library("libcounted.so", LIBRARY)
    lab.cc("libcalls_thrower.cc -lcounted -o app", CXX)
    record_unchanged(lab, ["./app"]).assert_calls({"call_back": 5, "__cxa_throw": 5, "__cxa_begin_catch": 5})


@pytest.mark.pointers
def test_threads_lose_no_call_and_wrapped_functions_count(lab):
    build(lab)
    record_unchanged(lab, ["./app", "threads"]).assert_calls(
        {"plain": 400000, ("threads", "pthread_create"): 4})


def test_child_counts_its_own_calls(lab):
    build(lab)
    profile = record_unchanged(lab, ["./app", "forks"])
    assert profile["indirect"]["calls"] == 111
    assert profile.arc("forks", "fork@libc.so.6")["calls"] == 1
    assert [lab.profile(name)["indirect"]["calls"] for name in lab.profiles()] == [11, 100]
    lab.reporter(["-s"] + lab.profiles())
    assert lab.profile("gmon.sum")["indirect"]["calls"] == 111


@needs_plain_exec
def test_wrapped_function_is_counted_though_libc_takes_its_address(lab):
    lab.record(["bash", "-c", "exec /bin/true"], env=EVERY)
    assert lab.profile()["execve"]["calls"] == 1


def test_calls_in_a_pause_go_through_uncounted(lab):
    build(lab)
    lab.record("./app pauses", env=ONE)
    assert lab.profile()["plain"]["calls"] == 101


@pytest.mark.parametrize("how", ["dlopen", "dlmopen"])
def test_libraries_loaded_in_turn_keep_their_counts(lab, how):
    build_loader(lab)
    lab.library("libother.so", LIBRARY + ["-O1"])
    lab.record(["./loader", how, 3, "$ORIGIN/libcounted.so", "$ORIGIN/libother.so"], env=EVERY)
    lab.profile().assert_calls({f"{name}@{library}": calls for name in ("outer", "plain", "indirect")
                                for library, calls in (("libcounted.so", 3), ("libother.so", 6))})


@native_only("addresses are not reused")
def test_loading_again_takes_no_more_memory(lab):
    build_loader(lab)
    lab.library("libother.so", LIBRARY + ["-O1"])
    few, many = (int(lab.record(["./loader", "dlopen", cycles, "./libcounted.so", "./libother.so"],
                                env=EVERY | {"GMON_HZ": 0}).stdout) for cycles in (10, 500))
    assert many == few


@pytest.mark.parametrize("strip", ["", "-s"])
def test_chosen_code_is_named_after_its_ifunc(lab, strip):
    build(lab, strip)
    lab.record("./app spends", env=ONE)
    row = lab.profile()["spend_indirectly"]
    assert row["calls"] == 2 and row["self_seconds"] > 0.1


@native_only("signals arrive only between blocks of instructions")
def test_time_in_stubs_is_the_profilers_and_has_a_whole_stack(lab):
    build(lab)
    lab.record("./app loops", env=ONE)
    stacks = lab.stacks()
    ours = [frames for frames, _ in stacks if frames[-1] == "<profiler>"]
    assert ["main", "loops", "repeat", "<profiler>"] in [frames[-4:] for frames in ours]
    assert not [frames for frames, _ in stacks if "<unknown>" in frames or "<cut>" in frames]


def test_no_memory_is_writable_and_executable(lab):
    build(lab, "-Wl,-z,noseparate-code")
    maps = lab.record("./app maps", env=EVERY).stdout
    assert " r-xp " in maps and " rwx" not in maps


@needs_plain_exec
def test_program_runs_on_where_executable_memory_is_refused(lab):
    build(lab)
    lab.cc("deny_executable_memory.c -o deny")
    expected = lab.run("./deny ./app calls", status=None)
    if expected.returncode:
        pytest.skip("the kernel lacks PR_SET_MDWE")
    found = lab.run(["./deny", "env", f"LD_AUDIT={MODULE}", "./app", "calls"], env=EVERY)
    assert found.stdout == expected.stdout
    if glibc_version(lab) < (2, 31) and re.fullmatch(".*: cannot bind the hooks: .*\n", found.stderr):
        pytest.skip("this glibc has its symbols in an executable segment")
    assert re.fullmatch(".*: cannot count calls into libcounted.so: .*\n", found.stderr)
    assert "cannot count calls" in lab.report() and not is_counted(lab.profile(), "plain")


@pytest.mark.parametrize("setting, matches", [
    ("libcounted.so", True), ("libsoname.so.7", True), (" ,, lib?ounted.* ,", True), ("*co*ed*so", True),
    ("lib[a-d][!a-n]unted.so", True), ("lib[]c]ounted\\.so", True), ("libcounted", False),
    ("counted*", False), ("lib[!c]ounted.so", False), ("lib[counted.so", False), ("app", False),
    ("*a" * 500, False)],
    ids=lambda value: str(value)[:24])
def test_patterns_match_file_names_and_sonames(lab, setting, matches):
    lab.library("libcounted.so", LIBRARY + ["-Wl,-soname,libsoname.so.7"])
    lab.cc("libcalls_loader.c -ldl -o app")
    said = lab.record("./app dlopen 1 ./libcounted.so", env={"GMON_LIBCALLS": setting}).stderr
    assert is_counted(lab.profile(), "outer") == matches
    assert len(said.splitlines()) == (not matches)
    assert ("no library matched" in lab.report()) != matches


def test_patterns_that_match_nothing_get_one_line(lab):
    build(lab)
    said = lab.record("./app forks", env={"GMON_LIBCALLS": "libnone*,libcounted.so,libvoid.so"}).stderr
    assert said == "libgmonaudit: GMON_LIBCALLS: no library matched libnone*,libvoid.so in app\n"
    for name in lab.profiles():
        assert re.findall(r"no library matched (\S+)", lab.report(name)) == ["libnone*", "libvoid.so"]


def test_killed_run_tells_of_a_pattern_that_matched_nothing(lab):
    build(lab)
    lab.record("./app dies", status=-signal.SIGKILL, env={"GMON_LIBCALLS": "libnone*"})
    assert "no library matched libnone*" in lab.report()


def test_match_in_one_process_holds_for_the_merge(lab):
    build_loader(lab)
    lab.record("./loader child 1 ./libcounted.so", env=ONE)
    assert "no library matched" in lab.report("gmon.out")
    assert "no library matched" not in lab.report(lab.profiles())


PYTHON = """import ctypes, json, numpy, zlib
libc = ctypes.CDLL(None)
numbers = (ctypes.c_int * 3)(3, 1, 2)
pointer = ctypes.POINTER(ctypes.c_int)
libc.qsort(numbers, 3, 4, ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)(lambda a, b: a[0] - b[0]))
print(json.dumps(list(numbers)), zlib.crc32(b"x"), numpy.linalg.det(numpy.eye(9) * 2), numpy.sin(1.0))"""
NODE = "try { null.x } catch (e) { console.log(e.name, require('crypto').createHash('md5').digest('hex')) }"
COMPILE = ["-O2", "-S", "-o", "-", PROGRAMS / "libcalls_thrower.cc"]


@needs_plain_exec
@pytest.mark.parametrize("command", [
    ["ls", "-l", PROGRAMS], ["/usr/bin/python3", "-c", PYTHON], ["node", "-e", NODE],
    ["perl", "-MPOSIX", "-e", "eval { die 'x' }; print $@, floor(2.5), `echo child`"],
    ["bash", "-c", "trap 'echo trapped' USR1; kill -USR1 $$; echo $(echo a | tr a b)"],
    ["git", "hash-object", PROGRAMS / "plugin.h"], ["g++"] + COMPILE, ["clang++"] + COMPILE],
    ids=lambda command: Path(command[0]).name)
def test_real_programs_behave_as_before(lab, command):
    need(command[0])
    if "python" in command[0] and lab.run([command[0], "-c", "import numpy"], status=None).returncode:
        pytest.skip("numpy is not installed")
    assert is_counted(record_unchanged(lab, command), "malloc@libc.so.6")


def callgrind_calls(path, library):
    """Calls of each function of LIBRARY.  Not by caller: the two tools give tail calls to different ones."""
    calls, place = Counter(), {}
    for key, value in re.findall(r"^(ob|fn|cob|cfn|calls)=(\S+)", path.read_text(), re.MULTILINE):
        place[key] = value
        if key == "calls" and library in place.pop("cob", place["ob"]) and place["cfn"] != place["fn"]:
            calls[place["cfn"]] += int(value)
    return calls


@needs_plain_exec
def test_counts_equal_callgrinds(lab):
    """libbfd calls its own exported functions through their symbols too, except in direct recursion."""
    need("valgrind", "objdump")
    command = ["objdump", "-dx", shutil.which("true")]
    lab.run(["valgrind", "-q", "--tool=callgrind", "--compress-strings=no", "--separate-recs=1",
             "--callgrind-out-file=callgrind", *command], env={"LD_BIND_NOW": 1})
    profile = record_unchanged(lab, command, {"GMON_LIBCALLS": "libbfd*"})
    ours = {row["name"]: row["calls"] for row in profile.data["functions"] if row["calls"]}
    theirs = callgrind_calls(lab / "callgrind", "libbfd")
    assert len(ours) > 50 and ours == {name: theirs[name] for name in theirs if not name.startswith("0x")}
