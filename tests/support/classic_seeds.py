"""Write the seeds of tests/fuzz/fuzz_classic.c into the folder that is the argument."""
import itertools
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from support.classic import Classic

SOURCE = Path(__file__).resolve().parent / "programs" / "call_cycle.c"


def profiles(program):
    out = Classic(program).sample("leaf", 100).sample("odd", 10)
    out.call("main", "odd", 2).call("odd", "even", 10).call("even", "odd", 8).call("even", "leaf", 10)
    out.call("descend", "descend", 29).call("descend", "leaf", 30)
    out.blocks = [(out.address("odd"), 5)]
    for layout in "0", "1", "bsd", "4.4bsd":
        out.save(program.with_suffix(".out"), layout)
        yield program.with_suffix(".out").read_bytes()
    histogram = out.tagged(1)[21:21 + len(out.pack("AAII16x", 0, 0, 0, 0)) + 2 * len(out.bins)]
    yield (b"gmon" + out.pack("I16x", 0x1ffff) + histogram + out.pack("II", 1, 1)
           + out.pack("AAI", 0, out.address("odd") - out.low, 3))


def main(folder):
    numbers = itertools.count()
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "app"
        (Path(scratch) / "a.c").write_bytes(SOURCE.read_bytes())
        subprocess.run("gcc -O1 -g -nostdlib -static -Wl,-e,main,-z,noseparate-code a.c -o app".split(),
                       cwd=scratch,
                       check=True)
        table = subprocess.run("nm -AS app".split(), cwd=scratch, capture_output=True).stdout
        for profile, spec in itertools.product(profiles(program), [b"odd", b"a.c:odd@*/even", b"a.c:18"]):
            for n in itertools.islice(numbers, 4):
                (folder / str(n)).write_bytes(struct.pack("<3BH", n, n // 2, n * 7 // 5, len(profile))
                                              + profile + spec
                                              + b"\n" + table + b"\0" + program.read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
