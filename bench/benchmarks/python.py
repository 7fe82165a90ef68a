"""What --python adds to a sampled run, beside py-spy."""
from collections.abc import Iterator

from harness import MODULE, PROGRAMS, Bench, Command, Words, need
from workloads import python


def compare(bench: Bench, name: str, plain: Words) -> Iterator[list[object]]:
    """py-spy stops the program for each sample, and falls behind if it is asked for too many."""
    spies = [Command(["py-spy", "record", "--native", "--rate", rate, "--format", "raw", "-o", "spy.txt",
                      "--", *plain], rounds=3) for rate in (100, 1000)]
    base, sampled, *others = bench.in_turn(
        [Command(plain), Command(plain, {"LD_AUDIT": MODULE}),
         Command(plain, {"LD_AUDIT": MODULE, "GMON_PYTHON": 1}), *spies], 9)
    yield [name, "gprof-multi, 1,000 Hz", sampled.over(base), "1"]
    tools = ["with --python", "py-spy --native, 100 Hz", "py-spy --native, 1,000 Hz"]
    for tool, timing in zip(tools, others):
        yield ["", tool, timing.over(base), timing.over(sampled)]


def run(bench: Bench) -> None:
    need("py-spy")
    interpreter, *work = python(20).plain
    deep = [interpreter, PROGRAMS / "python_depth.py", 60, *work]
    bench.table("Python's frames", ["program", "tool", "time", "over a sampled run"],
                [*compare(bench, "a script", [interpreter, *work]),
                 *compare(bench, "below 60 functions", deep)])
