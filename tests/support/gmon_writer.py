"""A writer of extended profiles, for tests that need exact, huge or odd ones.

    out = Writer()
    out.process(command=["./app"])
    app = out.object(lab / "app", executable=True)
    out.calls(app["main"], app["work"], 3)
    out.sample([app["main"], app["work"]], seconds=0.5)
    out.save(lab / "gmon.out")

A place in the code is `object["symbol"]`, `object.at(link-time address)`, or
UNKNOWN, PROFILER or UNSAMPLED.
"""
import re
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

PENDING, PROCESS, OBJECT, THREAD, NOTE, IMAGE = range(6)
MCOUNT, ENTER, LIBCALL, FRAMES, SAMPLES, EXTENTS, IFUNC = range(6, 13)
NAME, LABEL, SWITCH, TIMELINE, EVENTS, ANSWERS = range(13, 19)
REAL_PATH, TITLE = 1, 2
SYSTEM_CALL, PAGE_FAULT = 1, 2
OPEN, EXITED, EXECED, SNAPSHOT = range(4)
CPU, WALL = range(2)
TIMER, PERF, OBSERVER, PERF_REFUSED = 1, 2, 4, 8
RUNNING, KERNEL, BLOCKED, RUNNABLE = range(4)
WHOLE, NO_RULE, BAD_READ, TOO_DEEP, NOT_TAKEN = range(5)
UNIT, HEADER_SIZE = 16, 32


class Place(NamedTuple):
    address: int  # In the process.
    object: int

    def plus(self, offset):
        return Place(self.address + offset, self.object)


UNKNOWN, PROFILER, UNSAMPLED = Place(1, 0), Place(2, 0), Place(3, 0)


def tool_output(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="surrogateescape").stdout


def build_id_of(path):
    found = re.search(r"Build ID: (\w+)", tool_output("readelf", "-n", path))
    return bytes.fromhex(found[1]) if found else b""


def stamp_of(path):
    status = Path(path).stat()
    stamp = status.st_size
    for word in divmod(status.st_ctime_ns, 10**9):
        stamp = (stamp + word + 1) * 0x9e3779b97f4a7c15 % 2**64
        stamp ^= stamp >> 32
    return stamp


def encoded(text):
    return str(text).encode(errors="surrogateescape") + b"\0"


class Object:
    def __init__(self, path, ref, bias):
        self.path, self.ref, self.bias, self.symbols = path, ref, bias, None

    def at(self, address):
        return Place(self.bias + address, self.ref)

    def __getitem__(self, symbol):
        if self.symbols is None:
            rows = re.findall(r"(?m)^(\w+) [tTwWi] (.*)$", tool_output("nm", self.path))
            self.symbols = {name: int(address, 16) for address, name in rows}
        return self.at(self.symbols[symbol])


class Writer:
    def __init__(self):
        self.bytes = bytearray(HEADER_SIZE)
        self.frames, self.last_thread, self.objects = {}, 0, 0

    def record(self, kind, body):
        """Add a record, and return its reference."""
        ref = len(self.bytes) // UNIT
        body += bytes(-(len(body) + 8) % UNIT)
        self.bytes += struct.pack("<II", len(body) + 8, kind) + body
        return ref

    def table(self, kind, entries, object=0):
        """Add a table, and return the reference of its first entry."""
        return self.record(kind, struct.pack("<II16x", len(entries[0]), object) + b"".join(entries)) + 2

    def process(self, command=("./app",), pid=100, parent=1, rank=-1, state=EXITED, clock=CPU, hz=1000,
                sources=TIMER | PERF, flags=0, machine=62, run=1, start_ns=0, host="host",
                lost_calls=0, lost_samples=0, lost_ns=0):
        self.frames, self.last_thread, self.pid, self.hz = {}, 0, pid, hz
        fields = struct.pack("<IIi7I5Q8x", pid, parent, rank, state, clock, hz, sources, flags, machine,
                             len(command), run, start_ns, lost_calls, lost_samples, lost_ns)
        return self.record(PROCESS, fields + b"".join(map(encoded, [host, *command])))

    def object(self, path, executable=False, libcalls=False, build_id=None, bias=None, digest=None,
               vdso=False, named=False, stamp=None):
        """The build ID is read from the file at PATH unless it is given."""
        build_id = build_id_of(path) if build_id is None else build_id
        self.objects += 1
        bias = self.objects << 32 if bias is None else bias
        flags = executable | vdso << 1 | (digest is not None) << 2 | libcalls << 3 | named << 4
        flags |= (stamp is not None) << 5
        fields = struct.pack("<II4Q64s", flags, len(build_id), bias, bias, bias + (1 << 32),
                             digest or stamp or 0, build_id)
        return Object(path, self.record(OBJECT, fields + encoded(path)), bias)

    def thread(self, name="app", tid=None):
        """Add a thread; it gets the samples that follow."""
        fields = struct.pack("<I4x16s", self.pid if tid is None else tid, encoded(name))
        self.last_thread = self.record(THREAD, fields)
        return self.last_thread

    def note(self, text, withdrawn=False):
        self.record(NOTE, struct.pack("<I4x", withdrawn) + encoded(text))

    def image(self, object, data):
        self.record(IMAGE, struct.pack("<II", object.ref, len(data)) + data)

    def name(self, start, size, name, file="", line=0, by_line=False):
        """Name the code at START, and return that place."""
        fields = struct.pack("<IIQII", start.object, line, start.address, size, by_line)
        self.record(NAME, fields + encoded(name) + encoded(file))
        return start

    def label(self, kind, text, object=None):
        self.record(LABEL, struct.pack("<II", kind, object.ref if object else 0) + encoded(text))

    def timeline(self, dropped_until=0):
        self.record(TIMELINE, struct.pack("<Q", round(dropped_until * 1e9)))

    def event(self, sample, start, end):
        """The time from START to END seconds into the process went to SAMPLE."""
        self.table(EVENTS, [struct.pack("<QII", round(end * 1e9), sample, round((end - start) * 1e9))])

    def extent(self, start, size):
        self.table(EXTENTS, [struct.pack("<QII", start.address, size, start.object)])

    def calls(self, caller, callee, count, kind=MCOUNT, function=None):
        """Count calls made by the instruction at CALLER.  FUNCTION is for ENTER and IFUNC."""
        entry = struct.pack("<3QI4x", callee.address + (kind in (MCOUNT, ENTER) and callee.object != 0),
                            caller.address + (caller.object != 0), count, caller.object)
        if kind in (ENTER, IFUNC):
            entry += struct.pack("<QI4x", *function or callee)
        self.table(kind, [entry], callee.object)

    def frame(self, stack):
        ref = 0
        for place in stack:
            if (ref, place) not in self.frames:
                entry = struct.pack("<QII", place.address, ref, place.object)
                self.frames[ref, place] = self.table(FRAMES, [entry])
            ref = self.frames[ref, place]
        return ref

    def sample(self, stack, seconds, samples=None, thread=None, activity=RUNNING, end=WHOLE,
               cause=None, system_call=0):
        """Charge time to STACK, outermost frame first.  Without a cause, the entry is of the short kind."""
        thread = thread or self.last_thread or self.thread()
        samples = round(seconds * self.hz) if samples is None else samples
        entry = struct.pack("<4I2Q", self.frame(stack), thread, activity, end, samples, round(seconds * 1e9))
        kernel_part = b"" if cause is None else struct.pack("<II8x", cause, system_call)
        return self.table(SAMPLES, [entry + kernel_part])

    def save(self, path, finished=True, version=2):
        size = len(self.bytes)
        self.bytes[:HEADER_SIZE] = struct.pack("<4sI3Q", b"gmon", version, HEADER_SIZE, size, size * finished)
        Path(path).write_bytes(self.bytes)
