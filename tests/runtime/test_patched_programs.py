"""The system's own programs behave under GMON_COUNT='*' as they do without, and their counts are right."""
import platform
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

from support.lab import SOURCE, need
from support.machine import needs_plain_exec

pytestmark = [pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 code is patched"),
              needs_plain_exec]

ALL = {"GMON_COUNT": "*"}
PYTHON = "/usr/bin/python3"
QUERY = ("with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000) "
         "select hex(i * i % 97), count(*), avg(i) from n group by 1 order by 2, 1")
QUICK = [
    "bash -c 'for i in {1..50}; do (( s += i )); done; trap \"echo $s\" USR1; kill -USR1 $$; echo $(echo a)'",
    "ls -l /usr/include", "sort --parallel=2 -k2 text", "grep -nE '(a|e)[^ ]*s\\b' text",
    "sed -E 's/([a-z]+) ([a-z]+)/\\2 \\1/g' text", "awk '{ n += NF } END { print n }' text",
    "gzip -9nc text", "xz -T2 --block-size=4096 -c text", "bzip2 -c text", "tar cf - text",
    "find /usr/include/linux -name 'i*.h'", "sha256sum text",
    "perl -ne '$n{$_}++ for split; END { eval { die }; print qq($_ $n{$_}\\n) for sort keys %n }' text",
    "git hash-object text", "objdump -d /bin/true", "readelf -aW /bin/true",
    "make -f /dev/null -E 'a:;@echo $@'",
    f"sqlite3 -batch -init /dev/null :memory: '{QUERY}'",
    "openssl enc -aes-256-ctr -K 00 -iv 00 -in text",
    f"{PYTHON} -c 'import decimal, json, zlib; print(decimal.Decimal(2).sqrt(), zlib.crc32(bytes(9)))'"]
LARGE = [
    "gcc -O2 -S -o - -D_GNU_SOURCE -I{0} {0}/unwind/x86.c", "clang -O2 -S -o - -I{0} {0}/unwind/x86.c",
    "gdb -nx -batch -ex 'print nothing' -ex 'info files' /bin/true",
    "node -e 'let s = 0; for (let i = 0; i < 1e7; i++) s += i % 7; console.log(s)'"]


def first_word(command):
    return Path(command.split()[0]).name


@pytest.mark.parametrize("command", QUICK + [pytest.param(it, marks=pytest.mark.slow) for it in LARGE],
                         ids=first_word)
def test_output_is_the_same(lab, command):
    words = shlex.split(command.format(shlex.quote(str(SOURCE))) if command in LARGE else command)
    need(words[0])
    (lab / "text").write_bytes((SOURCE / "unwind/x86.c").read_bytes() * 3)
    expected, found = lab.run(words), lab.record(words, env=ALL)
    assert expected.stdout and (found.stdout, found.stderr) == (expected.stdout, expected.stderr)
    data = lab.profile().data
    assert sum(row["calls"] or 0 for row in data["functions"]) > 100
    patched = [it["coverage"] for it in data["objects"] if it.get("coverage")]
    assert sum(it["counted"] for it in patched) > 0.98 * sum(it["functions"] for it in patched)


def executions(path, name):
    """From Callgrind's file: how often each instruction of the object NAME ran."""
    runs, is_wanted, is_call = Counter(), False, False
    for line in path.read_text().splitlines():
        if line.startswith("ob="):
            is_wanted = name in line
        elif is_wanted and not is_call and (cost := re.match(r"(0x\w+) (\d+)", line)):
            runs[int(cost[1], 16)] += int(cost[2])
        is_call = line.startswith("calls=")
    return runs


def test_counts_in_a_stripped_library_equal_callgrinds(lab):
    """Callgrind misses tail calls, so the oracle is how often each function's first instruction ran."""
    need("sqlite3", "valgrind")
    command = ["sqlite3", "-batch", "-init", "/dev/null", ":memory:", QUERY]
    lab.run(["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--compress-pos=no",
             "--compress-strings=no", "--skip-plt=no", "--callgrind-out-file=callgrind", *command])
    runs = executions(lab / "callgrind", "libsqlite3")
    lab.record(command, env=ALL)
    ours = {int(row["address"], 16): row["calls"] for row in lab.profile().data["functions"]
            if "libsqlite3" in row["object"] and row["calls"]}
    assert len(ours) > 300
    assert ours == {address: runs[address] for address in ours}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["signal", "threading", "ctypes", "subprocess"])
def test_cpythons_own_tests_pass(lab, name):
    if lab.run([PYTHON, "-c", "import test.test_signal"], status=None).returncode:
        pytest.skip("libpython3.11-testsuite is not installed")
    done = lab.record([PYTHON, "-m", "test", "-W", f"test_{name}"], timeout=1200, status=None,
                      env=ALL | {"GMON_OUT": f"{lab.folder}/profiles/"})
    assert done.returncode == 0 and "SUCCESS" in done.stdout, done.stdout + done.stderr
    assert lab.profile("profiles/gmon.out")["_PyEval_EvalFrameDefault"]["calls"] > 1000
