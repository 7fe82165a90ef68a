"""Whole stacks in the profile, from the places that are hard to unwind from."""
import signal

import pytest

from support.lab import CXX
from support.machine import EMULATED, TARGET, native_only
from support.stacks import share

# There is a frame between the last two from glibc 2.34 on.
MAIN = "_start;__libc_start_main@libc.so.6;(?:[^;]+;)?main"
NO_TABLES = "-g0 -fno-asynchronous-unwind-tables -fno-unwind-tables"
FAST = {"GMON_HZ": 5000}


def situation(lab, name, flags=""):
    lab.cc(f"unwind/situations.c -rdynamic {flags} -o app -ldl")
    lab.record(f"./app {name}", env=FAST)
    return lab.stacks()


@pytest.mark.pointers
def test_a_handler_on_an_alternate_stack_leads_back_to_main(lab):
    stacks = situation(lab, "in_signal")
    assert share(stacks, MAIN + ";in_signal;.*;handler;work.*", among=".*;work.*") == 1


@pytest.mark.parametrize("flags", ["", "-Wl,--no-eh-frame-hdr"])
@pytest.mark.pointers
def test_samples_in_a_plt_stub_lead_back_to_main(lab, flags):
    lab.cc(f"unwind/stub_loop.c -fno-pie -no-pie {flags} -o app")
    lab.record("./app", status=signal.SIGVTALRM)
    assert share(lab.stacks(), MAIN + ";in_stub;[^;]*", among=".*;(choose|circle)@plt") == 1


@native_only("there may be no vDSO")
@pytest.mark.pointers
def test_samples_in_the_vdso_lead_back_to_main(lab):
    stacks = situation(lab, "in_clock")
    assert share(stacks, MAIN + ";in_clock;clock_gettime@libc.so.6;.*", among=".*vdso.*") == 1


@pytest.mark.parametrize("flags", ["-pg", "-finstrument-functions"])
@pytest.mark.pointers
def test_samples_in_our_hooks_lead_back_to_main(lab, flags):
    stacks = situation(lab, "in_hooks", flags)
    # The module also runs at the start and the end, which under an emulator takes a while.
    assert share(stacks, MAIN + ";in_hooks;tiny;<profiler>", among=".*;main;.*<profiler>") > 0.75
    assert share(stacks, "<cut>.*") == 0


def test_a_coroutine_is_a_whole_stack(lab):
    stacks = situation(lab, "in_coroutine")
    assert share(stacks, "[^;<]+@libc.so.6;coroutine;work.*", among=".*;work.*") == 1


def test_stacks_stay_whole_while_threads_load_and_unload_libraries(lab):
    lab.library("one.so", "unwind/frames.c -O0")
    lab.library("two.so", "unwind/library_calls.c")
    stacks = situation(lab, "in_loader")
    assert share(stacks, ".*;load_and_unload;dl(open|close)@.*") > 0.3
    assert share(stacks, "<cut>.*") < 0.01


@pytest.mark.pointers
def test_exceptions_in_flight_lead_back_to_main(lab):
    lab.cc("-c unwind/repeat.c")
    lab.cc("unwind/exceptions.cc repeat.o -o app", CXX)
    lab.record("./app", env=FAST)
    # The few instructions that change stacks are cut, and an emulator dwells on them.
    least = 0.7 if EMULATED else 0.95
    assert share(lab.stacks(), MAIN + ";scenario;.*", among=".*;_Unwind_.*") > least


@pytest.mark.parametrize("flags", ["-O0", "-O2 -fomit-frame-pointer"])
@pytest.mark.pointers
def test_code_without_unwind_data_leads_back_to_main(lab, flags):
    lab.cc(f"unwind/repeat.c unwind/library_calls.c {flags} {NO_TABLES} -o app")
    lab.record("./app", env=FAST)
    assert share(lab.stacks(), MAIN + ";scenario.*", among=".*(scenario|printf).*") == 1


@pytest.mark.parametrize("flags", [f"{NO_TABLES} -g", f"{NO_TABLES} -g -Wl,--build-id=none",
                                   "-Wl,--no-eh-frame-hdr"])
@pytest.mark.parametrize("place", ["app", "library.so"])
def test_unwind_data_that_only_the_file_leads_to_is_read(lab, place, flags):
    lab.cc(f"-c -fPIC unwind/jump_table.c {flags}")
    if place == "app":
        lab.cc(f"unwind/repeat.c jump_table.o {flags} -o app")
    else:
        lab.library(place, f"jump_table.o {flags}")
        lab.cc("unwind/repeat.c -l:library.so -o app")
    lab.record("./app", env=FAST)
    assert share(lab.stacks(), MAIN + ";scenario[^;]*;dispatch.*", among=".*(dispatch|leaf).*") == 1


@pytest.mark.skipif(not TARGET.startswith("aarch64"), reason="only aarch64 has scalable vectors")
def test_frames_that_hold_scalable_vectors_lead_back_to_main(lab):
    lab.cc("unwind/repeat.c unwind/scalable.c -march=armv8.2-a+sve -o app")
    lab.record("./app", env=FAST)
    assert share(lab.stacks(), MAIN + ";scenario;keeps_vector;leaf", among=".*leaf") == 1


def test_a_frame_with_no_way_out_is_marked_as_cut_and_counted(lab):
    lab.cc(f"-c unwind/endless.c -fomit-frame-pointer {NO_TABLES}")
    lab.cc("unwind/repeat.c endless.o -O0 -o app")
    lab.record("./app")
    assert share(lab.stacks(), "<cut>;scenario;work.*", among=".*;work.*") == 1
    assert lab.profile().data["quality"]["whole_stacks"] < 0.5


def test_a_stack_of_two_thousand_frames_is_whole(lab):
    stacks = situation(lab, "in_depth")
    assert share(stacks, MAIN + ";in_depth(;descend){2000};work.*", among=".*;work.*") == 1


def test_a_stack_past_the_limit_keeps_its_innermost_frames(lab):
    stacks = situation(lab, "in_abyss")
    assert share(stacks, "<cut>(;descend){4095};work", among=".*;work") == 1
