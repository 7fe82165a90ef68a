"""With a glibc that it cannot work with, the module says so and stands aside."""
import re
from pathlib import Path

import pytest

from support.lab import RUNNER
from support.machine import native_only


@pytest.mark.loader
@native_only("the loader is not asked for its libraries")
def test_an_unsupported_glibc_gets_one_line_and_the_program_runs_on(lab):
    lab.cc("glibc_version.c -Wl,--no-as-needed -ldl -Wl,--as-needed -o app")
    listing = lab.run("./app", env={"LD_TRACE_LOADED_OBJECTS": 1}).stdout
    libc = Path(re.search(r"libc\.so\.6 => (\S+)", listing)[1]).read_bytes()
    # The program finds this copy first, which lacks a function of glibc 2.17.
    (lab / "libc.so.6").write_bytes(libc.replace(b"secure_getenv\0", b"secure_getenw\0"))
    result = lab.record("./app")
    assert result.stdout == lab.run(RUNNER + ["./app"]).stdout != ""
    assert re.fullmatch("libgmonaudit: not profiling: this glibc is older than 2.17.*\n", result.stderr)
    assert lab.profiles() == []
