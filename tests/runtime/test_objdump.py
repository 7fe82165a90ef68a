"""GNU objdump with libbfd and libopcodes as shared libraries, all built with -pg."""
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support.lab import SOURCE, need, need_runtime

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def objdump():
    need_runtime()
    need("flex", "bison")
    if not Path("/usr/src/binutils").is_dir():
        pytest.skip("binutils-source is not installed")
    return subprocess.check_output([SOURCE / "scripts/build-objdump"], text=True).strip()


def disassemble(lab, objdump, library):
    return [objdump, "-d", lab.run(f"gcc -print-file-name={library}").stdout.strip()]


def family(name):
    """A function with its clones and its cold part, which the two tools divide differently."""
    return name.split(".")[0]


def callgrind_entries(path):
    """Calls by (callee, its object), as calls from it to the hook: tail calls then need no care."""
    entries, place = Counter(), {}
    for key, value in re.findall(r"^(ob|fn|cfn|calls)=(\S+)", path.read_text(), re.MULTILINE):
        place[key] = value
        if key == "calls" and place["cfn"].endswith("mcount"):
            entries[family(place["fn"]), Path(place["ob"]).resolve()] += int(value)
    return entries


def test_counts_equal_callgrinds(lab, objdump):
    need("valgrind")
    command = disassemble(lab, objdump, "libresolv.so.2")
    lab.library("empty_hook.so", [SOURCE / "bench/programs/empty_hook.c"])
    expected = lab.run(["valgrind", "-q", "--tool=callgrind", "--compress-strings=no", "--separate-recs=1",
                        "--callgrind-out-file=callgrind", *command], env={"LD_PRELOAD": "./empty_hook.so"})
    assert lab.record(command).stdout == expected.stdout

    theirs, ours = callgrind_entries(lab / "callgrind"), Counter()
    for row in lab.profile().data["functions"]:
        if row["calls"]:
            ours[family(row["name"]), Path(row["object"]).resolve()] += row["calls"]
    assert len(theirs) > 100 and len({path for _, path in theirs}) >= 3
    assert ours == theirs


def test_whole_run_is_explained(lab, objdump):
    lab.record(["bash", "-c", 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null; } 2>used', "bash"]
               + disassemble(lab, objdump, "libc.so.6"))
    profile = lab.profile(lab.profiles())
    used = sum(map(float, (lab / "used").read_text().split()))
    assert profile.data["seconds"] == pytest.approx(used, rel=0.1)
    assert profile["main@objdump"]["total_seconds"] > 0.9 * profile.data["seconds"]
    busy = {Path(row["object"]).name for row in profile.data["functions"] if row["self_seconds"]}
    assert {re.match("[a-z]*", name)[0] for name in busy} >= {"objdump", "libopcodes", "libc"}
