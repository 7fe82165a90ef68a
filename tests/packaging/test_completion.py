"""Completion in bash."""
import os
import re
from pathlib import Path

import pytest

from support.lab import REPORTER, SOURCE

LIBRARY = Path("/usr/share/bash-completion/bash_completion")
PRESS_TAB = """
. "$1"; . "$2"; COMP_LINE=$3; shift 3
COMP_POINT=${#COMP_LINE} COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
compopt() { :; }
_gprof_multi "$1"
printf '%s\\n' "${COMPREPLY[@]}"
"""

pytestmark = pytest.mark.skipif(not LIBRARY.exists(), reason="bash-completion is not installed")


def complete(lab, typed):
    line = f"gprof-multi {typed}"
    words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
    command = ["bash", "-c", PRESS_TAB, "bash", LIBRARY, SOURCE / "data/gprof-multi.bash", line, *words]
    return set(lab.run(command, env={"PATH": f"{REPORTER.parent}:{lab.env['PATH']}"}).stdout.split())


@pytest.mark.parametrize("command", ["", "run ", "attach "])
def test_every_option_of_the_help_is_offered(lab, command):
    listed = re.findall(r"^ +(?:-\S+ +)?(--[\w-]+)", lab.report(f"{command}--help"), re.MULTILINE)
    assert len(listed) > 9
    assert {option.rstrip("=") for option in complete(lab, f"{command}--")} == set(listed)


@pytest.mark.parametrize("typed, offered", [
    ("ru", {"run"}), ("gm", {"gmon.out"}), ("--format=fo", {"folded"}), ("--format te", {"text"}),
    ("--output=gm", {"gmon.out"}), ("run --clock=", {"cpu", "wall"}), ("run --clock w", {"wall"}),
    ("run --pau", {"--paused"}), ("run -o gm", {"gmon.out"}), ("run sha256su", {"sha256sum"}),
    ("att", {"attach"}), ("ctl o", {"on", "off"}), ("ctl on --f", {"--for="}), ("ctl on gm", {"gmon.out"}),
    ("top --thr", {"--thread="}), ("attach --clock=w", {"wall"}), ("attach -o gm", {"gmon.out"}),
    ("run --hz=5 --paused sha256su", {"sha256sum"}), ("run --hz 5 -- sha256su", {"sha256sum"})])
def test_word_is_completed_by_its_place(lab, typed, offered):
    (lab / "gmon.out").touch()
    assert complete(lab, typed) == offered


def test_attach_is_offered_processes(lab):
    assert str(os.getpid()) in complete(lab, "attach ")
