"""The profilers that the benchmarks compare: how each is run, and what its output says."""
import re
import shutil
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from harness import Bench, Command, Words
from workloads import Workload


@dataclass(frozen=True)
class Reading:
    """What a profile says; None where the tool does not measure it."""
    calls: int | None = None  # Of the workload's witness.
    seconds: float | None = None
    cpu: float | None = None  # What the program really used, if the tool is a process beside it.


@dataclass(frozen=True)
class Tool:
    name: str
    output: str
    start: Callable[[Workload, str], Command]
    read: Callable[[Bench, Workload, Path], Reading]
    needs_hook: bool = False
    slow: bool = False

    def command(self, bench: Bench, workload: Workload, rounds: int | None = None) -> Command:
        return replace(self.start(workload, self.output), rounds=rounds,
                       before=lambda: remove(bench / self.output))

    def reading(self, bench: Bench, workload: Workload) -> Reading:
        output = bench / self.output
        return self.read(bench, workload, output) if output.exists() else Reading(0, 0)


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def disk_use(path: Path) -> int:
    """The bytes that are allocated, since a file may be sparse."""
    return sum(file.stat().st_blocks * 512 for file in [path, *path.rglob("*")] if file.is_file())


def witness(workload: Workload) -> str:
    return workload.witness[0] if workload.witness else ""


def total(pattern: str, text: str) -> float:
    return sum(map(float, re.findall(pattern, text, re.MULTILINE)))


def read_ours(bench: Bench, workload: Workload, output: Path) -> Reading:
    profile = bench.profile(output)
    return Reading(sum(row["calls"] or 0 for row in profile["functions"] if row["name"] == witness(workload)),
                   profile["seconds"])


def read_gprof(bench: Bench, workload: Workload, output: Path) -> Reading:
    flat = bench.run(["gprof", "-b", "-p", hooked(workload)[0], output])
    return Reading(int(total(rf"^(?: +[\d.]+){{3}} +(\d+) .* {witness(workload)}$", flat)),
                   total(r"^ *[\d.]+ +[\d.]+ +([\d.]+) ", flat))


def read_uftrace(bench: Bench, workload: Workload, output: Path) -> Reading:
    report = bench.run(["uftrace", "report", "-d", output, "--no-event", "-f", "self,call"])
    units = {"us": 1e-6, "ms": 1e-3, "s": 1, "m": 60}
    seconds = sum(total(rf"^ +([\d.]+) +{unit} ", report) * factor for unit, factor in units.items())
    info = bench.run(["uftrace", "info", "-d", output])
    return Reading(int(total(rf" (\d+) +{witness(workload)}$", report)), seconds,
                   total(r"cpu time +: ([\d.]+)", info) + total(r"cpu time +: \S+ / ([\d.]+)", info))


def read_gperftools(bench: Bench, workload: Workload, output: Path) -> Reading:
    """After a header of five words, each stack is its samples, its depth and its addresses."""
    data = output.read_bytes()
    words = struct.unpack_from(f"{len(data) // 8}Q", data)
    at, samples = 5, 0
    while words[at]:
        samples += words[at]
        at += 2 + words[at + 1]
    return Reading(seconds=samples * words[3] * 1e-6)


def read_perf(bench: Bench, workload: Workload, output: Path) -> Reading:
    periods = bench.run(["perf", "script", "-i", output, "-F", "period", "-G"])
    return Reading(seconds=total(r"(\d+)", periods) * 1e-9,
                   cpu=float((bench / f"{output.name}.measured").read_text().split()[1]))


def read_callgrind(bench: Bench, workload: Workload, output: Path) -> Reading:
    text = output.read_text(errors="replace")
    return Reading(int(total(rf"^cfn={witness(workload)}\ncalls=(\d+)", text)))


def hooked(workload: Workload) -> Words:
    return workload.instrumented or workload.plain


def start_gperftools(workload: Workload, output: str) -> Command:
    """Its timer follows the kernel's tick, so a higher rate would only make its seconds wrong."""
    return Command(workload.plain,
                   {"LD_PRELOAD": "libprofiler.so.0", "CPUPROFILE": output, "CPUPROFILE_FREQUENCY": 250})


def perf(name: str, stacks: str) -> Tool:
    """Without the two --no- options, perf takes about a second more to end."""
    def start(workload: Workload, output: str) -> Command:
        return Command(["perf", "record", "-q", "-e", "cpu-clock", "-F", 1000, "--call-graph", stacks,
                        "--no-bpf-event", "--no-buildid", "--no-buildid-cache", "-o", output, "--",
                        "./measure", f"{output}.measured", *workload.plain])
    return Tool(f"perf record, {name}", f"perf-{stacks}.data", start, read_perf)


OURS = Tool("gprof-multi", "ours.out", lambda work, output: work.ours(GMON_OUT=output), read_ours)
GPROF = Tool("glibc's gprof runtime", "gmon.out", lambda work, _: Command(hooked(work)), read_gprof,
             needs_hook=True)
GPERFTOOLS = Tool("gperftools, 250 Hz", "gperftools.out", start_gperftools, read_gperftools)
PERF_FP = perf("frame pointers", "fp")
PERF_DWARF = perf("dwarf", "dwarf")
UFTRACE = Tool("uftrace", "uftrace.data",
               lambda work, out: Command(["uftrace", "record", "-d", out, "--no-libcall", *hooked(work)]),
               read_uftrace, needs_hook=True, slow=True)
CALLGRIND = Tool("Callgrind", "callgrind.out",
                 lambda work, out: Command(["valgrind", "-q", "--tool=callgrind", "--compress-strings=no",
                                            f"--callgrind-out-file={out}", *work.plain]),
                 read_callgrind, slow=True)


def judge_calls(calls: int | None, workload: Workload) -> str:
    if calls is None or not workload.witness:
        return "-"
    return "exact" if calls == workload.witness[1] else f"wrong: {calls / workload.witness[1]:.1%}"


def judge_seconds(seconds: float | None, cpu: float) -> str:
    """A run of a few samples says nothing about a sampler."""
    if seconds is None or cpu < 0.1:
        return "-"
    return f"{'right' if abs(seconds / cpu - 1) <= 0.05 else 'wrong'}: {seconds / cpu:.0%}"
