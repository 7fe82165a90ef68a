"""GMON_COUNT: exact counts in code that was not recompiled, and that does not notice."""
import re
import signal

import pytest

from support.lab import CXX, MODULE, RUNNER, need
from support.machine import TARGET, needs_plain_exec

pytestmark = pytest.mark.skipif(not TARGET.startswith("x86_64"), reason="only x86-64 code is patched")

ALL = {"GMON_COUNT": "*"}
LIBRARY_CALLS = {"inside@liblinked.so": 3, "inside@one.so": 8, "inside@two.so": 5,
                 ("on_load@liblinked.so", "inside@liblinked.so"): 1,
                 ("on_unload@one.so", "inside@one.so"): 2,
                 ("in_turn", "plugin_entry@liblinked.so"): 1, ("plugin_entry@liblinked.so", "step"): 1,
                 ("use_plugin", "plugin_entry@one.so"): 4, ("use_plugin", "plugin_entry@two.so"): 3}


def build_loading(lab, flags="", program_flags="", compiler="gcc"):
    need(compiler)
    for name in "liblinked.so", "one.so", "two.so":
        lab.library(name, f"{flags} -Wl,-soname,{name} plugin.c", compiler)
    lab.cc(f"{flags} {program_flags} load_and_unload.c -llinked -ldl -o app", compiler)


def play(lab, scene, env=ALL, **options):
    lab.cc("patch_scenes.c -ldl -o app")
    return lab.record(["./app", scene], env=env, **options)


def is_counted(profile, label):
    return any(row["calls"] is not None for row in profile.rows(label))


def notes(lab):
    return " ".join(lab.report().split())


def coverage(profile, name):
    return next(it["coverage"] for it in profile.data["objects"] if it["path"].endswith("/" + name))


@pytest.mark.loader
@pytest.mark.parametrize("compiler, flags, program_flags", [
    ("gcc", "", ""), ("clang", "", ""), ("gcc", "-O0", "-fno-pie -no-pie"),
    ("gcc", "-fno-plt -Wl,-z,now", ""), ("gcc", "-fcf-protection -Wl,-z,ibtplt", ""),
    ("gcc", "-Wl,-z,noseparate-code", "-fno-pie -no-pie"),
    ("gcc", "-fpatchable-function-entry=5", ""), ("gcc", "-fpatchable-function-entry=7,2", ""),
    ("gcc", "", "-pg -mfentry -mnop-mcount -fno-pie -no-pie")])
def test_program_libraries_and_plugins_are_counted_however_they_were_built(lab, compiler, flags,
                                                                           program_flags):
    build_loading(lab, flags, program_flags, compiler)
    assert lab.record("./app in_turn", env=ALL).stderr == ""
    lab.profile().assert_calls(LIBRARY_CALLS | {"main": 1, "dlclose": 3})


@pytest.mark.parametrize("flags, settings", [
    ("-pg", {}), ("-pg -mfentry", {}), ("-pg -fno-plt", {}), ("-finstrument-functions", {}),
    ("", {"GMON_LIBCALLS": "*"}), ("-pg", {"GMON_LIBCALLS": "*", "GMON_COUNT": "app,one.so"})])
def test_no_call_is_counted_twice(lab, flags, settings):
    build_loading(lab, flags)
    lab.record("./app in_turn", env=ALL | settings)
    lab.profile().assert_calls(LIBRARY_CALLS)


def test_calls_of_mcount_are_taken_out(lab):
    (lab / "own_start.c").write_text("""
        #include <stdio.h>
        __attribute__ ((noipa)) void hooked (void) { puts (""); }
        int main (void) { fwrite (hooked, 1, 10, stdout); hooked (); }""")
    lab.cc("-pg -fcf-protection=none -fpie -pie own_start.c -o app")
    for env, has_call in ({}, True), (ALL, False):
        assert (b"\xff\x15" in lab.record("./app", env=env, text=False, errors=None).stdout) == has_call
        lab.profile().assert_calls({"hooked": 1})


def test_a_stripped_program_is_counted_by_address(lab):
    lab.cc("patch_scenes.c -ldl -o app")
    address = re.search(r"(\w+) t step\n", lab.run("nm app").stdout)[1]
    lab.run("strip app")
    lab.record("./app killed", env={"GMON_COUNT": "app"}, status=-signal.SIGKILL)
    assert [row["calls"] for row in lab.profile().data["functions"]
            if row["object"].endswith("/app") and int(row["address"], 16) == int(address, 16)] == [100]


def test_only_the_named_objects_are_counted(lab):
    build_loading(lab)
    said = lab.record("./app in_turn", env={"GMON_COUNT": "one.*, libnone*"}).stderr
    assert "GMON_COUNT: no object matched libnone*" in said
    profile = lab.profile()
    profile.assert_calls({"inside@one.so": 8, ("use_plugin", "plugin_entry@one.so"): 4})
    assert not is_counted(profile, "use_plugin") and not is_counted(profile, "inside@two.so")


def test_nothing_is_patched_unless_asked_for(lab):
    play(lab, "wrapped", env={})
    assert not any(row["calls"] for row in lab.profile().data["functions"])


@pytest.mark.loader
def test_a_new_namespace_is_counted(lab):
    build_loading(lab)
    lab.record("./app new_namespace", env=ALL)
    lab.profile().assert_calls({"inside@one.so": 8})


def test_loading_again_and_again_does_not_grow_the_file(lab):
    build_loading(lab)
    lab.record("./app many_times", env={"GMON_COUNT": "one.so,two.so"})
    lab.profile().assert_calls({"inside@one.so": 4500, "inside@two.so": 4500})
    assert (lab / "gmon.out").stat().st_size < 1 << 20


@pytest.mark.parametrize("flags", ["", "-fno-pie -no-pie"])
def test_hard_entries_have_their_whole_count_or_none(lab, flags):
    lab.cc(f"{flags} patch_entries_main.c patch_entries.S -o app")
    expected = lab.run(RUNNER + ["./app"]).stdout
    assert lab.record("./app", env={"GMON_COUNT": "app"}).stdout == expected
    profile = lab.profile()
    uncounted = {"has_no_room", "has_no_unwind_data", "holds_data", "reads_carry", "has_cold_part.cold"}
    assert not [name for name in uncounted if is_counted(profile, name)]
    profile.assert_calls({name: 20 for name in expected.split()[::2] if name not in uncounted} | {
        "one_byte": 20, "is_called_from_nowhere": 20, "return_address": 40, "adds_registers": 40,
        "is_run_into": 40, "is_jumped_to": 60, ("jumps_far", "is_jumped_to"): 20})


def test_the_head_gives_the_coverage_of_each_object(lab):
    lab.cc("patch_entries_main.c patch_entries.S -o app")
    lab.record("./app", env={"GMON_COUNT": "app"})
    found = coverage(lab.profile(), "app")
    assert found["functions"] - 5 <= found["counted"] <= found["functions"] - 3
    share = 1000 * found["counted"] // found["functions"] / 10
    assert f"Counted: app, {share}% of its {found['functions']} functions" in notes(lab)


def test_a_handler_sees_the_original_code_at_every_instruction(lab):
    lab.cc("patch_stepping.c patch_entries.S -o app")
    expected = lab.run(RUNNER + ["./app"]).stdout.splitlines()
    found = lab.record("./app", env={"GMON_COUNT": "app"}).stdout.splitlines()
    assert len(expected) > 100 and found[0] == expected[0]
    assert set(found) == set(expected)
    lab.profile().assert_calls({"is_joined": 4, "adds_registers": 4})


@pytest.mark.parametrize("scene, function", [
    ("faults", "load"), ("skipped_faults", "load_or_five"), ("divisions", "divide")])
def test_a_handler_can_mend_a_fault_in_a_moved_instruction(lab, scene, function):
    play(lab, scene)
    lab.profile().assert_calls({(scene, function): 20})


def test_exceptions_pass(lab):
    (lab / "main.cc").write_text('extern "C" int throw_and_catch (int);\n'
                                 "int main () { return throw_and_catch (50) != 50; }\n")
    lab.cc("main.cc throwing.cc -o app", CXX)
    lab.record("./app", env=ALL)
    lab.profile().assert_calls({"give_up()": 50, "tidy_up()": 50, "__cxa_throw": 50})


@pytest.mark.loader
def test_threads_lose_no_call(lab):
    play(lab, "threads")
    lab.profile().assert_calls({("both_ways", "step"): 40_000_000, "count_much": 4, "pthread_create": 4})


def test_threads_that_end_give_their_counters_back(lab):
    play(lab, "short_threads")
    lab.profile().assert_calls({"step": 5000})
    assert (lab / "gmon.out").stat().st_size < 4 << 20


def test_a_handler_may_interrupt_a_stub(lab):
    turns, alarms = map(int, play(lab, "handlers").stdout.split())
    lab.profile().assert_calls({"step": 2 * (turns + alarms), "on_alarm": alarms})


@pytest.mark.loader
def test_each_kind_of_child_counts_in_its_own_profile(lab):
    play(lab, "children")
    assert sorted(lab.profile(name)["step"]["calls"] for name in lab.profiles()) == [6, 200, 200, 200, 200]


def test_counts_survive_a_kill(lab):
    play(lab, "killed", status=-signal.SIGKILL)
    lab.profile().assert_calls({"step": 100})


@pytest.mark.parametrize("scene", ["from_code", "by_signal"])
def test_nothing_is_counted_while_recording_is_off(lab, scene):
    lab.cc("switch_recording.c -o app")
    lab.record(["./app", scene], env=ALL | {"GMON_PAUSED": 1, "GMON_SIGNAL": "USR2"})
    lab.profile().assert_calls({"step": 5, "wanted": 1})


@pytest.mark.loader
def test_functions_that_the_runtime_wraps_have_the_programs_count(lab):
    play(lab, "wrapped")
    profile = lab.profile()
    profile.assert_calls({"sigaction": 7, "sigaltstack": 7, ("wrapped", "nanosleep"): 7, "dladdr": 7})
    assert not is_counted(profile, "dladdr1")


def test_an_ifunc_is_not_given_the_count_of_its_resolver(lab):
    play(lab, "wrapped")
    assert not is_counted(lab.profile(), "strcmp")


def test_samples_in_stubs_go_to_the_original_code(lab):
    play(lab, "busy")
    profile = lab.profile()
    assert profile.data["quality"]["whole_stacks"] > 0.99 and "<unknown>" not in profile
    assert profile["step"]["self_seconds"] > 0.1 * profile["busy"]["total_seconds"] > 0.02
    assert profile.arc("both_ways", "step")["calls"] % 2_000_000 == 0


@pytest.mark.parametrize("clock", ["cpu", "wall"])
def test_stacks_lead_through_functions_whose_start_is_overwritten(lab, clock):
    lab.cc("patch_callers.c -o app")
    lab.record("./app", env={"GMON_COUNT": "app", "GMON_CLOCK": clock})
    profile = lab.profile()
    profile.assert_calls({"has_frame_pointer": 1, "calls_at_once": 1})
    least = 0.95 * profile["work"]["total_seconds"]
    assert all(profile[name]["total_seconds"] > least > 0.05
               for name in ("main", "has_frame_pointer", "calls_at_once"))


def test_the_program_outlives_a_profile_that_is_cut_short(lab):
    assert play(lab, "cut_short").returncode == 0


def test_counters_that_do_not_fit_leave_no_partial_count(lab):
    play(lab, "threads", env=ALL | {"GMON_MAX_SIZE": "512K"})
    assert "GMON_MAX_SIZE" in notes(lab) and not is_counted(lab.profile(), "step")


@pytest.mark.parametrize("source, flags, why", [
    ('asm (".text; .quad plugin_entry");', "-Wl,-z,notext", "it has text relocations"),
    ('const char complaint[] = "FIPS integrity test failed";', "", "it checks its own code")])
def test_a_library_that_must_not_be_changed_gets_a_note(lab, source, flags, why):
    build_loading(lab)
    (lab / "more.c").write_text(source + "\n")
    lab.library("one.so", f"plugin.c more.c {flags}")
    lab.record("./app in_turn", env=ALL)
    assert f"calls in one.so are not counted: {why}" in notes(lab)
    profile = lab.profile()
    assert profile["inside@two.so"]["calls"] == 5 and not is_counted(profile, "inside@one.so")


def test_a_program_that_sets_gs_keeps_it(lab):
    play(lab, "own_gs")
    assert "the program uses the register %gs itself" in notes(lab)
    assert not is_counted(lab.profile(), "step")


def test_a_plugin_with_an_instruction_that_sets_gs_ends_the_counting(lab):
    build_loading(lab)
    (lab / "more.c").write_text('void set_base (long base) { asm ("wrgsbase %0" : : "r" (base)); }\n')
    lab.library("two.so", "plugin.c more.c")
    lab.record("./app in_turn", env=ALL)
    assert "the program uses the register %gs itself" in notes(lab)
    assert not is_counted(lab.profile(), "inside@one.so")


@needs_plain_exec
def test_a_ban_on_executable_memory_gets_a_note(lab):
    lab.cc("deny_executable_memory.c -o deny")
    if lab.run("./deny true", status=None).returncode:
        pytest.skip("this kernel has no PR_SET_MDWE")
    lab.cc("patch_scenes.c -ldl -o app")
    lab.run(["./deny", "env", "GMON_COUNT=*", f"LD_AUDIT={MODULE}", "./app", "faults"])
    assert "the system refused executable memory" in notes(lab)
    assert not is_counted(lab.profile(), "load")


@needs_plain_exec
def test_nothing_is_patched_under_a_debugger(lab):
    need("gdb")
    lab.cc("patch_scenes.c -ldl -o app")
    said = lab.run(["gdb", "-nx", "-batch", "-ex", "set startup-with-shell off", "-ex",
                    f"set env LD_AUDIT={MODULE}", "-ex", "set env GMON_COUNT=*", "-ex", "set env GMON_HZ=0",
                    "-ex", "break wrapped", "-ex", "run wrapped", "-ex", "continue", "./app"]).stdout
    assert "Breakpoint 1, " in said and "exited normally" in said
    assert "a debugger or a tracer is attached" in notes(lab)
