"""What the live view of a run of 100 processes costs, beside perf top."""
import os
import pty
import select
import signal
import subprocess
import time
from pathlib import Path

from harness import MODULE, PROGRAMS, REPORTER, Bench, Failure, Words, need

PROCESSES = 100


def cpu_seconds(pid: int) -> float:
    """With the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def read_for(terminal: int, seconds: float) -> bytes:
    shown, end = b"", time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            shown += os.read(terminal, 65536)
    return shown


def share_of_a_core(bench: Bench, words: Words, seconds: float) -> float:
    """Run WORDS on a terminal, and measure once it has read the symbols."""
    ours, theirs = pty.openpty()
    viewer = subprocess.Popen([str(word) for word in words], cwd=bench.folder, env=bench.env,
                              stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        shown = read_for(ours, 4)
        before = cpu_seconds(viewer.pid)
        shown += read_for(ours, seconds)
        if b"_PyEval_EvalFrameDefault" not in shown or viewer.poll() is not None:
            raise Failure(f"{words[0]} showed no profile: {shown[-300:]!r}")
        return (cpu_seconds(viewer.pid) - before) / seconds
    finally:
        viewer.kill()
        viewer.wait()
        os.close(ours)
        os.close(theirs)


def run(bench: Bench) -> None:
    need("perf")
    seconds = 3 if bench.quick else 12
    server = subprocess.Popen(["/usr/bin/python3", str(PROGRAMS / "python_workers.py"), str(PROCESSES)],
                              cwd=bench.folder, start_new_session=True,
                              env=bench.env | {"LD_AUDIT": str(MODULE), "GMON_OUT": "prof/"})
    try:
        while len(list(bench.folder.glob("prof/*"))) < PROCESSES:
            if server.poll() is not None:
                raise Failure("the workers did not start")
            time.sleep(0.1)
        ours = share_of_a_core(bench, [REPORTER, "top", "prof"], seconds)
        pids = ",".join(str(process["pid"]) for process in bench.profile("prof")["processes"])
        peer = share_of_a_core(bench, ["perf", "top", "--stdio", "--delay=1", "--freq=1000",
                                       "--event=cpu-clock", "--call-graph=dwarf", "--pid", pids], seconds)
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
    bench.table(f"Watching {PROCESSES} Python processes (target: under 5% of a core)",
                ["tool", "share of a core", "over perf top"],
                [["gprof-multi top", f"{ours:.1%}", f"{ours / peer:.2f}" if peer else ""],
                 ["perf top --call-graph=dwarf", f"{peer:.1%}", ""]])
