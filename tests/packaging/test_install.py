"""The tarball, installed as a user would and used with its sources gone."""
import os
import shutil

import pytest

from support.lab import BUILD, SHARED_PROGRAMS, SOURCE, Lab, need, need_runtime

MAKE = f"make -s -j{len(os.sched_getaffinity(0))}"

pytestmark = pytest.mark.slow


def maker(folder):
    """A lab whose make knows nothing of the make that runs the tests."""
    lab = Lab(folder)
    for name in "MAKEFLAGS", "MAKELEVEL", "MFLAGS":
        lab.env.pop(name, None)
    return lab


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def distribution(tmp_path_factory):
    lab = maker(tmp_path_factory.mktemp("distribution"))
    lab.run(["make", "-s", "-C", BUILD, "distdir", f"distdir={lab / 'source'}"])
    return lab / "source"


@pytest.fixture(scope="module")
def site(distribution, tmp_path_factory):
    """Built in the source tree; installed in `my prefix`, staged in `staged`, and undone in `undone`."""
    need_runtime()
    lab = maker(tmp_path_factory.mktemp("site"))
    source = shutil.copytree(distribution, lab / "source")
    lab.run(["./configure", f"--prefix={lab / 'my prefix'}", "CFLAGS=-O1"], cwd=source)
    lab.run(f"{MAKE} install", cwd=source, timeout=1200)
    for target, folder in ("install", "staged"), ("install", "undone"), ("uninstall", "undone"):
        lab.run(["make", target, f"DESTDIR={lab / folder}"], cwd=source)
    shutil.rmtree(source)
    return lab.folder


@pytest.fixture
def prefix(site):
    return site / "my prefix"


def profile_with(lab, command):
    """Record and report with COMMAND; return the module that it chose."""
    lab.cc("-pg greeter.c -o greeter")
    lab.run([command, "run", "./greeter"], status=7)
    assert "greet" in lab.run([command, "-b", "greeter", "gmon.out"]).stdout
    return lab.run([command, "run", "printenv", "LD_AUDIT"]).stdout.strip()


def test_tarball_has_every_tracked_file_and_no_cache(lab, distribution):
    need("git")
    if not (SOURCE / ".git").exists():
        pytest.skip("this is not a clone")
    tracked = set(lab.run("git ls-files", cwd=SOURCE).stdout.splitlines())
    shipped = files_under(distribution)
    assert {name for name in tracked - shipped if not name.startswith(".ci/")} == {".gitignore"}
    assert not [name for name in shipped if "cache" in os.path.dirname(name) or "node_modules" in name]


def test_promised_files_are_installed(prefix):
    assert files_under(prefix) >= {
        "bin/gprof-multi", "lib/libgmonaudit.so", "include/gmon-multi.h", "lib/pkgconfig/gprof-multi.pc",
        "share/bash-completion/completions/gprof-multi", "share/man/man1/gprof-multi.1",
        "share/man/man3/gmon_stop.3", "share/man/man5/gmon.out.5", "share/man/man7/libgmonaudit.7"}


def test_destdir_gets_the_same_files_and_uninstall_removes_them(site, prefix):
    assert files_under(site / "staged") == {f"{prefix}/{name}"[1:] for name in files_under(prefix)}
    assert files_under(site / "undone") == set()


def test_installed_copy_uses_its_own_module(lab, prefix):
    assert profile_with(lab, prefix / "bin/gprof-multi") == f"{prefix}/lib/libgmonaudit.so"


def test_moved_prefix_reached_by_a_link_uses_its_own_module(lab, prefix):
    shutil.copytree(prefix, lab / "moved")
    (lab / "link").symlink_to("moved/bin/gprof-multi")
    assert profile_with(lab, "./link") == str(lab / "moved/lib/libgmonaudit.so")


def test_program_copied_alone_uses_the_configured_module(lab, prefix):
    shutil.copy(prefix / "bin/gprof-multi", lab / "copy")
    assert profile_with(lab, "./copy") == f"{prefix}/lib/libgmonaudit.so"


@pytest.mark.parametrize("name", ["a:b", "long" * 60], ids=["colon", "long"])
def test_prefix_that_ld_audit_cannot_hold_is_refused(lab, prefix, name):
    shutil.copytree(prefix, lab / name)
    assert "in another folder" in lab.run([lab / name / "bin/gprof-multi", "run", "true"], status=1).stderr


def test_pkg_config_finds_the_header_and_the_module(lab, prefix):
    need("pkg-config")

    def ask(question):
        return lab.run(f"pkg-config {question} gprof-multi",
                       env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).stdout.strip()
    lab.run(f"gcc {ask('--cflags --libs')} -include gmon-multi.h '{SHARED_PROGRAMS}/greeter.c'")
    assert ask("--variable=module") == f"{prefix}/lib/libgmonaudit.so"
    assert ask("--modversion") in lab.run([prefix / "bin/gprof-multi", "--version"]).stdout


def test_other_cpu_is_told_and_gets_the_reporter_alone(tmp_path, distribution):
    """The compiler is this machine's, so that what it builds can run."""
    lab = maker(tmp_path)
    said = lab.run([distribution / "configure", "--host=riscv64-linux-gnu", "CC=gcc", "CFLAGS=-O0",
                    f"--prefix={lab / 'usr'}"]).stderr
    assert "only the reporter is built" in said
    lab.run(f"{MAKE} install", timeout=1200)
    assert not (lab / "usr/lib").exists()
    lab.cc("-pg greeter.c -o greeter")
    lab.run("./greeter", status=7)
    assert "greet" in lab.run("usr/bin/gprof-multi -b greeter").stdout
    assert "x86-64 and aarch64" in lab.run("usr/bin/gprof-multi run true", status=1).stderr
