"""What --python adds to a sampled run, beside py-spy."""
from collections.abc import Iterator

from harness import MODULE, PROGRAMS, Bench, Command, Words, need
from tools import remove
from workloads import python


def spy(bench: Bench, plain: Words) -> Command:
    """At its default of 100 Hz.  It often fails after all is written, when it finds its child reaped."""
    return Command(["sh", "-c", 'py-spy record --native -f raw -o spy.txt -- "$@"; test -s spy.txt', "sh",
                    *plain], before=lambda: remove(bench / "spy.txt"), rounds=3)


def compare(bench: Bench, name: str, plain: Words) -> Iterator[list[object]]:
    base, sampled, *others = bench.in_turn(
        [Command(plain), Command(plain, {"LD_AUDIT": MODULE}),
         Command(plain, {"LD_AUDIT": MODULE, "GMON_PYTHON": 1}), spy(bench, plain)], 9)
    yield [name, "gprof-multi, 1,000 Hz", sampled.over(base), "1"]
    for tool, timing in zip(["with --python", "py-spy --native, 100 Hz"], others):
        yield ["", tool, timing.over(base), timing.over(sampled)]


def run(bench: Bench) -> None:
    need("py-spy")
    interpreter, *work = python(12).plain
    deep = [interpreter, PROGRAMS / "python_depth.py", 60, *work]
    bench.table("Python's frames", ["program", "tool", "time", "over a sampled run"],
                [*compare(bench, "a script", [interpreter, *work]),
                 *compare(bench, "below 60 functions", deep)])
