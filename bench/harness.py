"""What every benchmark uses: a scratch folder, commands timed in turn, ratios and tables.

A benchmark is a file in benchmarks/ with a one-line docstring and `def run(bench: Bench) -> None`:

    ours, peer = bench.in_turn([Command([REPORTER, "-b", "app"]), Command(["gprof", "-b", "app"])])
    bench.table("A report", ["tool", "time", "peak"], [["ours", ours.over(peer), size(ours.peak)]])
"""
import json
import os
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[1]
PROGRAMS = SOURCE / "bench" / "programs"
BUILD = Path(os.environ.get("BUILD_DIR", SOURCE / "build")).resolve()
MODULE = BUILD / "libgmonaudit.so"
REPORTER = BUILD / "gprof-multi" / "gprof-multi"
FLAGS = ["-O2", "-g", "-fno-optimize-sibling-calls", "-pthread", "-D_GNU_SOURCE"]

Words = Sequence[str | Path | int]


class Failure(Exception):
    """A benchmark cannot go on; the others still run."""


@dataclass(frozen=True)
class Command:
    """WORDS go through no shell, and their standard output is dropped."""
    words: Words
    env: Mapping[str, str | Path | int] = field(default_factory=dict)
    before: Callable[[], object] = lambda: None  # Called before each run, untimed.
    rounds: int | None = None  # For a slow command: only in so many of the first rounds.


@dataclass(frozen=True)
class Ratio:
    """The median of the ratios of single rounds, and their quartiles."""
    median: float
    low: float
    high: float

    def __str__(self) -> str:
        digits = 2 if self.median < 10 else 1 if self.median < 100 else 0
        digits += self.median < 0.1
        spread = f" ({self.low:.{digits}f}-{self.high:.{digits}f})" if self.low < self.high else ""
        return f"{self.median:.{digits}f}{spread}"


@dataclass
class Timing:
    """One command's runs: seconds, and peak resident bytes of its largest process."""
    walls: list[float] = field(default_factory=list)
    cpus: list[float] = field(default_factory=list)
    peaks: list[int] = field(default_factory=list)

    @property
    def wall(self) -> float:
        return statistics.median(self.walls)

    @property
    def cpu(self) -> float:
        return statistics.median(self.cpus)

    @property
    def peak(self) -> float:
        return statistics.median(self.peaks)

    def over(self, base: "Timing") -> Ratio:
        """Wall time as a multiple of BASE's in the same round."""
        return ratio(self.walls, base.walls)

    def cpu_over(self, base: "Timing") -> Ratio:
        return ratio(self.cpus, base.cpus)


def ratio(values: Sequence[float], bases: Sequence[float]) -> Ratio:
    ratios = [value / base for value, base in zip(values, bases)]
    low, median, high = statistics.quantiles(ratios, method="inclusive") if len(ratios) > 1 else ratios * 3
    return Ratio(median, low, high)


def size(count: float) -> str:
    """COUNT bytes, in units of 1,024."""
    return f"{count / 2**10:,.0f} KB" if abs(count) < 2**20 else f"{count / 2**20:,.1f} MB"


def need(*tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            raise Failure(f"{tool} is not installed; run scripts/install-packages bench")


class Bench:
    """A scratch folder in which commands run.  QUICK asks for one round, to see that all works."""

    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder = folder
        self.quick = quick
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("GMON_", "DEBUGINFOD_"))}
        self.env |= {"LC_ALL": "C", "GPROF_MULTI_CACHE": "off"}
        self.cc("measure.c -o measure")

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    def run(self, words: Words, stdout: int = subprocess.PIPE) -> str:
        """Run WORDS untimed and return their output."""
        command = [str(word) for word in words]
        done = subprocess.run(command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL,
                              stdout=stdout, stderr=subprocess.PIPE, text=True, errors="replace")
        if done.returncode:
            raise Failure(f"{shlex.join(command)} gave {done.returncode}: {done.stderr[-400:].strip()}")
        return done.stdout or ""

    def cc(self, arguments: str) -> None:
        """Compile.  A source that is not in the scratch folder comes from bench/programs."""
        self.run(["gcc", *FLAGS] + [str(PROGRAMS / word) if (PROGRAMS / word).is_file() else word
                                    for word in shlex.split(arguments)])

    def profile(self, *arguments: str | Path) -> Any:
        """The JSON report."""
        return json.loads(self.run([REPORTER, "--format=json", *arguments]))

    def measure(self, command: Command, timing: Timing | None = None) -> Timing:
        """Run COMMAND once, and add the run to TIMING or to a new one."""
        timing = timing or Timing()
        command.before()
        settings = [f"{name}={value}" for name, value in command.env.items()]
        self.run([self / "measure", self / "measured", *settings, *command.words], subprocess.DEVNULL)
        wall, cpu, kilobytes = (self / "measured").read_text().split()
        timing.walls.append(float(wall))
        timing.cpus.append(float(cpu))
        timing.peaks.append(int(kilobytes) * 1024)
        return timing

    def in_turn(self, commands: Sequence[Command], rounds: int = 5) -> list[Timing]:
        """Run each command once a round, so that all meet the same drift of the machine.

        Every other round goes backwards, so that none always follows the same neighbour.
        """
        timings = [Timing() for _ in commands]
        for turn in range(1 if self.quick else rounds):
            for command, timing in list(zip(commands, timings))[::-1 if turn % 2 else 1]:
                if command.rounds is None or turn < command.rounds:
                    self.measure(command, timing)
        return timings

    @staticmethod
    def table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Print a table in Markdown, as the manual has them."""
        cells = [list(head)] + [[str(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells)]
        cells.insert(1, ["-" * width for width in widths])
        print(f"\n{title}\n")
        for row in cells:
            print("|", " | ".join(map(str.ljust, row, widths)), "|", flush=True)
