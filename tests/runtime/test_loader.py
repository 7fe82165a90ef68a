"""glibc's loader mistreats a program under any auditor, and the module makes up for it."""
import re
import shutil
from pathlib import Path

import pytest

from support.lab import MODULE, need
from support.machine import glibc_version, native_only, needs_plain_exec

pytestmark = needs_plain_exec


@pytest.mark.loader
def test_many_libraries_with_tls_may_be_joined_by_more(lab):
    (lab / "block.c").write_text("static __thread int block; int touch_block (void) { return ++block; }\n")
    lab.library("libblock.so", "block.c")
    for number in range(60):
        shutil.copy(lab / "libblock.so", lab / f"libblock{number}.so")
    linked = " ".join(f"-lblock{number}" for number in range(20))
    lab.cc(f"-pg many_tls_blocks.c -Wl,--no-as-needed {linked} -ldl -o app")
    assert lab.record("./app").stderr == ""
    lab.profile().assert_calls({"step": 80})


@pytest.mark.loader
@pytest.mark.parametrize("size", [2700, 1 << 20])
@pytest.mark.parametrize("command", ["./app", "./script", "by hand"])
def test_large_static_tls_needs_no_launcher(lab, size, command):
    lab.library("libblock.so", f"-pg -DBYTES={size} static_tls_library.c")
    lab.cc("static_tls_main.c -lblock -o app")
    (lab / "script").write_text("#!./app\n")
    (lab / "script").chmod(0o755)
    if command == "by hand":
        command = [re.search(r"interpreter: (.*)\]", lab.run("readelf -l app").stdout)[1], "./app"]
    said = lab.record(command).stderr
    if said and glibc_version(lab) < (2, 32):
        assert re.fullmatch("libgmonaudit: not profiling .*thread-local storage\n", said)
    else:
        assert said == "" and lab.profiles() == ["gmon.out"]
        lab.profile().assert_calls({"touch_block": 1})


def test_a_restart_for_static_tls_keeps_the_arguments_and_the_environment(lab):
    lab.library("libblock.so", "-DBYTES=9000 static_tls_library.c")
    settings = {"LD_PRELOAD": "./libblock.so", "GLIBC_TUNABLES": "glibc.malloc.perturb=1", "OTHER": "a b"}
    (lab / "script").write_text('#!/bin/sh -e\nprintf "%s|" "$0" "$@" "$OTHER" "${GLIBC_TUNABLES%:*}"\n')
    (lab / "script").chmod(0o755)
    assert lab.record(["./script", "", "./script"], env=settings).stdout \
        == "./script||./script|a b|glibc.malloc.perturb=1|"


def test_jemalloc_needs_no_launcher(lab):
    if not list(Path("/usr/lib").glob("*/libjemalloc.so.2")):
        pytest.skip("libjemalloc2 is not installed")
    lab.cc("-pg greeter.c -Wl,--no-as-needed -l:libjemalloc.so.2 -o app")
    assert lab.record("./app", status=7).stderr == ""
    lab.profile().assert_calls({"greet": 3})


@pytest.mark.loader
def test_a_program_with_tls_and_no_libc_gets_one_line_and_runs(lab):
    lab.cc("-nostdlib -pie -fPIE without_libc.c -o app")
    assert re.fullmatch("libgmonaudit: not profiling ./app: it has no libc.*--source=outside'\n",
                        lab.record("./app", status=7).stderr)


@pytest.mark.loader
@pytest.mark.parametrize("binding", ["lazy", "now"])
def test_calls_through_the_plt_are_bound_as_they_are_unprofiled(lab, binding):
    lab.library("libplt.so", "plt_library.c")
    lab.cc(f"-pg plt_calls.c -lplt -ldl -Wl,-z,relro,-z,{binding} -o app")
    assert lab.record("./app").stderr == ""
    lab.profile().assert_calls({"step": 1})


@pytest.mark.loader
def test_calls_are_counted_where_no_memory_may_be_made_executable(lab):
    lab.cc("deny_executable_memory.c -o deny")
    lab.cc("-pg greeter.c -o app")
    if lab.run("./deny true", status=None).returncode:
        pytest.skip("the kernel lacks PR_SET_MDWE")
    assert lab.run(["./deny", "env", f"LD_AUDIT={MODULE}", "./app"], status=7).stderr == ""
    lab.profile().assert_calls({"greet": 3})


@pytest.mark.slow
def test_the_last_of_30000_loads_cost_what_the_first_did(lab):
    lab.library("plugin.so", "-pg plugin.c")
    lab.cc("fresh_names.c -ldl -o app")
    first, last = map(float, lab.record("./app 30000").stdout.split())
    assert last < 2.5 * first


@pytest.mark.slow
@native_only("Valgrind is for this CPU")
def test_valgrind_finds_the_programs_faults_and_no_others(lab):
    need("valgrind")
    lab.library("plugin.so", "-pg plugin.c")
    lab.cc("-pg -c clean_threads.c")
    lab.cc("clean_threads.o -ldl -o app")
    command = "run -o prof/ valgrind -q --error-exitcode=9 --leak-check=full ./app"
    assert lab.reporter(command).stderr == ""
    lab.profile("prof").assert_calls({"step": 2000, "plugin_entry": 1})
    assert lab.reporter(f"{command} overflow", status=9).stderr.count("Invalid") == 1
