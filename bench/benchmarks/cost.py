"""What recording costs over the plain build, beside the least that it could and a peer."""
from harness import Bench, Failure, need, size
from tools import GPROF, OURS, PERF_DWARF, Tool, judge_calls
from workloads import Workload, ls, objdump, system_objdump, tiny_calls

# A cost of a few percent needs many rounds, where single runs differ by a tenth.
ROUNDS, FINE_ROUNDS = 21, 41


def check_recording(bench: Bench, workload: Workload) -> None:
    """A profiler that records nothing would cost nothing."""
    reading = OURS.reading(bench, workload)
    verdict = judge_calls(reading.calls, workload)
    if verdict not in ("exact", "-") or not reading.seconds:
        raise Failure(f"our profile of {workload.name} has {reading.seconds} s, and its counts are {verdict}")


def time_row(bench: Bench, work: Workload, peer: Tool, rounds: int) -> list[object]:
    floor_parts = ["hook", "sampler"] if work.instrumented else ["sampler"]
    plain, ours, floor, other = bench.in_turn(
        [work.unprofiled(), OURS.command(bench, work), work.with_empty(bench, *floor_parts),
         peer.command(bench, work, rounds=3)], rounds)
    check_recording(bench, work)
    return [f"{work.name}, {'-pg' if work.instrumented else 'as shipped'}", ours.over(plain),
            floor.over(plain), ours.over(floor), f"{peer.name}: {other.over(plain)}",
            size(ours.peak - plain.peak)]


def start_up_row(bench: Bench) -> list[object]:
    """Each run replaces the profile of the last, as a user's would."""
    work = ls()
    plain, ours, perf = bench.in_turn(
        [work.unprofiled(), work.ours(), PERF_DWARF.command(bench, work, rounds=3)], 201)
    return ["ls /, start to end", ours.over(plain), "-", "-", f"{PERF_DWARF.name}: {perf.over(plain)}",
            size(ours.peak - plain.peak)]


def thread_memory(bench: Bench) -> float:
    """Each thread runs long enough to be sampled."""
    def added(threads: int) -> float:
        work = tiny_calls(bench, threads, 8_000_000)
        ours, plain = bench.in_turn([work.ours(), work.unprofiled()], 3)
        return ours.peak - plain.peak
    return (added(33) - added(1)) / 32


def run(bench: Bench) -> None:
    need("perf")
    bench.table("Time over the plain build, with 1,000 stacks a second",
                ["work", "gprof-multi", "the floor", "we over the floor", "a peer", "memory added"],
                [time_row(bench, system_objdump(bench), PERF_DWARF, FINE_ROUNDS),
                 time_row(bench, objdump(bench), GPROF, FINE_ROUNDS),
                 time_row(bench, tiny_calls(bench, 1, 80_000_000), GPROF, ROUNDS),
                 time_row(bench, tiny_calls(bench, 2, 80_000_000), GPROF, ROUNDS),
                 start_up_row(bench)])
    print(f"\nEach further thread adds {size(thread_memory(bench))}.")
