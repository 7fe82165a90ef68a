"""gprof-multi top, into a pipe and in tmux."""
import os
import re
import shlex
import signal
import tempfile
import time

import pytest

from support.lab import REPORTER, need
from support.perf_events import need_perf


@pytest.fixture
def server(lab):
    lab.cc("-pg shifts.c -o shifts")
    child = lab.launch("./shifts", {"GMON_OUT": "prof/"})
    child.stdout.readline()
    yield child
    child.kill()
    lab.finish(child, None)


def until(look, test):
    """The first result of LOOK that passes TEST."""
    deadline = time.monotonic() + 60
    while not test(found := look()):
        assert time.monotonic() < deadline, found
        time.sleep(0.1)
    return found


class Tmux:
    """A window whose shell runs top, and says afterwards how that ended and left the terminal."""

    def __init__(self, lab, socket):
        self.lab, self.socket = lab, socket

    def tell(self, *words):
        return self.lab.run(["tmux", "-S", self.socket, "-f", "/dev/null", *words]).stdout

    def start(self, arguments):
        top = shlex.quote(f"echo $$ > pid; exec {shlex.quote(str(REPORTER))} top {arguments}")
        script = (f"ulimit -c 0; trap : INT; echo before; stty -g > modes; sh -c {top}; status=$?;"
                  " stty -g | cmp - modes && echo restored; echo status $status; exec cat")
        self.tell("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script)

    def screen(self):
        return self.tell("capture-pane", "-p")

    def wait_for(self, pattern):
        return until(self.screen, re.compile(pattern, re.MULTILINE).search)

    def press(self, *keys):
        self.tell("send-keys", *keys)

    def pid(self):
        return int((self.lab / "pid").read_text())

    def assert_restored(self, status):
        screen = self.wait_for(r"status \d+")
        assert screen.startswith("before\n") and f"restored\nstatus {status}\n" in screen
        assert self.tell("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}") == "0 1 1\n"
        return screen


@pytest.fixture
def tmux(lab):
    need("tmux")
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder:
        window = Tmux(lab, f"{folder}/tmux")
        yield window
        window.tell("kill-server")


def first_row(name):
    return rf"function\n.* {name}$"


@pytest.mark.parametrize("target", ["prof", "prof/gmon.out", "PID"])
def test_a_pipe_gets_one_screen(lab, server, target):
    arguments = ["top", "--hide-inlines", target.replace("PID", str(server.pid))]
    text = until(lambda: lab.report(arguments), lambda text: "by_day" in text and "tick" in text)
    assert re.match(r"1 process, \d+% of a core.*\nObjects: shifts", text)
    assert len(text.splitlines()) <= 24 and "\x1b" not in text and "quit" not in text
    rounds, ticks = (int(re.search(rf"(?m)(\d+)  {name}$", text)[1]) for name in ("by_day", "tick"))
    # A round takes at least 70 ms, so a sum since the start would soon be more.
    assert rounds <= 16 and ticks == pytest.approx(100 * rounds, abs=150)


@pytest.mark.slow
def test_a_recorded_process_stands_for_its_descendants_but_not_for_others(lab):
    lab.cc("shifts.c -o shifts")
    script = "./shifts > /dev/null & sh -c 'echo $$; ./shifts; :'; :"
    outer = lab.launch(["sh", "-c", script], {"GMON_OUT": "prof/"})
    try:
        inner = int(outer.stdout.readline())
        outer.stdout.readline()
        until(lambda: lab.report(["top", outer.pid]), lambda text: text.startswith("4 processes"))
        text = until(lambda: lab.report(["top", inner]), lambda text: "by_day" in text)
        assert text.startswith("2 processes")
    finally:
        os.killpg(outer.pid, signal.SIGKILL)
        lab.finish(outer, None)


def test_a_process_that_is_not_recorded_is_attached_to_and_nothing_is_left(lab):
    need_perf(lab)
    lab.cc("shifts.c -o shifts")
    (lab / "scratch").mkdir()
    child = lab.start("./shifts")
    try:
        child.stdout.readline()
        until(lambda: lab.reporter(["top", child.pid], env={"TMPDIR": lab / "scratch"}).stdout,
              lambda text: "by_day" in text)
        assert child.poll() is None and not list((lab / "scratch").iterdir()) and not lab.profiles()
    finally:
        child.kill()
        lab.finish(child, None)


def test_what_cannot_be_followed_is_explained(lab, made):
    made.begin()
    assert "leave out 'top'" in lab.reporter(["top", made.write()], status=1).stderr
    assert "nowhere: No such file" in lab.reporter("top nowhere", status=1).stderr
    assert "4194305" in lab.reporter("top 4194305", status=1).stderr


def test_the_screen_follows_the_work_except_while_paused(tmux, server):
    tmux.start("--hide-inlines prof")
    tmux.wait_for(first_row("by_day"))
    tmux.press("p")
    paused = tmux.wait_for(r"^\[paused\]")
    server.send_signal(signal.SIGUSR1)
    for _ in range(2):
        until(lambda: tmux.lab.report("top prof"), lambda text: "by_night" in text)
    assert tmux.screen() == paused
    tmux.press("p")
    until(tmux.screen, lambda screen: "by_night" in screen and "by_day" not in screen)
    tmux.press("q")
    tmux.assert_restored(0)


def test_keys_sort_select_and_show_callers(tmux, server):
    tmux.start("--hide-inlines prof")
    tmux.wait_for(first_row("by_day"))
    tmux.press("s")
    tmux.wait_for("by total")
    tmux.press("s")
    tmux.wait_for(first_row("tick"))
    tmux.press("c")
    tmux.wait_for(r"callers of tick\n.*\d00 +from main$|callers of tick\n.*\d\d +from main$")
    tmux.press("Down")
    tmux.wait_for("callers of by_day")
    tmux.press("Up")
    tmux.wait_for("callers of tick")
    tmux.press("c")
    until(tmux.screen, lambda screen: "callers of" not in screen)


def test_the_screen_follows_the_terminals_size(tmux, server):
    tmux.start("prof")
    tmux.wait_for("by_day")
    for columns, rows in (45, 8), (120, 40):
        tmux.tell("resize-window", "-x", columns, "-y", rows)
        lines = until(lambda: tmux.screen().splitlines(),
                      lambda lines: len(lines) == rows and lines[-1].startswith("q quit")
                      and lines[-1].endswith("..." if columns < 50 else "callers"))
        assert lines[0].startswith("1 process")


@pytest.mark.parametrize("ending, status", [("Escape", 0), ("C-c", 130), (signal.SIGTERM, 143),
                                            (signal.SIGQUIT, 131), (signal.SIGVTALRM, 154)])
def test_the_terminal_is_restored_however_top_ends(tmux, server, ending, status):
    tmux.start("prof")
    tmux.wait_for("Watching|quit")
    tmux.press(ending) if isinstance(ending, str) else os.kill(tmux.pid(), ending)
    tmux.assert_restored(status)


def test_the_terminal_is_given_back_while_top_is_stopped(tmux, server):
    tmux.start("prof")
    tmux.wait_for("Watching|quit")
    os.kill(tmux.pid(), signal.SIGTSTP)
    tmux.wait_for("^before")
    until(lambda: open(f"/proc/{tmux.pid()}/stat").read(), lambda state: ") T " in state)
    os.kill(tmux.pid(), signal.SIGCONT)
    tmux.wait_for("q quit")


def test_top_ends_with_the_run(tmux, server):
    tmux.start("prof")
    tmux.wait_for("Watching|quit")
    server.kill()
    assert "The run has ended." in tmux.assert_restored(0)


def test_an_error_is_still_there_to_read_afterwards(tmux, server):
    tmux.start("--process=nobody prof")
    assert tmux.assert_restored(1).count("--process=nobody") == 1
