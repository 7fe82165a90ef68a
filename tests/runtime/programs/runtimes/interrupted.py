"""interrupted.py POINTS: every kind of frame, while interrupter.so writes tracebacks to `tracebacks`."""
import ctypes
import faulthandler
import json
import re
import signal
import sys


def fib(n):
    return n if n < 2 else (fib(n - 1)
                            + fib(n - 2))


class Point:
    def __init__(self, x):
        self.x = sum(x * k for k in range(8))

    def __lt__(self, other):
        return self.größe < other.größe

    @property
    def größe(self):
        return abs(self.x)


def 数(count):
    for number in range(count):
        yield Point(number * 7 % 11)


def delegates():
    yield from 数(40)


async def leaf():
    return fib(7)


async def task():
    return [await leaf() for _ in range(20)]


def raises(depth):
    try:
        return raises(depth - 1) if depth else {}[0]
    finally:
        fib(3)


def generated(number):
    """Each function is freed at once, and the next takes its place in memory."""
    scope = {}
    source = "\n" * (number % 7) + f"def made{number}():\n for _ in range(2000):\n  pass"
    exec(compile(source, f"made{number % 5}.py", "exec"), scope)
    scope.pop(f"made{number}")()


def turn(number):
    fib(12)
    sorted(delegates())
    json.dumps([Point(1)] * 20, default=lambda point: {"x": point.x}, indent=1)
    re.sub(r"\d", lambda match: str(fib(int(match[0]))), "12345678")
    generated(number)
    for attempt in (lambda: task().send(None)), (lambda: raises(12)):
        try:
            attempt()
        except (StopIteration, KeyError):
            pass


def main():
    interrupter = ctypes.CDLL("./interrupter.so")
    left = ctypes.c_int.in_dll(interrupter, "points_left")
    with open("tracebacks", "w") as file:
        faulthandler.register(signal.SIGUSR1, file, all_threads=False)
        interrupter.interrupt(int(sys.argv[1]), file.fileno())
        while left.value:
            turn(left.value)


main()
