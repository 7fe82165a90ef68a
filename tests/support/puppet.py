"""Steering tests/runtime/programs/puppet.c, and recording it or any other process from outside."""
import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.lab import REPORTER, need, need_runtime, words
from support.machine import system_call_numbers


def wait_for(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def status_of(pid, field):
    """The first word of a field in /proc/PID/status, or None."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return next(line.split()[1] for line in lines if line.startswith(f"{field}:"))


def has_ended(pid):
    return status_of(pid, "State") in (None, "Z")


def wait_for_polling(process):
    """Both attach and ctl --for first call ppoll when they have begun their work."""
    def polls():
        assert process.poll() is None, process.communicate()
        return Path(f"/proc/{process.pid}/syscall").read_text().split()[0] == system_call_numbers()["ppoll"]
    wait_for(polls)


def seconds(profile, label):
    """The total of a function, which may be missing."""
    return sum(row["total_seconds"] for row in profile.rows(label))


class Puppet:
    """PID and SECONDS, its CPU time, are those of the process that answered last."""

    def __init__(self, process):
        self.process = process
        self.listen()

    def listen(self):
        answer = self.process.stdout.readline().split()
        assert answer, self.process.communicate()
        self.pid, self.seconds = int(answer[0]), float(answer[1])

    def tell(self, order):
        self.process.stdin.write(order + "\n")
        self.process.stdin.flush()

    def do(self, *orders):
        for order in orders:
            self.tell(order)
            self.listen()


class Stage:
    """Starts processes in LAB, and kills those that a test leaves behind."""

    def __init__(self, lab):
        need_runtime()
        self.lab, self.started, self.prefix = lab, [], []

    def give_up_privileges(self):
        """Root without capabilities is like any other user, but can still reach the scratch folder."""
        if os.geteuid() == 0:
            need("setpriv")
            self.prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]

    def start(self, command, **options):
        self.started.append(self.lab.start(self.prefix + words(command), **options))
        return self.started[-1]

    def puppet(self, command="./puppet", **options):
        if not (self.lab / "puppet").exists():
            self.lab.cc("puppet.c -o puppet -ldl")
        return Puppet(self.start(command, stdin=subprocess.PIPE, **options))

    def run(self, options, command="./puppet"):
        return self.puppet([REPORTER, "run", *words(options), "--", *words(command)])

    def attach(self, pid, options="", before=(), **more):
        recorder = self.start([*before, REPORTER, "attach", *words(options), pid], **more)
        wait_for_polling(recorder)
        return recorder

    def detach(self, recorder):
        """Return what it has said."""
        recorder.send_signal(signal.SIGINT)
        return self.lab.finish(recorder).stderr

    @contextlib.contextmanager
    def attached(self, pid, options=""):
        recorder = self.attach(pid, options)
        yield recorder
        assert self.detach(recorder) == ""

    def ctl(self, arguments, status=0):
        return self.lab.finish(self.start([REPORTER, "ctl", *words(arguments)]), status)

    def clear(self):
        for process in self.started:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.communicate()


@pytest.fixture
def stage(lab):
    stage = Stage(lab)
    yield stage
    stage.clear()
