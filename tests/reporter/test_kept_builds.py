"""The cache of builds, and the other places in which a build or its names are found."""
import functools
import http.server
import os
import resource
import shutil
import socket
import threading

import pytest

from support import gmon_writer as gmon
from support.lab import REPORTER, need
from support.objects import ask_at, build_id, patch, section, split_debug, symbols, without_library

MAIN = "int last (int); int imported (int n) { return n; } int main (void) { last (1); return 0; }\n"


def build(lab, name, flags=""):
    """Build libwork.so, whose static function is called NAME."""
    lab.library("libwork.so", f"-pg -DHIDDEN={name} {flags} hidden_function.c")


def record(lab, name="old_step", flags=""):
    build(lab, name, flags)
    (lab / "main.c").write_text(MAIN)
    lab.cc("main.c -lwork -o app")
    lab.record("./app")


def entries(lab):
    return {path.name: path.stat().st_size for path in (lab / "cache/builds").iterdir()}


def knows(lab, name, arguments=""):
    said = lab.reporter(f"-b -p {arguments} gmon.out")
    assert (f"{name}@libwork.so" in said.stdout) == (said.stderr == ""), said.stderr
    return said.stderr == ""


@pytest.fixture
def cached(lab):
    lab.env["GPROF_MULTI_CACHE"] = str(lab / "cache")
    return lab


@pytest.mark.parametrize("flags", ["", "-Wl,--build-id=none"])
def test_a_build_that_a_report_met_outlives_being_overwritten(cached, flags):
    record(cached, flags=flags)
    assert knows(cached, "old_step")
    cached.library("other.so", f"-pg -DHIDDEN=new_step {flags} hidden_function.c")
    shutil.copyfile(cached / "other.so", cached / "libwork.so")
    assert knows(cached, "old_step")
    cached.env["GPROF_MULTI_CACHE"] = "off"
    assert not knows(cached, "old_step")


def test_a_build_that_is_known_by_its_stamp_is_kept_too(cached):
    build(cached, "old_step", "-Wl,--build-id=none")
    out = gmon.Writer()
    out.process()
    out.sample([out.object(cached / "libwork.so", stamp=gmon.stamp_of(cached / "libwork.so"))["old_step"]], 1)
    out.save(cached / "gmon.out")
    assert knows(cached, "old_step")
    build(cached, "new_step", "-Wl,--build-id=none")
    assert knows(cached, "old_step")
    cached.env["GPROF_MULTI_CACHE"] = "off"
    assert not knows(cached, "old_step") and "new_step" not in cached.report()


def test_a_debug_file_is_kept_with_its_object(cached):
    record(cached)
    split_debug(cached, "libwork.so", "work.debug")
    assert knows(cached, "old_step")
    build(cached, "new_step")
    split_debug(cached, "libwork.so", "work.debug")
    assert knows(cached, "old_step")


def test_stripping_in_place_loses_no_name(cached):
    record(cached)
    assert knows(cached, "old_step")
    cached.run("strip libwork.so")
    assert knows(cached, "old_step")


@pytest.mark.parametrize("variable, folder", [("HOME", ".cache"), ("XDG_CACHE_HOME", "")])
def test_the_cache_is_private_and_among_the_users_caches(lab, variable, folder):
    record(lab)
    lab.env |= {"GPROF_MULTI_CACHE": "", "XDG_CACHE_HOME": "", variable: str(lab.folder)}
    assert knows(lab, "old_step")
    entry = lab / folder / "gprof-multi/builds" / build_id(lab, "libwork.so")
    assert entry.read_bytes() == (lab / "libwork.so").read_bytes()
    assert entry.stat().st_mtime_ns == (lab / "libwork.so").stat().st_mtime_ns
    assert not (entry.stat().st_mode | entry.parent.stat().st_mode) & 0o077


def test_the_entries_unused_for_longest_make_room(cached):
    record(cached)
    (cached / "cache/builds").mkdir(parents=True)
    for name, used in ("aa", 3000), ("bb", 1000), ("cc", 2000), ("notes.txt", 0):
        (cached / "cache/builds" / name).write_bytes(bytes(100 << 10))
        os.utime(cached / "cache/builds" / name, (used, used))
    cached.env["GPROF_MULTI_CACHE_SIZE"] = "300K"
    assert knows(cached, "old_step")
    kept = entries(cached)
    assert {"aa", "notes.txt", build_id(cached, "libwork.so")} <= set(kept) and "bb" not in kept
    assert sum(kept.values()) - kept["notes.txt"] <= 300 << 10


def test_a_limit_that_is_no_size_draws_one_warning(cached):
    record(cached)
    said = cached.reporter("gmon.out", env={"GPROF_MULTI_CACHE_SIZE": "lots"})
    assert said.stderr.count("GPROF_MULTI_CACHE_SIZE") == 1


def test_a_cache_that_cannot_be_written_is_no_error(cached):
    record(cached)
    said = cached.reporter("-b -p gmon.out",
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert (said.stderr, entries(cached)) == ("", {})
    cached.env["GPROF_MULTI_CACHE"] = str(cached / "main.c/cache")
    assert knows(cached, "old_step")


def test_an_entry_of_another_build_is_not_used(cached):
    record(cached)
    assert knows(cached, "old_step")
    entry = cached / "cache/builds" / build_id(cached, "libwork.so")
    build(cached, "new_step")
    shutil.copy(cached / "libwork.so", entry)
    assert not knows(cached, "new_step") and not entry.exists()


def test_reports_at_the_same_time_leave_only_whole_entries(cached):
    record(cached)
    for child in [cached.start([REPORTER, "gmon.out"]) for _ in range(8)]:
        assert cached.finish(child).stderr == ""
    kept = entries(cached)
    assert kept[build_id(cached, "libwork.so")] == (cached / "libwork.so").stat().st_size
    assert all(build_id(cached, f"cache/builds/{name}") == name for name in kept)


@pytest.mark.parametrize("place", ["{parent}/libwork.so", "usr/lib/x/libwork.so.1.2",
                                   "usr/lib/debug/.build-id/{id}.debug"])
def test_the_object_path_may_be_the_root_of_a_tree(lab, place):
    record(lab)
    digits = build_id(lab, "libwork.so")
    os.renames(lab / "libwork.so",
               lab / "root" / place.format(parent=lab.folder.name, id=f"{digits[:2]}/{digits[2:]}"))
    assert not knows(lab, "old_step")
    assert knows(lab, "old_step", "--object-path=root")


@pytest.fixture
def step(lab):
    """Build a stripped libwork.so and its work.debug, and give the address of its static function."""
    build(lab, "old_step")
    address = symbols(lab, "libwork.so")["old_step"].start
    split_debug(lab, "libwork.so", "work.debug", link=False)
    return address


def name_at(lab, address, **options):
    return ask_at(lab, "libwork.so", [address], **options)[0].name


def test_embedded_symbols_are_read_or_their_loss_is_explained(lab, step):
    need("xz")
    lab.run("objcopy -S --keep-symbol=old_step work.debug mini")
    lab.run("xz mini")
    lab.run("objcopy --add-section .gnu_debugdata=mini.xz libwork.so")
    assert name_at(lab, step) == "old_step"
    assert name_at(lab, step, env=without_library(lab, "liblzma.so.5"), warning="install liblzma") == ""
    patch(lab / "libwork.so", section(lab, "libwork.so", ".gnu_debugdata")[0] + 40, "<Q", 0)
    assert name_at(lab, step, warning="gnu_debugdata.*damaged") == ""


def test_the_cache_of_debuginfod_is_read_without_a_server(lab, step):
    os.renames(lab / "work.debug",
               lab / "caches/debuginfod_client" / build_id(lab, "libwork.so") / "debuginfo")
    assert name_at(lab, step) == ""
    assert name_at(lab, step, env={"XDG_CACHE_HOME": lab / "caches"}) == "old_step"
    assert name_at(lab, step, env={"DEBUGINFOD_CACHE_PATH": lab / "caches/debuginfod_client"}) == "old_step"
    assert name_at(lab, step, folders=["caches/debuginfod_client"]) == "old_step"


def client_settings(lab, port):
    if "libdebuginfod.so.1" not in lab.run("/sbin/ldconfig -p").stdout:
        pytest.skip("libdebuginfod is not installed")
    return {"DEBUGINFOD_URLS": f"http://127.0.0.1:{port}", "DEBUGINFOD_CACHE_PATH": lab / "client",
            "no_proxy": "*"}


@pytest.fixture
def server(lab):
    """The settings that lead to a server of the folder served/."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=lab / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.05], daemon=True).start()
        yield client_settings(lab, running.server_port)
        running.shutdown()


def test_a_debug_file_is_downloaded_once(lab, step, server):
    os.renames(lab / "work.debug", lab / "served/buildid" / build_id(lab, "libwork.so") / "debuginfo")
    assert name_at(lab, step, env=server | {"DEBUGINFOD_URLS": ""}) == ""
    assert name_at(lab, step, env=server,
                   warning="downloading debug information for libwork.so") == "old_step"
    assert name_at(lab, step, env=server) == "old_step"


def test_a_server_that_lacks_the_file_or_sends_another_gives_no_name(lab, step, server):
    assert name_at(lab, step, env=server) == ""
    shutil.rmtree(lab / "client")
    lab.library("other.so", "-pg -DHIDDEN=impostor hidden_function.c")
    os.renames(lab / "other.so", lab / "served/buildid" / build_id(lab, "libwork.so") / "debuginfo")
    assert name_at(lab, step, env=server, warning="downloading") == ""


def test_a_dead_server_or_a_missing_client_draws_one_warning(lab, step):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        settings = client_settings(lab, unserved.getsockname()[1])
        assert name_at(lab, step, env=settings, warning="unset DEBUGINFOD_URLS") == ""
        settings |= without_library(lab, "libdebuginfod.so.1")
        assert name_at(lab, step, env=settings, warning="install libdebuginfod") == ""


@pytest.mark.parametrize("is_packaged", [False, True])
def test_split_dwarf_that_a_report_read_outlives_a_rebuild(cached, is_packaged):
    def rebuild(name):
        (cached / "app.c").write_text(f"static inline __attribute__ ((always_inline)) int {name} (int n)"
                                      f" {{ return n * n; }}\nint work (int n) {{ return {name} (n); }}\n"
                                      f"int main (void) {{ return sizeof \"{name}\"; }}\n")
        cached.cc("-gdwarf-4 -gsplit-dwarf -fcf-protection=none -c app.c")
        cached.cc("app.o -o app")
        if is_packaged:
            cached.run("dwp -o app.dwp app.dwo")
            (cached / "app.dwo").unlink()

    def report():
        return cached.reporter("--format=folded --show-inlines gmon.out")

    rebuild("old")
    out = gmon.Writer()
    out.process()
    out.sample([out.object(cached / "app", executable=True)["work"]], 1)
    out.save(cached / "gmon.out")
    before = report().stdout
    assert before.startswith("work;old ")
    rebuild("renewed")
    assert (report().stdout, report().stderr) == (before, "")
    for entry in (cached / "cache/builds").glob("*.debug"):
        entry.unlink()
    assert f"the cache's copy of {cached / 'app'}: part of its debug information" in report().stderr
