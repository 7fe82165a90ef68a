"""The HTML page of a C++ compiler in Chromium, and scrubbing over a timeline of a million samples.

Set OLD_REPORTER to another gprof-multi to have its page of the compiler measured in turn.
"""
import os
import re
import statistics
import sys
from collections.abc import Sequence

from browser import Browser, Delay, chromium
from harness import PROGRAMS, REPORTER, SOURCE, Bench, Command, Failure, need, ratio, size

SEARCH = "tsubst_e"
MOVES = 30
DELAYS = ["ms, median (worst)", "CPU ms of the page's thread"]


def milliseconds(delays: Sequence[Delay]) -> list[str]:
    """The cells under DELAYS."""
    walls, cpus = [it.wall for it in delays], [it.cpu for it in delays]
    return [f"{1000 * statistics.median(times):,.0f} ({1000 * max(times):,.0f})" for times in (walls, cpus)]


def compiler(bench: Bench, browser: Browser) -> None:
    bench.run([REPORTER, "run", "--", "g++", "-std=c++20", "-c",
               "-fsyntax-only" if bench.quick else "-O1", PROGRAMS / "templates.cc"])
    profiles = sorted(bench.folder.glob("gmon.out*"))
    reporters = {"this": str(REPORTER)} | ({"old": old} if (old := os.environ.get("OLD_REPORTER")) else {})
    pages = {name: bench / f"{name}.html" for name in reporters}
    writing = {name: bench.measure(Command([reporter, "--format=html", "-o", pages[name], *profiles]))
               for name, reporter in reporters.items()}
    opening: dict[str, list[Delay]] = {name: [] for name in pages}
    typing: dict[str, list[Delay]] = {name: [] for name in pages}
    for _ in range(1 if bench.quick else 3):
        for name, page in pages.items():
            opening[name].append(browser.open(page))
            browser.press("/")
            typing[name] += [browser.press(letter) for letter in SEARCH]
            if browser.evaluate("document.getElementById('search').value") != SEARCH:
                raise Failure(f"the search of {page.name} did not get the letters")
    frames, = re.findall(r'"nodeCount": *(\d+)', pages["this"].read_text())
    bench.table(f"The page of g++, with {int(frames):,} frames", ["reporter", "size", "CPU seconds to write"],
                [[name, size(page.stat().st_size), f"{writing[name].cpu:.2f}"]
                 for name, page in pages.items()])
    bench.table("That page in Chromium, until the next frame", ["reporter", "action", *DELAYS],
                [[name, action, *milliseconds(delays[name])]
                 for action, delays in [("open", opening), ("type a letter", typing)] for name in pages])
    if "old" in pages:
        ours, olds = opening["this"], opening["old"]
        bench.table("Opening, over the old page's", ["time", "CPU time"],
                    [[ratio([it.wall for it in ours], [it.wall for it in olds]),
                      ratio([it.cpu for it in ours], [it.cpu for it in olds])]])


def timeline(bench: Bench, browser: Browser) -> None:
    samples = 10**5 if bench.quick else 10**6
    bench.run(["env", f"PYTHONPATH={SOURCE / 'tests'}", sys.executable, "-B", "-m", "support.long_timeline",
               "long.out", samples])
    bench.run([REPORTER, "--format=html", "-o", "long.html", "long.out"])
    opening = browser.open(bench / "long.html")
    ruler = browser.evaluate("document.getElementById('ruler').getBoundingClientRect().toJSON()")
    places = [(ruler["x"] + ruler["width"] * (step + 1) / (MOVES + 2), ruler["bottom"] + 10)
              for step in range(MOVES + 1)]
    browser.mouse("Pressed", *places[0])
    moves = [browser.mouse("Moved", *place) for place in places[1:]]
    release = browser.mouse("Released", *places[-1])
    if "time=" not in browser.evaluate("location.hash"):
        raise Failure("the drag chose no stretch")
    length = (bench / "long.html").stat().st_size
    bench.table(f"A timeline of {samples:,} samples, in a page of {size(length)}", ["action", *DELAYS],
                [["open", *milliseconds([opening])], ["drag a step further", *milliseconds(moves)],
                 ["let go", *milliseconds([release])]])


def run(bench: Bench) -> None:
    need("g++")
    with chromium(bench / "chromium") as browser:
        compiler(bench, browser)
        timeline(bench, browser)
