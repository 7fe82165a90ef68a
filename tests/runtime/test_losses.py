"""No profile is lost, or missing, without a word."""
import os
import shlex

import pytest

from support.lab import REPORTER, need, need_runtime
from support.machine import native_only, need_static_linking, needs_plain_exec, needs_root

pytestmark = needs_plain_exec


@pytest.fixture
def launcher(lab):
    lab.cc("-pg launcher.c -o launcher")
    lab.cc("-pg greeter.c -o tool")
    return lab


@pytest.mark.parametrize("how", ["exec", "fork", "spawn", "system", "popen", "through_env"])
def test_the_classic_runtime_of_a_child_without_the_module_spares_the_profile(launcher, how):
    assert launcher.record(f"./launcher {how}_bare", status=7 if how == "exec" else 0).stderr == ""
    assert (launcher / "gmon.out").read_bytes().startswith(b"gmon\1\0\0\0"), "the child's classic profile"
    launcher.profile(launcher.profiles("gmon.out.*")).assert_calls({"step": 5})


def test_so_does_that_of_a_program_which_a_script_starts(launcher):
    (launcher / "tool").rename(launcher / "real")
    (launcher / "tool").write_text('#!/bin/sh\n# A wrapper.\nexec ./real "$@"\n')
    (launcher / "tool").chmod(0o755)
    launcher.record("./launcher spawn_bare")
    assert (launcher / "gmon.out").read_bytes().startswith(b"gmon\1\0\0\0"), "the child's classic profile"
    launcher.profile(launcher.profiles("gmon.out.*")).assert_calls({"step": 5})


@pytest.mark.parametrize("linking", ["-static", "-static -s -Wl,-z,noseparate-code"])
@pytest.mark.parametrize("how", ["spawn", "system", "without_slash"])
def test_so_does_that_of_a_static_child_which_ignores_the_module(launcher, how, linking):
    need_static_linking(launcher)
    launcher.cc(f"{linking} -pg greeter.c -o tool")
    launcher.record(f"./launcher {how}_usual", status=7 if how == "without_slash" else 0)
    assert (launcher / "gmon.out").read_bytes().startswith(b"gmon\1\0\0\0"), "the child's classic profile"
    launcher.profile(launcher.profiles("gmon.out.*")).assert_calls({"step": 5})


@needs_root
def test_so_does_that_of_a_set_gid_child(launcher):
    os.chown(launcher / "tool", -1, 65534)
    (launcher / "tool").chmod(0o2755)
    launcher.record("./launcher spawn_usual")
    launcher.profile(launcher.profiles("gmon.out.*")).assert_calls({"step": 5})


@pytest.mark.parametrize("flags", ["-pg", "-static"])
def test_the_profile_keeps_its_name_beside_other_children(launcher, flags):
    need_static_linking(launcher)
    launcher.cc(f"{flags} greeter.c -o tool")
    launcher.record("./launcher spawn_usual")
    launcher.profile().assert_calls({"step": 5})


def test_an_exec_of_a_bad_address_fails_as_it_does_unprofiled(launcher):
    launcher.record("./launcher exec_bad_address")
    launcher.profile().assert_calls({"step": 5})


@needs_root
@pytest.mark.parametrize("how, program", [("fork", "launcher"), ("spawn", "tool")])
def test_a_child_that_cannot_write_its_profile_is_named_in_the_report(launcher, how, program):
    launcher.folder.chmod(0o755)
    launcher.record(f"./launcher {how}_as_nobody")
    report = " ".join(launcher.report().split())
    assert "a child is missing, since it could not write its profile" in report
    assert f"right to write to the folder. It ran {program}" in report


def test_on_overlayfs_a_live_profile_is_known_to_be_live_and_is_not_replaced(lab):
    need_runtime()
    need("unshare", "mount")
    for folder in "lower", "upper", "work", "merged":
        (lab / folder).mkdir()
    mount = "mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay merged"
    namespace = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if lab.run([*namespace, mount], status=None).returncode:
        pytest.skip("overlayfs cannot be mounted here")
    tool = shlex.quote(str(REPORTER))
    result = lab.run([*namespace, f"""
        {mount}; mkfifo started go; cd merged
        {tool} run sh -c 'echo >../started; read line <../go' &
        read line <../started
        {tool} run true; {tool} --format=json gmon.out || true
        echo >../go; wait; cd ..; umount merged; chmod -R u+rwx work"""])
    assert '"running"' in result.stdout and "../started" in result.stdout
    assert len(lab.profiles("upper/gmon.out*")) == 2


@native_only("a filter would judge the emulator's calls")
def test_a_file_system_without_shared_mappings_gets_its_profiles_at_the_end(lab):
    need_runtime()
    lab.cc("without_shared_files.c -o deny")
    lab.cc("-pg process_lifecycles.c -o lives")
    assert lab.run(["./deny", REPORTER, "run", "./lives", "by_fork"]).stderr == ""
    profile = lab.profile(".")
    profile.assert_calls({"in_parent": 2, "step": 207})
    assert "cannot map files" in profile.data["quality"]["notes"][0] and len(lab.profiles("*gmon*")) == 2
