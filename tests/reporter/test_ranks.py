"""The merged report of an MPI job."""
import random
import re

import pytest
from pytest import approx

from support import toy
from support.gmon_writer import Writer
from support.lab import REPORTER, need


@pytest.fixture
def objects(lab):
    return {"app": toy.build(lab, "app", ["main", "work", "rare", "mpi_work"]),
            "mpi": toy.build(lab, "libmpi.so.40", ["barrier"]), "libc": toy.build(lab, "libc.so.6", ["spin"])}


def spreads(profile):
    return {profile.data["functions"][row["id"]]["name"]: row for row in profile.data["ranks"]["functions"]}


def figures(spread):
    return spread["min"], spread["mean"], spread["max"], spread["max_rank"]


def job(lab, objects, times):
    """Record a rank for each (seconds of work, seconds of waiting), and return the files."""
    for rank, (work, wait) in enumerate(times):
        toy.record(lab / f"gmon.out.{rank}", objects,
                   {"app.main app.mpi_work": (work, 1), "app.main mpi.barrier libc.spin": (wait, 0)},
                   rank=rank, pid=100 + rank, host=f"node{rank}")
    return lab.profiles()


@pytest.mark.parametrize("times, slowest", [
    pytest.param([(1, 3), (2, 2.01), (4, 0), (3, 1)], 2, id="all use the same time"),
    pytest.param([(1, 0), (2, 0), (1.5, 0)], 1, id="nobody waits"),
    pytest.param([(0.7, 0.3), (0.7, 0.3), (0, 0.01)], 2, id="the slowest sleeps"),
    pytest.param([(1, 2), (1, 0.05), (3, 0.1)], 2, id="a waiting rank gets no core")])
def test_the_slowest_rank_is_the_one_that_others_wait_for(lab, objects, times, slowest):
    files = job(lab, objects, times)
    ranks = lab.profile(files).data["ranks"]
    assert ranks["slowest"] == slowest
    assert [rank["mpi_seconds"] for rank in ranks["list"]] == approx([wait for _, wait in times])
    assert f"Slowest rank: {slowest}\n" in lab.report(files)


def test_without_time_no_rank_is_named(lab, objects):
    files = job(lab, objects, [(0, 0), (0, 0)])
    assert lab.profile(files).data["ranks"]["slowest"] is None
    assert "Slowest" not in lab.report(files)


def test_one_rank_has_no_spread(lab, objects):
    files = job(lab, objects, [(1, 1)])
    assert lab.profile(files).data.get("ranks") is None
    assert "over ranks" not in lab.report(files)


def test_a_ranks_processes_add_up_and_a_missing_function_is_zero(lab, objects):
    processes = [(dict(rank=0, pid=10, parent=9),
                  {"app.main app.work": (1, 10), "app.main app.rare": (0.3, 3)}),
                 (dict(rank=1, pid=11, parent=9), {"app.main app.work": (2, 20)}),
                 (dict(rank=2, pid=10, host="far"), {"app.main app.work app.work": (1.5, 15)}),
                 (dict(rank=0, pid=12, parent=10), {"app.main app.work": (1, 10)}),
                 (dict(rank=-1, pid=8, parent=12), {"app.main app.work": (2, 20)}),
                 (dict(rank=-1, pid=9), {"app.main app.work": (50, 500)})]
    for number, (process, chains) in enumerate(processes):
        toy.record(lab / f"gmon.out.{number}", objects, chains, **process)
    for files in lab.profiles(), lab.profiles()[::-1]:
        rows = spreads(lab.profile(files))
        assert figures(rows["work"]["total_seconds"]) == approx((1.5, 2.5, 4, 0))
        assert figures(rows["work"]["calls"]) == (15, 25, 40, 0)
        assert figures(rows["rare"]["self_seconds"]) == approx((0, 0.1, 0.3, 0))
        assert rows["main"]["calls"] is None
    assert re.search(r"1.500 +2.500 +4.000 +1.500 +2.500 +4.000 +0 +15 +25.0 +40 +work\n", lab.report(files))


def test_spreads_equal_those_of_the_ranks_own_reports(lab, objects):
    chance, frames = random.Random(6), ["app.work", "app.rare", "mpi.barrier", "libc.spin"]
    merged = Writer()
    for number in range(12):
        chains = {" ".join(["app.main", *chance.choices(frames, k=chance.randint(1, 5))]):
                  (chance.randint(1, 99) / 100, chance.randint(1, 9)) for _ in range(3)}
        toy.record(lab / f"rank{number % 4}.{number}", objects, chains, rank=number % 4, pid=50 + number)
        toy.add_process(merged, objects, chains, rank=number % 4, pid=50 + number)
    merged.save(lab / "gmon.sum")
    singles = [lab.profile(lab.profiles(f"rank{rank}.*")) for rank in range(4)]
    for arguments, names in (lab.profiles("rank*"), 5), ("gmon.sum", 5), ("--object=libc.so.6 gmon.sum", 1):
        rows = spreads(lab.profile(arguments))
        assert len(rows) == names
        for name, row in rows.items():
            for field in ["self_seconds", "total_seconds"] + ["calls"] * bool(row["calls"]):
                values = [(single[name][field] or 0) if name in single else 0 for single in singles]
                assert figures(row[field])[:3] == approx((min(values), sum(values) / 4, max(values)))


def test_each_object_is_opened_once(lab, objects):
    need("strace")
    files = job(lab, objects, [(1, 1)] * 5)
    lab.run(["strace", "-e", "trace=open,openat", "-o", "trace", REPORTER, *files],
            env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert (lab / "trace").read_text().count(f'"{objects["mpi"]}"') == 1


def test_a_rank_keeps_the_file_of_its_namesake_on_another_host(lab):
    lab.cc("-pg known_calls.c -o app")
    lab.env["SLURM_STEP_ID"] = "0"
    lab.run([REPORTER, "run", "--", "./app"], env={"SLURM_PROCID": 0})
    lab.run(["sh", "-c", 'echo theirs > gmon.out.$$ && exec "$@"', "sh", REPORTER, "run", "--", "./app"],
            env={"SLURM_PROCID": 1})
    first, theirs, ours = lab.profiles()
    assert (lab / theirs).read_text() == "theirs\n"
    assert figures(spreads(lab.profile([first, ours]))["leaf"]["calls"]) == (6, 6, 6, 0)


@pytest.mark.parametrize("how, steps", [("works", 12), ("sleeps", 2)])
def test_a_real_job_with_a_known_imbalance(lab, how, steps):
    need("mpicc", "mpirun")
    lab.cc("-pg mpi_imbalance.c -o app", compiler="mpicc")
    lab.run(["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1",
             "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo",
             "--mca", "mpi_yield_when_idle", "0", "-n", "3", REPORTER, "run", "--", "./app", "1", how])
    profile = lab.profile(lab.profiles())
    ranks, rows = profile.data["ranks"], spreads(profile)
    assert [rank["rank"] for rank in ranks["list"]] == [0, 1, 2]
    assert ranks["slowest"] == 1
    assert figures(rows["step"]["calls"])[:3] == approx((2, (4 + steps) / 3, steps))
    assert figures(rows["step"]["total_seconds"])[:3] == approx(
        (0.1, 0.05 * (4 + steps) / 3, 0.05 * steps), rel=0.3)
    assert figures(rows["in_child"]["calls"]) == approx((0, 1 / 3, 1, 0))
