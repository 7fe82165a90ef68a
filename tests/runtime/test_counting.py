"""Call counts are exact, however the code was built and wherever it is called."""
import subprocess

import pytest

from support.lab import CC, CXX, MODULE, RUNNER, need
from support.machine import TARGET, native_only

HOOKS = ["-pg", "-finstrument-functions"] + ["-pg -mfentry"] * TARGET.startswith("x86_64")
LINKS = ["", "-fno-pie -no-pie", "-fno-plt -Wl,-z,now"]


def build_loading(lab, hook="-pg", link="", compiler=CC, program_hook=None):
    for name in "liblinked.so", "one.so", "two.so":
        lab.library(name, f"{hook} -Wl,-soname,{name} -Wl,-Bsymbolic plugin.c", compiler)
    program_hook = hook if program_hook is None else program_hook
    lab.cc(f"{program_hook} {link} load_and_unload.c -llinked -ldl -o app", compiler)


def assert_library_counts(profile):
    profile.assert_calls({"inside@liblinked.so": 3, "inside@one.so": 8, "inside@two.so": 5,
                          ("on_load@liblinked.so", "inside@liblinked.so"): 1,
                          ("on_unload@liblinked.so", "inside@liblinked.so"): 1,
                          ("on_unload@one.so", "inside@one.so"): 2,
                          ("in_turn", "plugin_entry@liblinked.so"): 1,
                          ("use_plugin", "plugin_entry@one.so"): 4, ("use_plugin", "plugin_entry@two.so"): 3})


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_libraries_that_share_an_address_keep_their_own_counts(lab, compiler, hook, link):
    need(compiler)
    build_loading(lab, hook, link, CC if compiler == "gcc" else f"clang --target={TARGET}")
    assert lab.record("./app in_turn").stderr == ""
    assert_library_counts(lab.profile())
    lab.profile().assert_calls({("plugin_entry@liblinked.so", "step"): 1})


def test_a_program_that_is_not_instrumented_is_shown_as_not_counted(lab):
    build_loading(lab, program_hook="")
    lab.record("./app in_turn")
    assert_library_counts(lab.profile())
    assert lab.profile()["use_plugin"]["calls"] is None


def test_both_hooks_in_one_function_count_it_once(lab):
    build_loading(lab, "-pg -finstrument-functions")
    lab.record("./app in_turn")
    assert_library_counts(lab.profile())


@native_only("it needs clang's linker")
def test_a_hook_that_was_inlined_at_link_time_is_not_its_callers(lab):
    need("clang", "ld.lld")
    (lab / "main.c").write_text("void inner (void);\n"
                                "int main (void) { for (int i = 0; i < 30; i++) inner (); }\n")
    (lab / "inner.c").write_text("volatile int done;\nvoid inner (void) { done++; }\n")
    lab.cc("-pg -flto -fuse-ld=lld main.c inner.c -o app", "clang")
    lab.record("./app")
    lab.profile().assert_calls({"main": 1})
    assert "link-time optimization has inlined functions" in " ".join(lab.report().split())


@pytest.mark.parametrize("in_library", [True, False])
def test_an_inline_function_with_a_copy_that_is_not_instrumented_has_no_count(lab, in_library):
    inline = "inline int next (int n) { return n + 1; }\n"
    (lab / "plain.c").write_text(inline + "extern int next (int);\nint (*volatile pointer) (int) = next;\n"
                                 "int far (int n) { return pointer (n); }\n")
    (lab / "main.c").write_text(inline + "int far (int);\n__attribute__ ((flatten))\n"
                                "int main (int n, char **words) { return next (n) != far (n); }\n")
    lab.cc("-fPIC plain.c " + ("-shared -o libplain.so" if in_library else "-c"))
    lab.cc("-finstrument-functions main.c -o app " + ("-lplain" if in_library else "plain.o"))
    lab.record("./app")
    profile = lab.profile()
    assert profile["main"]["calls"] == 1 and not any(row["calls"] for row in profile.rows("next"))
    assert "have a copy that is not instrumented" in " ".join(lab.report().split())


@pytest.mark.loader
def test_time_goes_to_the_library_that_was_loaded_then(lab):
    build_loading(lab)
    lab.record("./app in_turn 0.1")
    profile = lab.profile()
    seconds = [profile[f"inside@{name}"]["total_seconds"] for name in ("liblinked.so", "one.so", "two.so")]
    assert seconds == pytest.approx([0.1, 0.2, 0.3], rel=0.25)


@pytest.mark.loader
def test_a_new_namespace_is_counted_and_sampled(lab):
    build_loading(lab)
    if lab.record("./app new_namespace", env={"LD_AUDIT": ""}, status=None).returncode:
        pytest.skip("dlmopen does not work here even unprofiled")
    lab.record("./app new_namespace")
    profile = lab.profile()
    profile.assert_calls({"inside@one.so": 8})
    assert profile["inside@one.so"]["total_seconds"] == pytest.approx(0.2, rel=0.25)
    assert profile["work"]["total_seconds"] == pytest.approx(0.1, rel=0.25)


@native_only("a library does not get its old address again")
def test_loading_again_and_again_does_not_grow_the_file(lab):
    build_loading(lab)
    lab.record("./app many_times", env={"GMON_HZ": 0})
    lab.profile().assert_calls({"inside@one.so": 4500, "inside@two.so": 4500})
    assert (lab / "gmon.out").stat().st_blocks * 512 < 100_000


def test_a_relative_path_is_kept_as_an_absolute_one(lab):
    build_loading(lab)
    lab.record("./app from_elsewhere")
    assert lab.profile()["inside@one.so"]["object"] == str(lab / "one.so")


@pytest.mark.loader
def test_the_module_named_twice_counts_once(lab):
    build_loading(lab)
    assert lab.record("./app in_turn", env={"LD_AUDIT": f"{MODULE}:{MODULE}"}).stderr == ""
    assert lab.profiles() == ["gmon.out"]
    assert_library_counts(lab.profile())


@pytest.fixture(params=HOOKS)
def counting(lab, request):
    lab.cc(f"{request.param} easily_lost_calls.c -o counting")
    return lab


@pytest.mark.pointers
def test_threads_lose_no_call(counting):
    counting.record("./counting threads")
    counting.profile().assert_calls({"many_steps": 16, ("steps", "step"): 3_200_000})


@pytest.mark.loader
def test_calls_at_the_very_end_of_a_thread_count(counting):
    counting.record("./counting thread_ends")
    counting.profile().assert_calls({"c11_routine": 20, "cancelled_routine": 20,
                                     ("on_thread_end", "step"): 160})


def test_a_handler_may_interrupt_the_hook(counting):
    in_main, handled = map(int, counting.record("./counting handlers").stdout.split())
    counting.profile().assert_calls({"on_alarm": handled, ("steps", "step"): in_main + handled})


def test_longjmp_disturbs_nothing(counting):
    counting.record("./counting jumps")
    counting.profile().assert_calls({("jumps", "leap"): 500, ("jumps", "step"): 500})


def test_arguments_and_errno_pass_through_the_hook(counting):
    counting.record("./counting arguments")
    counting.profile().assert_calls({"weigh": 2})


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.pointers
def test_exceptions_disturb_nothing(lab, hook):
    (lab / "main.cc").write_text('extern "C" int throw_and_catch (int);\n'
                                 "int main () { return throw_and_catch (300) != 300; }\n")
    lab.cc(f"{hook} main.cc throwing.cc -o throwing", CXX)
    lab.record("./throwing")
    lab.profile().assert_calls({"give_up()": 300, "tidy_up()": 300})


@pytest.mark.parametrize("hook", HOOKS)
def test_a_nested_function_keeps_its_chain_and_its_caller(lab, hook):
    # Not a file of its own, since clang's tools cannot read it.
    (lab / "nested.c").write_text("int main (int n) {\n"
                                  "  __attribute__ ((noipa)) int inner (void) { return n; }\n"
                                  "  return inner () + inner () != 2; }\n")
    lab.cc(f"{hook} nested.c -o nested")
    lab.record("./nested")
    profile = lab.profile()
    inner, = (row["name"] for row in profile.data["functions"] if row["name"].startswith("inner"))
    profile.assert_calls({("main", inner): 2})


@native_only("takes too long")
@pytest.mark.slow
def test_twenty_thousand_threads_leave_a_small_file(lab):
    lab.cc("-pg easily_lost_calls.c -o counting")
    lab.record("./counting short_threads", timeout=600)
    lab.profile().assert_calls({("one_step", "step"): 20_000})
    assert (lab / "gmon.out").stat().st_size < 1 << 20


@native_only("takes too long")
@pytest.mark.slow
def test_one_counter_passes_32_bits(lab):
    lab.cc("-pg easily_lost_calls.c -o counting")
    lab.record("./counting past_32_bits", timeout=600)
    lab.profile().assert_calls({("steps", "step"): 2**32 + 5})


def test_more_arcs_than_the_cache_holds_are_all_counted(lab):
    count = 160
    (lab / "grid.c").write_text(
        "".join(f"void callee{i} (void) {{}}\n" for i in range(count))
        + "void (*table[]) (void) = {" + ",".join(f"callee{i}" for i in range(count)) + "};\n"
        + "".join(f"void caller{i} (void) {{ for (int i = 0; i < {count}; i++) table[i] (); }}\n"
                  for i in range(count))
        + "int main (void) { for (int i = 0; i < 3; i++) {"
        + "".join(f"caller{i} ();" for i in range(count)) + "}}")
    lab.cc("-O0 -pg grid.c -o grid")
    lab.record("./grid", env={"GMON_HZ": 0})
    assert [arc["calls"] for arc in lab.profile().data["arcs"]].count(3) == count * count + count


def test_the_programs_allocator_is_never_used(lab):
    lab.cc("-pg -fno-builtin own_allocator.c -o counted")
    lab.cc("-fno-builtin own_allocator.c -o plain")
    assert lab.record("./counted").stdout == lab.run(RUNNER + ["./plain"]).stdout
    assert lab.profile()["calloc"]["calls"] > 0


def test_the_module_imports_nothing_and_exports_only_the_audit_interface():
    listing = subprocess.run(["readelf", "-W", "--dyn-syms", "-d", MODULE],
                             text=True, capture_output=True).stdout
    symbols = [line.split() for line in listing.splitlines() if " GLOBAL " in line or " WEAK " in line]
    assert sorted(words[-1] for words in symbols) == [
        "la_activity", "la_objclose", "la_objopen", "la_preinit", "la_version"]
    assert "NEEDED" not in listing and "TEXTREL" not in listing
