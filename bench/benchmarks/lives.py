"""What short threads, short children and idle processes cost.

RELEASE_MODULE may name the module of an earlier release, to compare with.
"""
import os

from harness import MODULE, Bench, Command, Failure, need
from tools import PERF_DWARF, remove
from workloads import Workload, ls

FOLDER = "profiles"


def lives_row(bench: Bench, work: Workload, rounds: int) -> list[object]:
    def empty_folder() -> None:
        remove(bench / FOLDER)
        (bench / FOLDER).mkdir()

    def under(module: object) -> Command:
        return Command(work.plain, {"LD_AUDIT": str(module), "GMON_OUT": f"{FOLDER}/gmon.out"}, empty_folder)

    release = os.environ.get("RELEASE_MODULE")
    plain, perf, ours, *earlier = bench.in_turn(
        [work.unprofiled(), PERF_DWARF.command(bench, work, rounds=3), under(MODULE),
         *([under(release)] if release else [])], rounds)
    bench.measure(under(MODULE))
    if not bench.profile(FOLDER)["seconds"]:
        raise Failure(f"our profile of {work.name} has no time")
    return [work.name, ours.over(plain), perf.over(plain), ours.over(earlier[0]) if earlier else "-"]


def idle_row(bench: Bench, threads: int, *settings: str) -> list[object]:
    said = bench.run(["env", *settings, f"LD_AUDIT={MODULE}", "./sleepers", threads])
    share, wakes = map(float, said.split())
    return [threads, " ".join(settings), f"{share:.3%}", f"{wakes:.1f}"]


def run(bench: Bench) -> None:
    need("perf")
    bench.cc("short_lives.c -o short_lives")
    bench.cc("sleepers.c -o sleepers")
    bench.table("Short lives, start to end",
                ["work", "over the plain build", f"{PERF_DWARF.name}, over that", "we over the release"],
                [lives_row(bench, ls(), 101),
                 lives_row(bench, Workload("10,000 threads", ["./short_lives", "threads", 10_000]), 5),
                 lives_row(bench, Workload("2,000 forks", ["./short_lives", "forks", 2000]), 5)])
    bench.table("A process whose threads all sleep", ["threads", "settings", "of a core", "wakes a second"],
                [idle_row(bench, 1, "GMON_CLOCK=wall"), idle_row(bench, 200, "GMON_CLOCK=wall"),
                 idle_row(bench, 1, "GMON_CLOCK=wall", "GMON_PAUSED=1")])
