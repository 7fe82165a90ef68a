"""The programs that the benchmarks of the runtime profile, and the baselines beside them."""
import re
from dataclasses import dataclass
from pathlib import Path

from harness import MODULE, PROGRAMS, SOURCE, Bench, Command, Words


@dataclass(frozen=True)
class Workload:
    name: str
    plain: Words  # What runs unprofiled, and under the tools that need no hook.
    instrumented: Words | None = None  # The same, built with -pg.
    witness: tuple[str, int] | None = None  # A function, and how often it is really called.
    rounds: int = 5

    def unprofiled(self) -> Command:
        return Command(self.plain)

    def ours(self, **settings: str | int) -> Command:
        return Command(self.instrumented or self.plain, {"LD_AUDIT": MODULE, **settings})

    def with_empty(self, bench: Bench, *parts: str) -> Command:
        """Under "hook", "sampler" or both: the least that any profiler of our kind costs."""
        return Command(self.instrumented or self.plain,
                       {"LD_PRELOAD": ":".join(str(empty(bench, part)) for part in parts)})


def empty(bench: Bench, part: str) -> Path:
    library = bench / f"empty_{part}.so"
    if not library.exists():
        bench.cc(f"-fPIC -shared empty_{part}.c -o {library.name}")
    return library


def build_twice(bench: Bench, name: str) -> None:
    if not (bench / name).exists():
        bench.cc(f"-fno-omit-frame-pointer {name}.c -o {name}")
        bench.cc(f"-pg {name}.c -o {name}-pg")


def tiny_calls(bench: Bench, threads: int, calls: int = 150_000_000, times: int = 1) -> Workload:
    build_twice(bench, "tiny_calls")
    return Workload(f"tiny calls, {threads} thread{'s' * (threads > 1)}",
                    ["./tiny_calls", calls, threads, times], ["./tiny_calls-pg", calls, threads, times],
                    ("witness", calls * threads * times))


def many_arcs(bench: Bench, turns: int = 1500) -> Workload:
    """Each of 128 functions calls each of 256 others."""
    callees = ["witness"] + [f"callee{number}" for number in range(255)]
    callers = [f"caller{number}" for number in range(128)]

    def define(names: list[str], called: list[str]) -> str:
        body = "".join(f"{name} ();" for name in called)
        return "".join(f"__attribute__ ((noipa)) void {name} (void) {{ {body} }}\n" for name in names)
    (bench / "many_arcs.c").write_text(
        "#include <stdlib.h>\n" + define(callees, []) + define(callers, callees) + define(["turn"], callers)
        + "int main (int argc, char **argv) { for (int n = atoi (argv[1]); n > 0; n--) turn (); }\n")
    build_twice(bench, "many_arcs")
    return Workload(f"{len(callers) * len(callees):,} arcs", ["./many_arcs", turns],
                    ["./many_arcs-pg", turns], ("witness", turns * len(callers)))


def system_library(bench: Bench, name: str) -> str:
    return bench.run(["gcc", f"-print-file-name={name}"]).strip()


def objdump(bench: Bench, library: str = "libc.so.6") -> Workload:
    """Two builds of the same sources, each with libbfd and libopcodes as libraries."""
    plain, hooked = ([bench.run([SOURCE / "scripts/build-objdump", kind]).strip(), "-dw",
                      system_library(bench, library)] for kind in ("plain", "pg"))
    instructions = re.findall(r"^ +\w+:\t", bench.run(plain), re.MULTILINE)
    decoder = "print_insn_aarch64" if "aarch64" in plain[2] else "print_insn_i386"
    return Workload("objdump with its libraries", plain, hooked, (decoder, len(instructions)))


def system_objdump(bench: Bench) -> Workload:
    return Workload("the system's objdump", ["objdump", "-d", system_library(bench, "libc.so.6")])


def python(turns: int = 30) -> Workload:
    return Workload("Python", ["/usr/bin/python3", PROGRAMS / "python_work.py", turns])


def ls() -> Workload:
    return Workload("ls /", ["/bin/ls", "/"], rounds=21)
