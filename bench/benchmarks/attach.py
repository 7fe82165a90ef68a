"""Recording from outside, beside perf record with copied stacks."""
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

from harness import REPORTER, SOURCE, Bench, Command, Words, need, ratio, size
from tools import disk_use, remove
from workloads import python

# The server is the script's arguments, and the client is not recorded.
REDIS_LOAD = """"$@" & until [ -S socket ]; do kill -0 $! || exit; sleep 0.02; done
redis-benchmark -s socket -q -t set,get,zadd -P 64 -r 1000000 -n 800000
redis-cli -s socket shutdown nosave; wait $!"""


@dataclass
class Way:
    """A way to record, and what each round of it has shown."""
    record: Words
    report: Words
    output: str
    target: list[float] = field(default_factory=list)
    recorder: list[float] = field(default_factory=list)
    delay: list[float] = field(default_factory=list)
    size: list[float] = field(default_factory=list)


def ways() -> list[Way]:
    """Without its --no- options, perf takes seconds more."""
    return [Way([], [], "none"),
            Way([REPORTER, "run", "--source=outside", "-o", "ours/", "--"], [REPORTER, "ours"], "ours"),
            Way(["perf", "record", "-q", "-e", "cpu-clock", "-F", 1000, "--call-graph", "dwarf", "-o", "perf",
                 "--no-bpf-event", "--no-buildid", "--no-buildid-cache", "--"],
                ["perf", "report", "-i", "perf", "--stdio", "--no-inline"], "perf")]


def play(bench: Bench, way: Way, driver: Words, work: Words) -> None:
    remove(bench / way.output)
    bench.run([*driver, "./measure", "outer", *way.record, "./measure", "inner", *work])
    inner, outer = (float((bench / name).read_text().split()[1]) for name in ("inner", "outer"))
    way.target.append(inner)
    if way.record:
        ending = (bench / "outer").stat().st_mtime - (bench / "inner").stat().st_mtime
        way.recorder.append(outer - inner)
        way.delay.append(ending + bench.measure(Command(way.report)).wall)
        way.size.append(disk_use(bench / way.output))


def compare(bench: Bench, name: str, driver: Words, work: Words) -> list[list[object]]:
    plain, ours, perf = all_ways = ways()
    for turn in range(1 if bench.quick else 3):
        for way in all_ways[::-1 if turn % 2 else 1]:
            play(bench, way, driver, work)
    profile = bench.profile("ours")

    def both(figure: Callable[[Way], list[float]], show: Callable[[float], str]) -> list[object]:
        return [*(show(statistics.median(figure(way))) for way in (ours, perf)),
                ratio(figure(ours), figure(perf))]
    return [[name, ratio(ours.target, plain.target), ratio(perf.target, plain.target),
             ratio(ours.target, perf.target)],
            [name, *(f"{ratio(way.recorder, way.target).median:.1%}" for way in (ours, perf))],
            [name, *both(lambda way: way.delay, "{:.2f} s".format)],
            [name, *both(lambda way: way.size, size)],
            [name, f"{profile['quality']['whole_stacks']:.1%}",
             f"{profile['seconds'] / ours.target[-1]:.1%}"]]


def run(bench: Bench) -> None:
    need("perf", "redis-server", "redis-cli", "redis-benchmark")
    bench.env["GPROF_MULTI_CACHE"] = str(bench / "cache")  # As a user has it.
    sources = sorted((SOURCE / "gprof-multi" / "object").glob("*.c"))
    results = [compare(bench, "gcc", [], ["gcc", "-O2", "-S", "-D_GNU_SOURCE", f"-I{SOURCE}", *sources]),
               compare(bench, "Python", [], python(300).plain),
               compare(bench, "redis", ["sh", "-c", REDIS_LOAD, "sh"],
                       ["redis-server", "--port", 0, "--unixsocket", "socket", "--save", ""])]
    beside = ["work", "gprof-multi", "perf", "ours over perf's"]
    tables = [("The target's CPU time over the plain run's (target: no more than under perf)", beside),
              ("The recorder's CPU time, of the target's (target: at most 3%)", beside[:3]),
              ("From the end of the work to a report (target: at most 0.20 of perf's)", beside),
              ("The files (target: at most 0.010 of perf's)", beside),
              ("Trust (target: 99% of stacks whole, and seconds within 5% of getrusage)",
               ["work", "whole stacks", "seconds"])]
    for (title, head), rows in zip(tables, zip(*results)):
        bench.table(title, head, rows)
