"""Unusable, damaged, sparse and live files."""
import fcntl
import os
import random
import struct
import subprocess

import pytest

from support import gmon_writer as gmon
from support.sample_profile import add_process

SPARSE_LENGTH = 64 << 30


@pytest.fixture
def good(made, lab):
    app, lib = made.begin(state=gmon.OPEN)
    made.calls(app["main"], lib["work"], 3)
    made.sample([app["main"], lib["work"]], 0.5)
    made.save(lab / "gmon.out")
    return (lab / "gmon.out").read_bytes()


@pytest.mark.parametrize("change, cause", [
    (lambda good: b"", "is empty"),
    (lambda good: b"just some text\n" * 9, "not a profile"),
    (lambda good: good[:3], "cut off"),
    (lambda good: good[:20], "cut off"),
    (lambda good: good[:-1], "cut off"),
    (lambda good: good[:4] + b"\3" + good[5:], "format version 3"),
    (lambda good: good[:4] + b"\0\0\2\0" + good[8:], "use a newer gprof-multi"),
    (lambda good: good[:8] + b"\1" + good[9:], "damaged at byte 0"),
    (lambda good: good[:32] + bytes(4) + good[36:], "damaged at byte 32"),
    (lambda good: good[:36] + b"\2" + good[37:], "damaged"),
    (lambda good: good[:-32] + b"\3" + good[-31:], "leads nowhere"),
])
def test_a_bad_file_gets_its_name_and_the_cause(good, lab, change, cause):
    (lab / "bad").write_bytes(change(good))
    for arguments in "bad", "app gmon.out bad", "app bad gmon.out":
        result = lab.reporter(arguments, status=1)
        assert result.stderr.startswith("gprof-multi: bad: ") and cause in result.stderr
        assert result.stdout == ""


@pytest.mark.parametrize("arguments, words", [
    ("app missing", "missing: No such file"), ("missing gmon.out", "missing: No such file"),
    ("gmon.out app", "swapped"), ("app empty", "empty: is a directory that holds no profile"),
    ("app libwork.so", "libwork.so: is an ELF file"), ("app /dev/zero", "/dev/zero: is a device"),
])
def test_bad_operands_are_explained(good, lab, arguments, words):
    (lab / "empty").mkdir()
    assert words in lab.reporter(arguments, status=1).stderr


def test_the_operands_default_to_gmon_out_alone(good, lab):
    assert lab.report("") == lab.report("app") == lab.report("app gmon.out")


def test_a_profile_can_come_through_a_pipe(good, lab):
    with subprocess.Popen(["cat", lab / "gmon.out"], stdout=subprocess.PIPE) as cat:
        assert lab.reporter("app -", stdin=cat.stdout).stdout == lab.report()


def test_a_loop_of_frames_is_damage(made, lab):
    made.begin()
    ref = len(made.bytes) // gmon.UNIT + 2
    made.table(gmon.FRAMES, [struct.pack("<QII", 1, ref + 1, 0), struct.pack("<QII", 1, ref, 0)])
    assert "damaged" in lab.reporter(made.write(), status=1).stderr


def test_unknown_records_and_longer_entries_are_skipped(made, lab):
    app, lib = made.begin()
    made.record(gmon.PENDING, b"\xff" * 24)
    made.record(1000, b"\xff" * 24)
    entry = struct.pack("<3QI4x", lib["work"].address + 1, app["main"].address + 1, 2, app.ref) + b"\xff" * 16
    made.table(gmon.MCOUNT, [entry, bytes(8) + entry[8:], entry], lib.ref)
    made.profile().assert_calls({("main", "work"): 4})


def test_a_killed_run_is_read_only_as_far_as_it_is_used(good, made, lab):
    made.write(finished=False)
    os.truncate(lab / "gmon.out", SPARSE_LENGTH)
    assert lab.profile().data["processes"][0]["end"] == "abnormal"


def test_only_a_live_file_may_refer_to_what_is_not_yet_there(good, made, lab):
    unfilled = made.table(gmon.FRAMES, [bytes(16)])
    made.table(gmon.SAMPLES, [struct.pack("<4I2Q", unfilled, made.last_thread, 0, 0, 1, 10**9)])
    with open(lab / made.write(finished=False), "r+b") as writer:
        fcntl.fcntl(writer, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
        assert lab.profile().data["seconds"] == 0.5
        assert "still running" in lab.report()
        lab.report("-s")
    assert "damaged" in lab.reporter("", status=1).stderr
    assert lab.profile("gmon.sum").data["processes"][0]["end"] == "snapshot"


def test_a_copy_of_a_live_file_is_read_as_of_its_header(good, made, lab):
    late = len(made.bytes) // gmon.UNIT + 100
    made.table(gmon.SAMPLES, [struct.pack("<4I2Q", late, made.last_thread, 0, 0, 1, 10**9)])
    os.truncate(lab / made.write(finished=False), 1 << 20)
    assert lab.profile().data["seconds"] == 0.5


def test_a_snapshot_may_refer_to_what_other_threads_added_meanwhile(made):
    app, _ = made.begin(state=gmon.SNAPSHOT)
    made.sample([app["main"]], 0.5)
    made.table(gmon.SAMPLES, [struct.pack("<4I2Q", 1 << 20, made.last_thread, 0, 0, 1, 10**9)])
    assert made.profile().data["seconds"] == 0.5


def test_random_damage_gives_a_report_or_an_error(made, lab):
    add_process(made, lab / "libwork.so")
    whole, dice = (lab / made.write()).read_bytes(), random.Random(1)
    outside_image = [*range(600), *range(len(whole) - 1000, len(whole))]
    for _ in range(100):
        bad = bytearray(whole)
        for at in dice.sample(outside_image, 3):
            bad[at] = dice.choice([0, 1, 255, dice.randrange(256)])
        (lab / "bad").write_bytes(bad)
        result = lab.reporter("bad", status=None)
        assert result.returncode == 0 or (result.returncode == 1 and " bad" in result.stderr)
