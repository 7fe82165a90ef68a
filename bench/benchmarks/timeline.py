"""What --timeline adds to a sampled run."""
from harness import Bench
from workloads import Workload, tiny_calls

# The cost at the usual rate is below the noise, so it is also taken at the highest.
RATES = 1000, 20_000
SMALL_RING = 32 << 10


def cost(bench: Bench, work: Workload, hz: int) -> list[object]:
    plain, sampled, timed = bench.in_turn(
        [work.unprofiled(), work.ours(GMON_HZ=hz), work.ours(GMON_HZ=hz, GMON_TIMELINE=1)], 21)
    return [f"{hz:,} Hz", sampled.cpu_over(plain), timed.cpu_over(plain), timed.cpu_over(sampled)]


def run(bench: Bench) -> None:
    work = Workload("tiny calls", tiny_calls(bench, 1, 100_000_000).plain)
    bench.table("CPU time over the plain run's (target: the timeline adds at most 1% at 1,000 Hz)",
                ["rate", "sampled", "with the timeline", "with over without"],
                [cost(bench, work, hz) for hz in RATES])
    bench.measure(work.ours(GMON_HZ=RATES[-1], GMON_TIMELINE=SMALL_RING))
    kept = bench.profile("--last=1h", "gmon.out")["samples"]
    bench.table("A full ring (target: 16 bytes a sample)", ["bytes", "samples", "bytes a sample"],
                [[SMALL_RING, kept, f"{SMALL_RING / kept:.2f}"]])
