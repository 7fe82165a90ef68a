"""What the module records of a program's files, so that their names outlast the run."""
import os
import signal

import pytest

from support.lab import REPORTER, need_runtime
from support.machine import needs_plain_exec

pytestmark = needs_plain_exec

PADDING = "const char padding[SIZE] = { 1 };\n"


def build_library(lab, path="libplugin.so", flags=""):
    lab.library(path, f"-pg plugin.c {flags}")


def build_app(lab, flags=""):
    lab.cc(f"load_and_unload.c {flags} -lplugin -ldl -o app")
    for plugin in "one.so", "two.so":
        build_library(lab, plugin, f"-Dinside=in_{plugin[:3]}")


def rebuild(lab, flags=""):
    build_library(lab, flags=f"-Dinside=outside {flags}")


def test_a_link_that_moves_after_the_run_changes_nothing(lab):
    build_library(lab, "libplugin.so.1.0")
    (lab / "libplugin.so").symlink_to("libplugin.so.1.0")
    build_app(lab)
    lab.record("./app in_turn")
    (lab / "libplugin.so").unlink()
    rebuild(lab)
    profile = lab.profile()
    profile.assert_calls({"inside": 3})
    paths = {row["path"]: row["real_path"] for row in profile.data["objects"]}
    assert paths[str(lab / "libplugin.so")] == str(lab / "libplugin.so.1.0")


@pytest.mark.parametrize("scene, status", [
    ("from_memory", -signal.SIGKILL), ("unpacked", -signal.SIGKILL), ("removed", 0)])
def test_a_library_without_a_lasting_file_keeps_its_exported_names(lab, scene, status):
    build_library(lab, "plugin.so")
    lab.cc("fleeting_plugin.c -ldl -o app")
    lab.record(f"./app {scene}", status=status)
    (lab / "plugin.so").unlink(missing_ok=True)
    lab.profile().assert_calls({"plugin_entry": 1})


def test_a_worker_is_known_by_its_title_however_it_ends(lab):
    lab.cc("titled_workers.c -o server")
    lab.record("./server --room-for-a-title")
    assert {process["title"] for process in lab.profile(".").data["processes"]} \
        == {None, "server: worker", "server: cache"}


@pytest.mark.parametrize("build_id", ["sha1", "none", "0x" + "5a" * 70])
def test_run_keeps_the_builds_that_it_meets_for_after_a_rebuild(lab, build_id):
    need_runtime()
    build_library(lab, flags=f"-Wl,--build-id={build_id}")
    build_app(lab)
    lab.env["GPROF_MULTI_CACHE"] = str(lab / "cache")
    lab.reporter("run sh -c './app in_turn; true'")
    rebuild(lab, f"-Wl,--build-id={build_id}")
    (lab / "one.so").unlink()
    lab.profile(".").assert_calls({"inside": 3, "in_one": 8})


def test_a_repeated_run_writes_nothing_to_the_cache(lab):
    need_runtime()
    lab.cc("greeter.c -o app")

    def entries_after_a_run():
        lab.reporter("run ./app", status=7, env={"GPROF_MULTI_CACHE": lab / "cache"})
        return {path: path.stat().st_ctime_ns for path in (lab / "cache/builds").iterdir()}
    assert entries_after_a_run() == entries_after_a_run() != {}


def test_a_run_of_many_programs_adds_at_most_a_quarter_of_the_caches_size(lab):
    need_runtime()
    lab.cc("greeter.c -Wl,--build-id=none -o app")
    for number in range(30):
        (lab / f"app{number}").write_bytes((lab / "app").read_bytes() + b"x" * (30000 + number))
        (lab / f"app{number}").chmod(0o755)
    sizes = []
    for _ in range(2):
        lab.reporter("run sh -c 'for each in app?*; do ./$each; done'", status=7,
                     env={"GPROF_MULTI_CACHE": lab / "cache", "GPROF_MULTI_CACHE_SIZE": "1M"})
        sizes.append(sum(path.stat().st_size for path in (lab / "cache/builds").iterdir()))
    assert 0 < sizes[0] <= 256 << 10 < sizes[1] <= 512 << 10


@pytest.mark.parametrize("cache", ["/proc/absent", "app", "off"])
def test_a_cache_that_cannot_be_written_does_not_disturb_a_run(lab, cache):
    need_runtime()
    lab.cc("-pg greeter.c -o app")
    assert lab.reporter("run ./app", status=7, env={"GPROF_MULTI_CACHE": cache}).stderr == ""
    assert lab.profiles("*") == ["app", "gmon.out"]


@pytest.fixture
def large_library(lab):
    """A program that is linked with 8 MB without a build ID; and the flags that make those."""
    (lab / "padding.c").write_text(PADDING)
    flags = "padding.c -DSIZE=8000000 -Wl,--build-id=none"
    build_library(lab, flags=flags)
    build_app(lab)
    return flags


def test_a_large_library_without_a_build_id_is_not_read_at_the_start(lab, large_library):
    need_runtime()
    child = lab.start([REPORTER, "run", "./app", "in_turn"], env={"GPROF_MULTI_CACHE": lab / "cache"})
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    with open(f"/proc/{child.pid}/io") as counters:
        bytes_read = int(counters.readline().split()[1])
    lab.finish(child)
    assert bytes_read < 1000000
    lab.profile().assert_calls({"inside": 3})


def test_it_is_never_given_the_names_of_another_build_of_the_same_size_and_date(lab, large_library):
    lab.record("./app in_turn")
    before = (lab / "libplugin.so").stat()
    build_library(lab, "other.so", f"-Dinside=beside {large_library}")
    with open(lab / "libplugin.so", "r+b") as file:
        file.write((lab / "other.so").read_bytes())
    os.utime(lab / "libplugin.so", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (lab / "libplugin.so").stat().st_size == before.st_size
    assert "beside" not in lab.profile() and "inside" not in lab.profile()
