"""How the file grows with the length of a run and with short-lived threads."""
from harness import Bench, size
from tools import OURS, disk_use, hooked, judge_calls
from workloads import Workload, objdump, python, tiny_calls


def record(bench: Bench, workload: Workload) -> tuple[float, int, int]:
    """Seconds, the bytes allocated to the file, and its length."""
    timing = bench.measure(OURS.command(bench, workload))
    return timing.cpu, disk_use(bench / OURS.output), (bench / OURS.output).stat().st_size


def longer(bench: Bench, short: Workload, long: Workload) -> list[str]:
    seconds, allocated, length = zip(record(bench, short), record(bench, long))
    return [short.name, f"{seconds[0]:.1f} to {seconds[1]:.1f}",
            *(f"{size(old)} to {size(new)}: {new / old:.2f}" for old, new in (allocated, length))]


def run(bench: Bench) -> None:
    once = objdump(bench)
    ten_times = Workload(once.name, [*hooked(once), *[once.plain[-1]] * 9])
    bench.table("A steady run ten times as long (target: a file less than twice as large)",
                ["work", "seconds", "allocated", "length"],
                [longer(bench, tiny_calls(bench, 1), tiny_calls(bench, 1, 1_500_000_000)),
                 longer(bench, once, ten_times), longer(bench, python(), python(300))])

    threads = tiny_calls(bench, 4, 1000, 5000)
    _, allocated, length = record(bench, threads)
    bench.table("20,000 short-lived threads (target: a file under 8 MB)", ["allocated", "length", "counts"],
                [[size(allocated), size(length), judge_calls(OURS.reading(bench, threads).calls, threads)]])
