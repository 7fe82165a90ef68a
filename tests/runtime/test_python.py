"""GMON_PYTHON: Python's functions and lines, in the same stacks as native code."""
import re
import shutil
from pathlib import Path

import pytest

from support import gmon_reader
from support.lab import need
from support.machine import native_only, needs_plain_exec
from support.stacks import share

pytestmark = [native_only("the interpreters are the machine's own"), needs_plain_exec]

SYSTEM = "/usr/bin/python3"
VERSIONS = [SYSTEM, "python3.10", "python3.12", "python3.13", "python3.14"]
ON = {"GMON_PYTHON": 1}
IN_ZLIB = ".*;deflate@libz.*"
NAME, FRAME, SAMPLE = 13, 9, 10


def python(*names):
    """A pattern for Python's frames with these NAMES, one right after the other."""
    return ";".join(rf"{name}@\[python\][^;]*" for name in names)


def run_job(lab, situation, interpreter=SYSTEM, options=(), **settings):
    need(interpreter)
    shutil.copy(lab.source("runtimes/job.py"), lab.folder)
    return lab.record([interpreter, *options, "job.py", situation], env=ON | settings)


def line_of(lab, text):
    return (lab / "job.py").read_text(encoding="utf-8").split(text)[0].count("\n") + 1


@pytest.mark.parametrize("interpreter", VERSIONS)
def test_one_stack_runs_from_python_into_c_and_back(lab, interpreter):
    run_job(lab, "callbacks", interpreter)
    method = "of" if interpreter == "python3.10" else r"Größe\.of"
    chain = f"_start;.*;{python('<module>', 'callbacks')};[^[]+;{python(method, 'pack')};[^[]+"
    assert share(lab.stacks(), chain, among=IN_ZLIB) == 1
    assert share(lab.stacks(), ".*_PyEval_EvalFrame.*", among=IN_ZLIB) == 0
    pack = lab.profile()["pack@[python]"]
    assert (Path(pack["file"]).name, pack["line"]) == ("job.py", line_of(lab, "def pack"))


def test_a_listing_shows_the_python_line_that_takes_the_time(lab):
    run_job(lab, "recurses")
    shares = dict((text.strip(), float(part)) for part, text
                  in re.findall(r"(?m)^ *([\d.]+)%.* \d+  +(\S.*)$", lab.report("--list=pack gmon.out")))
    assert max(shares, key=shares.get) == "zlib.compress(BLOCK)"
    chain = f"_start;.*;{python('<module>', *['recurses'] * 501, 'pack')};.*"
    assert share(lab.stacks(), chain, among=IN_ZLIB) == 1


def test_each_thread_has_its_own_frames(lab):
    run_job(lab, "threads")
    for name in "first", "second":
        chain = f".*;{python('Thread.run', f'threads.<locals>.{name}', 'pack')};.*"
        assert share(lab.stacks(), chain, among=IN_ZLIB) == pytest.approx(0.5, abs=0.1)
    assert share(lab.stacks(), ".*<module>.*", among=IN_ZLIB) == 0


def test_a_forked_child_names_its_frames_in_its_own_profile(lab):
    run_job(lab, "forks")
    [child] = lab.profiles("gmon.out.*")
    chain = f".*;{python('<module>', 'forks', 'in_child', 'pack')};.*"
    assert share(lab.stacks(child), chain, among=IN_ZLIB) == 1


def test_a_sleeping_thread_has_python_frames(lab):
    run_job(lab, "sleeps", GMON_CLOCK="wall")
    assert share(lab.stacks(), f".*;{python('<module>', 'sleeps')};.*", among=".*nanosleep.*") == 1


def test_the_interpreter_may_be_a_library_whose_variables_the_program_has_copied(lab):
    library = next(Path("/usr/lib").glob("*/libpython3.*.so.1.0"), None)
    if not library:
        pytest.skip("libpython is not installed")
    lab.cc(f"runtimes/embeds.c -fno-pie -no-pie {library} -o app")
    run_job(lab, "callbacks", str(lab / "app"))
    chain = f"_start;.*;main;Py_BytesMain@libpython.*;{python('pack')};.*"
    assert share(lab.stacks(), chain, among=IN_ZLIB) == 1


def test_the_line_that_calls_numpy_is_above_blas(lab):
    if lab.run([SYSTEM, "-c", "import numpy"], status=None).returncode:
        pytest.skip("NumPy is not installed")
    run_job(lab, "solves", OPENBLAS_NUM_THREADS=1)
    chain = f"_start;.*;{python('<module>', 'solves')};(.*;)?{python('solve')};.*;dgesv_@.*"
    assert share(lab.stacks(), chain, among=".*;dtrsm_.*") == 1
    assert re.search(r"(?m)^ *[1-9][\d.]+%.*numpy.linalg.solve", lab.report("--list=solves gmon.out"))


def test_the_trampolines_of_x_perf_are_passed_and_named(lab):
    for settings, frame in ({"GMON_PYTHON": 0}, r"py::pack:[^;]*job.py@\[jit\]"), (ON, python("pack")):
        pid = run_job(lab, "callbacks", "python3.12", ["-X", "perf"], **settings).stdout.strip()
        Path(f"/tmp/perf-{pid}.map").unlink()
        assert share(lab.stacks(), f"_start;.*;{frame};.*", among=IN_ZLIB) == 1
        assert share(lab.stacks(), "<cut>.*") < 0.01


def test_without_the_setting_there_are_no_python_frames_but_advice(lab):
    run_job(lab, "callbacks", GMON_PYTHON=0)
    assert share(lab.stacks(), r".*\[python\].*") == 0
    assert "record with --python" in lab.report("--summary gmon.out")


@pytest.mark.parametrize("version, notes", [("0x030b00f0", 0), ("0x030c00f0", 0), ("0x030f02f0", 1)])
def test_what_fails_the_checks_keeps_its_native_frames(lab, version, notes):
    lab.cc(f"runtimes/false_python.c -DVERSION={version} -rdynamic -o app")
    lab.record("./app", env=ON)
    assert share(lab.stacks(), "_start;.*;main;_PyEval_EvalFrameDefault;work.*", among=".*;work.*") == 1
    assert re.sub(r"\s+", " ", lab.report("gmon.out")).count("app is 3.15.2") == notes


def tracebacks(lab):
    """By the number of the point, outermost first, where faulthandler did not give up."""
    texts = (lab / "tracebacks").read_bytes().decode("unicode_escape").split("point\n")[:0:-1]
    return {number: [(file, int(line), name) for file, line, name
                     in re.findall(r'File "(.*)", line (\d+) in (.*)', text)][::-1]
            for number, text in enumerate(texts)
            if not re.search(r"gave up|\?\?\?|  <|no Python frame", text)}


def sampled_points(lab):
    """The same from the profile, whose frames have lines; empty where only native frames were kept."""
    [process] = gmon_reader.read(lab / "gmon.out")
    names = {name.start: name for name in process.parts[NAME].values()}
    symbols = re.findall(r"(?m)^(\w+) (\w+) T (zero|one)$", lab.run("nm -S interrupter.so").stdout)
    [library] = [it for it in process.parts[2].values() if "interrupter" in gmon_reader.strings(it)[0]]
    points = {}
    for sample in process.parts[SAMPLE].values():
        frames, bits, at = [], "", sample.frame
        while at:
            frame = process.parts[FRAME][at]
            at = frame.caller
            for start, name in names.items():
                if frame.object == name.object and 0 <= frame.address - start < name.code_size:
                    function, file = gmon_reader.strings(name, 2)
                    frames.insert(0, (file, frame.address - start, function.split(".")[-1]))
            for start, size, word in symbols:
                if 0 <= frame.address - library.bias - int(start, 16) < int(size, 16):
                    bits = str(int(word == "one")) + bits
        if len(bits) == 10:
            points[int(bits, 2)] = frames
    return points


@pytest.mark.parametrize("interpreter", VERSIONS)
def test_frames_and_lines_agree_with_faulthandler(lab, interpreter):
    need(interpreter)
    lab.library("interrupter.so", "runtimes/interrupter.c")
    # Once faulthandler has crashed it prints nothing more, so that run has no oracle.
    for _ in range(5):
        lab.record([interpreter, lab.source("runtimes/interrupted.py"), 600], env=ON | {"GMON_HZ": 2000})
        if b"gave up" not in (lab / "tracebacks").read_bytes():
            break
    theirs, ours = tracebacks(lab), sampled_points(lab)
    pairs = [(ours[number], theirs[number]) for number in theirs if ours.get(number)]
    assert len(pairs) > 80 and sum(not frames for frames in ours.values()) <= max(0.02 * len(ours), 5)
    different = [pair for pair in pairs if pair[0] != pair[1]]
    assert len(different) <= 0.005 * len(pairs), different
