"""A made-up profile with every type of record.  As a script: sample_profile.py FOLDER."""
import subprocess
import sys
from pathlib import Path

from support import gmon_writer as gmon

PROGRAMS = Path(__file__).resolve().parent / "programs"


def add_process(out, library, **fields):
    """LIBRARY, built from made_up_library.c, goes into the profile as an image."""
    out.process(command=["./app", "an argument"], **fields)
    app = out.object("app", executable=True, build_id=b"app")
    lib = out.object(library, libcalls=True)
    main, other = app.at(0x1010), app.at(0x2000)
    out.image(lib, library.read_bytes())
    out.extent(app.at(0x1000), 0x100)
    out.note("a remark")
    out.calls(main, lib["work"], 3)
    out.calls(lib["work"], lib["step"], 5, gmon.ENTER)
    out.calls(main, lib["work"].plus(1), 2, gmon.ENTER, lib["step"])
    out.calls(other, lib["idle"], 7, gmon.LIBCALL)
    out.calls(main, other, 4, gmon.IFUNC, app.at(0x3000))
    out.sample([main, lib["work"], lib["step"], lib["work"]], 0.5)
    out.thread("worker", tid=7)
    out.sample([other, gmon.PROFILER], 0.25, activity=gmon.BLOCKED, end=gmon.TOO_DEEP)
    out.sample([gmon.UNSAMPLED], 0.125, samples=0, end=gmon.NOT_TAKEN)


def add_timed_process(out, library):
    """A process with a title, a timeline, and code that only the profile names."""
    add_process(out, library)
    out.label(gmon.TITLE, "app: worker")
    python = out.object("[python]", named=True, build_id=b"")
    out.label(gmon.REAL_PATH, "python3", python)
    out.timeline(dropped_until=0.125)
    place = out.name(python.at(0x100), 0x20, "Parser.feed", "parser.py", 7, by_line=True)
    in_kernel = out.sample([place.plus(2)], 0.25, activity=gmon.KERNEL, cause=gmon.SYSTEM_CALL, system_call=1)
    out.event(in_kernel, 0.25, 0.5)
    out.event(out.sample([place], 1, activity=gmon.BLOCKED), 0.5, 1.5)


def write_seeds(folder):
    library = Path("places.so")
    subprocess.run(["gcc", "-shared", "-nostdlib", "-Wl,-z,noseparate-code,-z,norelro", "-o", library,
                    PROGRAMS / "made_up_library.c"], check=True)
    for ranks in 1, 2:
        out = gmon.Writer()
        for rank in range(ranks):
            add_process(out, library, pid=100 + rank, rank=rank, clock=ranks - 1)
        out.save(Path(folder) / f"ranks{ranks}", finished=ranks == 1)
    out = gmon.Writer()
    add_timed_process(out, library)
    out.save(Path(folder) / "timed")
    library.unlink()


if __name__ == "__main__":
    write_seeds(sys.argv[1])
