"""Where the profile goes, and what happens when it cannot."""
import os
import resource
import socket
import stat
import subprocess

import pytest

from support.lab import MODULE, RUNNER, need
from support.machine import needs_plain_exec, needs_root
from support.puppet import wait_for

RANKS = {name: "" for name in ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")}


@pytest.fixture
def tangle(lab):
    lab.cc("-pg ever_new_arcs.c -o tangle")
    lab.env |= RANKS
    return lab


def one_line(result, *causes):
    assert result.stderr.count("\n") == 1 and all(cause in result.stderr for cause in causes), result.stderr


@pytest.mark.parametrize("settings, name", [
    ({"GMON_OUT": "%e-%h-%r-100%%.%p"}, "tangle-{host}-0-100%.{pid}"),
    ({"GMON_OUT": " a profile, 書\r\n"}, "a profile, 書"),
    ({"GMON_OUT": "", "GMON_OUT_PREFIX": "100%"}, "100%.{pid}"),
    ({"GMON_OUT": "out", "GMON_OUT_PREFIX": "ignored"}, "out"),
    ({"GMON_OUT": "rank%r", "SLURM_PROCID": 7}, "rank7"),
    ({"OMPI_COMM_WORLD_RANK": 0}, "gmon.out"),
    ({"PMI_RANK": 3}, "gmon.out.{pid}")])
def test_the_settings_name_the_file(tangle, settings, name):
    child = tangle.launch("./tangle 5", env=settings)
    assert tangle.finish(child).stderr == ""
    name = name.format(host=socket.gethostname(), pid=child.pid)
    assert sorted(os.listdir(tangle.folder)) == sorted([name, "tangle"])
    tangle.profile([name]).assert_calls({"step": 15})


def test_a_new_run_replaces_the_last(tangle):
    tangle.record("./tangle 5")
    tangle.record("./tangle 2")
    assert tangle.profiles("*gmon*") == ["gmon.out"]
    tangle.profile().assert_calls({"step": 6})


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_replaced_and_not_written_through(tangle, link):
    (tangle / "precious").write_text("keep me")
    link(tangle / "precious", tangle / "gmon.out")
    tangle.record("./tangle 5")
    assert (tangle / "precious").read_text() == "keep me" and not (tangle / "gmon.out").is_symlink()
    tangle.profile().assert_calls({"step": 15})


def test_what_is_not_a_regular_file_is_left_alone(tangle):
    os.mkfifo(tangle / "pipe")
    (tangle / "folder/gmon.out").mkdir(parents=True)
    one_line(tangle.record("./tangle 5", env={"GMON_OUT": "pipe"}), "pipe", "not a regular file")
    one_line(tangle.record("./tangle 5", env={"GMON_OUT": "folder"}), "folder", "Is a directory")
    assert stat.S_ISFIFO((tangle / "pipe").stat().st_mode) and tangle.profiles("*gmon*") == []


@needs_plain_exec
def test_descendants_write_nothing_beside_what_is_not_a_regular_file(tangle):
    os.mkfifo(tangle / "pipe")
    result = tangle.record(["sh", "-c", "./tangle 5; ./tangle 5"], env={"GMON_OUT": "pipe"})
    one_line(result, "not a regular file")
    assert tangle.profiles("pipe.*") == []


@pytest.mark.parametrize("name, folder", [("there", "there"), ("there/", "there"), ("new/er/", "new/er"),
                                          ("%e/", "tangle")])
def test_a_folder_stands_for_gmon_out_in_it(tangle, name, folder):
    (tangle / "there").mkdir()
    (tangle / "bin").mkdir()
    (tangle / "tangle").rename(tangle / "bin/tangle")
    assert tangle.record("bin/tangle 5", env={"GMON_OUT": name}).stderr == ""
    assert os.listdir(tangle / folder) == ["gmon.out"]
    tangle.profile([f"{folder}/gmon.out"]).assert_calls({"step": 15})


def test_in_a_folder_a_new_run_deletes_no_profile(tangle):
    first = tangle.launch("./tangle 5", env={"GMON_OUT": "prof/"})
    tangle.finish(first)
    tangle.record("./tangle 2", env={"GMON_OUT": "prof/"})
    assert sorted(os.listdir(tangle / "prof")) == ["gmon.out", f"gmon.out.{first.pid}"]
    tangle.profile("prof/gmon.out").assert_calls({"step": 6})
    tangle.profile(f"prof/gmon.out.{first.pid}").assert_calls({"step": 15})


@needs_plain_exec
@pytest.mark.parametrize("variable, value, cause", [
    ("GMON_HZ", "fast", "whole number"), ("GMON_HZ", "-5", "whole number"), ("GMON_HZ", "9" * 30, "maximum"),
    ("GMON_CLOCK", "sun\ndial", "neither"), ("GMON_SIGNAL", "KILL", "cannot be caught"),
    ("GMON_SIGNAL", "RTMIN+99", "no signal"), ("GMON_SIGNAL", "urg", "samples"),
    ("GMON_PAUSED", "2", "neither"), ("GMON_OUT", "out.%q", "pattern"), ("GMON_MAX_SIZE", "1", "size")])
def test_a_bad_setting_gets_one_line_in_a_run_and_the_default(tangle, variable, value, cause):
    one_line(tangle.record(["sh", "-c", "./tangle 5; ./tangle 5"], env={variable: value}), variable, cause)
    tangle.profile(tangle.profiles()).assert_calls({"step": 30})


@pytest.mark.parametrize("name", ["12", " SIGUSR2\r", "usr2", "RTMIN+3", "sigrtmax - 1"])
def test_a_setting_may_be_typed_in_any_way(tangle, name):
    settings = {"GMON_SIGNAL": name, "GMON_CLOCK": " Wall\r\n", "GMON_HZ": " 500 ", "GMON_PAUSED": ""}
    assert tangle.record("./tangle 5", env=settings).stderr == ""
    quality = tangle.profile().data["quality"]
    assert (quality["clock"], quality["hz_asked"], quality["paused"]) == ("wall", 500, False)


@needs_plain_exec
def test_an_unwritable_folder_gets_one_line_in_a_run(tangle):
    result = tangle.record(["sh", "-c", "./tangle 5; ./tangle 5"], env={"GMON_OUT": "missing/out"})
    one_line(result, "missing/out", "No such file or directory")
    assert result.stdout == "ready\nready\n"


def limit_file_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_file_size_limit_too_low_for_any_profile_spares_the_last(tangle):
    tangle.record("./tangle 5")
    one_line(tangle.record("./tangle 2", preexec_fn=limit_file_size(1000)), "gmon.out", "size limit")
    tangle.profile().assert_calls({"step": 15})


def assert_full_but_readable(tangle, name="gmon.out"):
    data = tangle.profile(name).data
    assert data["samples"] > 0 and data["quality"]["lost_samples"] > 0 and data["quality"]["lost_seconds"] > 0
    assert any("cannot grow" in note for note in data["quality"]["notes"])


ENOUGH_TO_FILL = "./tangle 1600000"


def test_past_the_maximum_size_losses_are_counted(tangle):
    one_line(tangle.record(ENOUGH_TO_FILL, env={"GMON_MAX_SIZE": "64k"}), "gmon.out", "GMON_MAX_SIZE")
    assert (tangle / "gmon.out").stat().st_size == 64 << 10
    assert_full_but_readable(tangle)


def test_past_a_file_size_limit_losses_are_counted(tangle):
    one_line(tangle.record(ENOUGH_TO_FILL, preexec_fn=limit_file_size(70_000)), "gmon.out", "size limit")
    assert_full_but_readable(tangle)


@needs_root
def test_on_a_full_disk_losses_are_counted(tangle):
    need("unshare", "mount")
    (tangle / "disk").mkdir()
    script = ('mount -t tmpfs -o size=64k small disk || exit 77;'
              f' GMON_OUT=disk/out LD_AUDIT="$0" "$@" {ENOUGH_TO_FILL} && cp disk/out copy')
    result = tangle.run(["unshare", "--mount", "sh", "-c", script, MODULE, *RUNNER], status=None)
    if result.returncode == 77 or "unshare" in result.stderr:
        pytest.skip("no file system can be mounted here")
    assert result.returncode == 0
    one_line(result, "disk/out", "No space left")
    assert_full_but_readable(tangle, "copy")


def test_a_complaint_to_a_closed_pipe_does_not_kill(tangle):
    reader, writer = os.pipe()
    os.close(reader)
    tangle.record("./tangle 5", env={"GMON_HZ": "fast"}, stderr=writer)
    os.close(writer)
    assert any("GMON_HZ" in note for note in tangle.profile().data["quality"]["notes"])


def test_a_profile_that_outgrows_many_mappings_is_whole_even_if_renamed(lab):
    lab.cc("ever_new_stacks.c -o wander")
    program = lab.launch("./wander", {"GMON_HZ": 5000}, stdin=subprocess.PIPE)
    program.stdout.readline()
    os.rename(lab / "gmon.out", lab / "moved")
    wait_for(lambda: (lab / "moved").stat().st_size > 700 << 10)
    assert lab.finish(program).stderr == ""
    quality = lab.profile("moved").data["quality"]
    assert quality["lost_samples"] == 0 and quality["whole_stacks"] > 0.97
    assert (lab / "moved").stat().st_size < 1.5 * (lab / "moved").stat().st_blocks * 512
