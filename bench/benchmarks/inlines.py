"""A summary with inlined frames of a large C++ program, beside perf report --inline."""
from harness import REPORTER, Bench, Command, Failure, need, size

BUSY_UNITS = 4


def link_program(bench: Bench, name: str, units: int) -> None:
    """Link so many copies of one unit, each with its own code and DWARF.  The same few are called."""
    calls = "".join(f"work{i} (150);" for i in range(BUSY_UNITS))
    (bench / "main.c").write_text("".join(f"long work{i} (long);" for i in range(BUSY_UNITS))
                                  + f"int main (void) {{ {calls} }}\n")
    for i in range(units):
        if not (bench / f"unit{i}.o").exists():
            bench.run(["objcopy", f"--redefine-sym=work=work{i}", "local.o", f"unit{i}.o"])
    bench.cc(f"-fuse-ld=lld main.c {' '.join(f'unit{i}.o' for i in range(units))} -lstdc++ -o {name}")


def run(bench: Bench) -> None:
    need("perf", "g++", "ld.lld")
    units = 10 if bench.quick else 50
    bench.cc("-fno-gnu-unique -c inlined_unit.cc -o unit.o")
    bench.run(["ld", "-r", "--force-group-allocation", "unit.o", "-o", "local.o"])
    bench.run(["objcopy", "--keep-global-symbol=work", "local.o"])
    for name, count in ("small", BUSY_UNITS), ("large", units):
        link_program(bench, name, count)
        bench.run([REPORTER, "run", "--hz=1000", "-o", f"{name}.out", f"./{name}"])
    bench.run(["perf", "record", "--no-buildid-cache", "-F", "1000", "--call-graph=dwarf", "-o", "perf.data",
               "./large"])
    if "std::" not in bench.run([REPORTER, "--summary", "large.out"]):
        raise Failure("the summary names no function of the standard library")

    perf, large, small = bench.in_turn([
        Command(["perf", "report", "--inline", "--stdio"], {"PERF_BUILDID_DIR": bench / "perf"}, rounds=2),
        Command([REPORTER, "--summary", "large.out"]), Command([REPORTER, "--summary", "small.out"])])
    bench.table(f"A report on a program of {size((bench / 'large').stat().st_size)}, "
                f"with samples in {BUSY_UNITS} of its {units} units",
                ["tool", "seconds", "time over perf's", "peak memory"],
                [[name, f"{it.wall:.2f}", it.over(perf), size(it.peak)]
                 for name, it in [("perf report --inline", perf), ("gprof-multi --summary", large),
                                  ("the same, linked without the idle units", small)]])
