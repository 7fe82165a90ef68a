"""Profiles that releases recorded, which every later release must report in the same way.

kept/record made each from the programs beside it, as they were then.  None of their objects is on any disk.
"""
import gzip
import json
from collections import Counter

import pytest
from pytest import approx

from support import gmon_reader
from support.lab import SOURCE

KEPT = SOURCE / "tests" / "reporter" / "kept"
FIRST, SECOND = "version-2", "release-1.1"
PACK = KEPT / f"{SECOND}.pack"
LAST_TYPE = {FIRST: 12, SECOND: 22}
ONLY_IN_PACKS = 18
CALLS = {FIRST: {("/srv/app", 1): 4, ("/srv/app", 1000): 1, ("/srv/libentered.so", 200): 1,
                 ("/srv/libplain.so", 30): 1, ("/srv/libplain.so", 4): 1}}
CALLS[SECOND] = CALLS[FIRST] | {("/srv/libpatched.so", 50): 1, ("/srv/libpatched.so", 350): 1}

each_release = pytest.mark.parametrize("release", [FIRST, SECOND])


def unzipped(lab, release):
    (lab / f"{release}.gmon").write_bytes(gzip.decompress((KEPT / f"{release}.gmon.gz").read_bytes()))
    return f"{release}.gmon"


def like(expected, found):
    """FOUND without the fields that EXPECTED lacks, since a release may add some."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: like(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(like, expected, found))
    return found


def assert_stacks(lab, arguments, name):
    expected = (KEPT / name).read_text()
    assert sorted(lab.report(["--format=folded", *arguments]).splitlines()) == sorted(expected.splitlines())


@each_release
def test_it_holds_every_type_of_record(lab, release):
    [process] = gmon_reader.read(lab / unzipped(lab, release))
    assert {kind for kind in range(2, LAST_TYPE[release] + 1) if not process.parts[kind]} <= {ONLY_IN_PACKS}


@each_release
def test_its_counts_are_those_of_its_source(lab, release):
    rows = lab.profile(unzipped(lab, release)).data["functions"]
    calls = Counter((row["object"], row["calls"]) for row in rows if row["calls"])
    assert calls == CALLS[release]


@each_release
def test_its_json_report_keeps_every_field(lab, release):
    expected = json.loads((KEPT / f"{release}.json").read_text())
    assert like(expected, lab.profile(unzipped(lab, release)).data) == expected


@each_release
def test_its_stacks_stay_the_same_also_through_a_sum(lab, release):
    profile = unzipped(lab, release)
    lab.report(["-s", profile])
    for name in profile, "gmon.sum":
        assert_stacks(lab, [name], f"{release}.folded")


def test_its_timeline_and_title_are_read(lab):
    profile = unzipped(lab, SECOND)
    whole, early, late = (lab.profile(f"{stretch} {profile}").data["seconds"]
                          for stretch in ("", "--until=150ms", "--since=150ms"))
    assert early > 0 and late > 0 and early + late == approx(whole, rel=0.02)
    assert "title" in lab.report(["--processes", profile])


def test_its_pack_keeps_names_counts_and_inlined_frames(lab):
    [process] = gmon_reader.read(PACK)
    assert process.parts[ONLY_IN_PACKS]
    assert_stacks(lab, ["--show-inlines", PACK], f"{SECOND}.pack.folded")
    report = lab.profile(["--show-inlines", PACK])
    report.assert_calls({"outer": 50, ("outer", "inner"): 350, "step": 1000})
    assert report["inlined"]["self_seconds"] > 0 and report["generated@[jit]"]["self_seconds"] > 0
