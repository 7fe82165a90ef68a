"""The patcher's x86-64 decoder reads real code as objdump does."""
import platform
import subprocess

import pytest

from support.lab import SOURCE, need

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 code is decoded")


@pytest.mark.parametrize("option, least", [
    ("-print-file-name=libc.so.6", 200_000),
    pytest.param("-print-file-name=libcrypto.so.3", 400_000, marks=pytest.mark.slow),
    pytest.param("-print-prog-name=cc1", 2_000_000, marks=pytest.mark.slow)])
def test_lengths_flows_and_targets_equal_objdumps(lab, option, least):
    need("objdump")
    lab.cc([f"-I{SOURCE}", "check_decoder.c", SOURCE / "unwind/x86.c", "-o", "check"], "gcc")
    path = lab.run(["gcc", option]).stdout.strip()
    objdump = lab.start(["objdump", "-d", "-Mintel64", "--insn-width=15", path], stderr=subprocess.DEVNULL)
    *differences, compared = lab.run("./check", stdin=objdump.stdout, timeout=900).stdout.splitlines()
    lab.finish(objdump)
    assert differences[:10] == [] and int(compared) > least
