"""Building, running and profiling test programs.

The environment says what is under test:
  BUILD_DIR    the build tree (default: build/ in the source tree)
  TEST_MODULE  the audit module, if not that tree's
  TEST_CC, TEST_CXX  the compilers of the test programs
  TEST_FLAGS   further options for every compiler, such as another glibc's paths
  TEST_RUNNER  words to put before a test program: an emulator, or another ld.so
  RUNTIME_CPU  empty where configure builds the reporter alone
"""
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.profile import Profile

SOURCE = Path(__file__).resolve().parents[2]
SHARED_PROGRAMS = SOURCE / "tests" / "support" / "programs"
BUILD = Path(os.environ.get("BUILD_DIR", SOURCE / "build")).resolve()
MODULE = Path(os.environ.get("TEST_MODULE", BUILD / "libgmonaudit.so")).resolve()
REPORTER = BUILD / "gprof-multi" / "gprof-multi"
CC = os.environ.get("TEST_CC", "gcc")
CXX = os.environ.get("TEST_CXX", "g++")
RUNNER = shlex.split(os.environ.get("TEST_RUNNER", ""))
FLAGS = ["-O2", "-g", "-fno-optimize-sibling-calls", "-pthread", "-D_GNU_SOURCE",
         f"-I{SHARED_PROGRAMS}", f"-idirafter{SOURCE / 'gmon'}", "-L.", "-Wl,-rpath,$ORIGIN",
         *shlex.split(os.environ.get("TEST_FLAGS", ""))]
UNDER_QEMU = bool(RUNNER) and "qemu" in RUNNER[0]


def programs_beside(test_file):
    return Path(test_file).resolve().parent / "programs"


def words(command):
    return shlex.split(command) if isinstance(command, str) else [str(word) for word in command]


def need(*tools):
    """Skip the test unless these programs are installed."""
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def need_runtime():
    if os.environ.get("RUNTIME_CPU") == "":
        pytest.skip("the runtime is not built for this CPU")


class Lab:
    """Commands are strings, split as by a shell, or lists.  None goes through a shell."""

    # The programs beside the test that is running.  conftest.py keeps this up to date.
    programs = SHARED_PROGRAMS

    def __init__(self, folder):
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("GMON_", "DEBUGINFOD_"))}
        self.env |= {"LC_ALL": "C", "GPROF_MULTI_CACHE": "off"}

    def __truediv__(self, name):
        return self.folder / name

    def start(self, command, env=None, **options):
        defaults = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                        cwd=self.folder, text=True, errors="surrogateescape", start_new_session=True)
        settings = {name: str(value) for name, value in (env or {}).items()}
        return subprocess.Popen(words(command), env=self.env | settings, **defaults | options)

    @staticmethod
    def finish(child, status=0, timeout=120):
        """Wait for CHILD.  STATUS None accepts any; a signal is its negated number."""
        try:
            out, err = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            raise
        assert status in (None, child.returncode), f"{child.args} gave {child.returncode}: {err}"
        return subprocess.CompletedProcess(child.args, child.returncode, out, err)

    def run(self, command, status=0, timeout=120, env=None, **options):
        return self.finish(self.start(command, env, **options), status, timeout)

    def source(self, word):
        """WORD, or the path of the test program that it names if the scratch folder has no such file."""
        places = [] if (self / word).exists() else [self.programs, SHARED_PROGRAMS]
        return next((str(place / word) for place in places if (place / word).is_file()), word)

    def cc(self, arguments, compiler=CC):
        """Compile.  Sources come from the scratch folder, from beside the test or from support/programs."""
        found = [self.source(word) for word in words(arguments)]
        self.run(words(compiler) + FLAGS + found, timeout=600)

    def library(self, name, arguments, compiler=CC):
        self.cc(words(arguments) + ["-fPIC", "-shared", "-o", name], compiler)

    def launch(self, command, env=None, **options):
        """Start COMMAND under the profiler."""
        need_runtime()
        settings = {"LD_AUDIT": MODULE} | (env or {})
        if UNDER_QEMU:
            # The emulator has a loader of its own, which must not see the guest's modules.
            names = [name for name in settings if name.startswith("LD_")]
            settings["QEMU_SET_ENV"] = ",".join(f"{name}={settings.pop(name)}" for name in names)
        return self.start(RUNNER + words(command), settings, **options)

    def record(self, command, status=0, timeout=120, env=None, **options):
        """Run COMMAND under the profiler."""
        return self.finish(self.launch(command, env, **options), status, timeout)

    def reporter(self, arguments, **options):
        return self.run([REPORTER] + words(arguments), **options)

    def report(self, arguments="gmon.out"):
        return self.reporter(arguments).stdout

    def profile(self, arguments="gmon.out"):
        return Profile(self.report(["--format=json"] + words(arguments)))

    def stacks(self, arguments="gmon.out"):
        """The folded report, as a list of (frames, weight)."""
        lines = self.report(["--format=folded"] + words(arguments)).splitlines()
        return [(stack.split(";"), int(weight)) for stack, weight in (line.rsplit(" ", 1) for line in lines)]

    def profiles(self, pattern="gmon.out*"):
        return sorted(path.name for path in self.folder.glob(pattern))
