"""An object gets the names of the build that ran, or none."""
import os
import shutil
import struct

import pytest

from support.gmon_writer import Writer, stamp_of
from support.objects import build_id, split_debug
from support.profile import Profile


def digest(data):
    """As in gmon/digest.h."""
    value = 0
    for word, in struct.iter_unpack("<Q", data + bytes(-len(data) % 8)):
        value = (value + word + 1) * 0x9e3779b97f4a7c15 % 2**64
        value ^= value >> 32
    return value


def record(lab, style):
    """Write a profile in which two processes spent time in libwork.so."""
    lab.library("libwork.so", f"-Wl,--build-id={style} hidden_function.c")
    identity = {"digest": digest((lab / "libwork.so").read_bytes())} if style == "none" else {
        "build_id": bytes.fromhex(build_id(lab, "libwork.so"))[:64]}
    out = Writer()
    for pid in 100, 101:
        out.process(pid=pid)
        work = out.object(lab / "libwork.so", **identity)
        out.sample([work["last"], work["hidden_step"]], seconds=1)
    out.save(lab / "gmon.out")


def rebuild(lab, style):
    """The new file differs in one name, and not in size."""
    lab.library("libwork.so", f"-Wl,--build-id={style} -DHIDDEN=an_impostor hidden_function.c")


def report(lab, options=""):
    """The functions' names, and the warnings about the library."""
    result = lab.reporter(f"--format=json {options} gmon.out")
    names = {row["name"] for row in Profile(result.stdout).data["functions"]}
    return names, [line for line in result.stderr.splitlines() if "libwork.so" in line]


FOUND = {"last", "hidden_step"}, []
STYLES = pytest.mark.parametrize("style", ["sha1", "none"])
LOSSES = {
    "rebuilt": rebuild,
    "deleted": lambda lab, style: os.remove(lab / "libwork.so"),
    "cut off": lambda lab, style: os.truncate(lab / "libwork.so", 3000),
    "pipe": lambda lab, style: (os.remove(lab / "libwork.so"), os.mkfifo(lab / "libwork.so")),
}


@STYLES
def test_a_file_with_a_new_date_is_the_same_build(lab, style):
    record(lab, style)
    os.utime(lab / "libwork.so", (1, 1))
    assert report(lab) == FOUND


@STYLES
@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_build_draws_one_warning_and_is_shown_by_address(lab, style, loss):
    record(lab, style)
    LOSSES[loss](lab, style)
    names, [warning] = report(lab)
    assert loss in warning and "--object-path" in warning
    assert len(names) == 2 and all(name.startswith("0x") for name in names)


@pytest.mark.parametrize("item", ["~/old", "gmon.out"])
def test_the_warning_names_an_item_of_the_path_that_is_no_folder(lab, item):
    record(lab, "sha1")
    (lab / "libwork.so").unlink()
    [warning] = lab.reporter(f"--object-path=.:{item} gmon.out").stderr.splitlines()
    assert f"'{item}' is no folder" in warning


@STYLES
@pytest.mark.parametrize("place", ["libwork.so", "renamed", "{folder}/libwork.so"])
def test_the_old_build_is_found_on_the_object_path(lab, style, place):
    record(lab, style)
    os.renames(lab / "libwork.so", f"{lab.folder}/old/{place.format(folder=lab.folder)}")
    rebuild(lab, style)
    (lab / "new").mkdir()
    shutil.copy(lab / "libwork.so", lab / "new")
    os.mkfifo(lab / "new" / "pipe")
    assert report(lab, "--object-path=nowhere:new:old") == FOUND
    assert "an_impostor" not in report(lab, "--object-path=new")[0]


@pytest.mark.parametrize("place", ["anything", ".build-id/{head}/{tail}.debug"])
def test_a_debug_file_is_enough(lab, place):
    record(lab, "sha1")
    digits = build_id(lab, "libwork.so")
    split_debug(lab, "libwork.so", "old/" + place.format(head=digits[:2], tail=digits[2:]))
    os.remove(lab / "libwork.so")
    assert report(lab, "--object-path=old") == FOUND


def test_a_file_stripped_after_the_run_keeps_its_build_id(lab):
    record(lab, "sha1")
    split_debug(lab, "libwork.so", "work.debug")
    assert report(lab) == FOUND


def test_a_build_id_too_long_for_the_profile_is_matched_by_its_beginning(lab):
    record(lab, "0x" + "ab" * 100)
    assert report(lab) == FOUND


def test_a_build_without_an_id_does_not_pass_for_one_with(lab):
    record(lab, "sha1")
    rebuild(lab, "none")
    assert "an_impostor" not in report(lab)[0]


@pytest.mark.parametrize("marks", [("stamp", "digest"), ("digest", "stamp")])
def test_a_stamp_and_a_digest_of_one_file_are_one_object(lab, marks):
    lab.library("libwork.so", "-O0 -Wl,--build-id=none made_up_library.c")
    path = lab / "libwork.so"
    values = dict(stamp=stamp_of(path), digest=digest(path.read_bytes()))
    out = Writer()
    for pid, mark in enumerate(marks * 2):
        out.process(pid=pid)
        out.sample([out.object(path, **{mark: values[mark]})["step"].plus(pid)], 1)
    out.save(lab / "gmon.out")
    assert lab.report("--format=folded") == "step@libwork.so 4000000\n"
    lab.report("--format=pack -o run.gmon")
    path.unlink()
    assert lab.report("--format=folded run.gmon") == "step@libwork.so 4000000\n"
