"""Usage: python3 -m support.long_timeline FILE SAMPLES

Write a made-up profile with a timeline: eight threads at 1,000 Hz, in 20,000 stacks.
"""
import random
import struct
import sys
from collections import Counter

from support import gmon_writer as gmon

THREADS, FUNCTIONS, STACKS, DEPTH = 8, 2000, 20_000, 20


def write(path, count):
    chance = random.Random(1)
    out = gmon.Writer()
    out.process()
    out.timeline()
    code = out.object("[jit]", named=True, build_id=b"")
    functions = [out.name(code.at(4096 + 16 * i), 16, f"function{i}") for i in range(FUNCTIONS)]
    stacks = [functions[:1]]
    while len(stacks) < STACKS:
        stacks.append(chance.choice(stacks)[:DEPTH - 3] + chance.sample(functions, 3))
    for thread in range(THREADS):
        out.thread(f"worker{thread}", tid=100 + thread)
        order = chance.choices(range(thread, STACKS, THREADS), k=count // THREADS)
        entries = {stack: out.sample(stacks[stack], samples / 1000)
                   for stack, samples in Counter(order).items()}
        out.table(gmon.EVENTS, [struct.pack("<QII", (i + 1) * 10**6, entries[stack], 10**6)
                                for i, stack in enumerate(order)])
    out.save(path)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]))
