"""GMON_COUNT on code that was not recompiled: time, memory and coverage, beside Callgrind and uftrace."""
import platform
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import MODULE, PROGRAMS, Bench, Command, Failure, Words, need, size
from tools import OURS, judge_calls, remove
from workloads import Workload, many_arcs, python, system_library, tiny_calls

COUNTING: dict[str, str | Path] = {"LD_AUDIT": MODULE, "GMON_COUNT": "*", "GMON_OUT": OURS.output}

# Valgrind's CPU is not the real one, and libc must choose the same string functions on both.
AS_VALGRIND = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX2,-AVX_Fast_Unaligned_Load,-ERMS"}


@dataclass(frozen=True)
class Case:
    """PART is less of the same work, for the slow tools."""
    whole: Workload
    part: Words | None
    target: float
    is_hooked: bool = False


def sqlite(rows: int) -> Words:
    return ["sqlite3", "-batch", "-init", "/dev/null", ":memory:", f".parameter set @rows {rows}",
            f".read '{PROGRAMS / 'queries.sql'}'"]


def perl(rounds: int) -> Words:
    return ["perl", PROGRAMS / "perl_work.pl", rounds]


def objdump(bench: Bench, library: str) -> Words:
    return ["objdump", "-d", system_library(bench, library)]


def cases(bench: Bench) -> list[Case]:
    def tiny(threads: int) -> list[Case]:
        whole = tiny_calls(bench, threads, 100_000_000)
        return [Case(whole, tiny_calls(bench, threads, 2_000_000).plain, 1.3), Case(whole, None, 1.3, True)]
    start = Workload("python3 -c 1, start to end", ["/usr/bin/python3", "-c", 1], rounds=21)
    return [*tiny(1), *tiny(2), Case(many_arcs(bench, 3000), many_arcs(bench, 60).plain, 2.2),
            Case(Workload("sqlite3", sqlite(400_000)), sqlite(10_000), 1.35),
            Case(Workload("objdump", objdump(bench, "libc.so.6")), objdump(bench, "libresolv.so.2"), 1.35),
            Case(python(40), python(1).plain, 1.35), Case(Workload("perl", perl(250)), perl(5), 1.35),
            Case(start, start.plain, 4)]


def callgrind(words: Words) -> Command:
    return Command(["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no",
                    "--compress-pos=no", "--compress-strings=no", "--callgrind-out-file=callgrind.out",
                    *words], AS_VALGRIND)


def peers(bench: Bench, words: Words) -> list[object]:
    """uftrace does less: it patches only the executable, and there only functions that have symbols."""
    plain, theirs = bench.in_turn([Command(words), callgrind(words)], 1)
    uftrace = Command(["uftrace", "record", "-d", "traced", "--no-libcall", "-P", ".", *words],
                      before=lambda: remove(bench / "traced"))
    try:
        return [theirs.over(plain), bench.measure(uftrace).over(plain)]
    except Failure:
        return [theirs.over(plain), "fails"]


def calls_by_callee(path: Path) -> Counter[tuple[str, int]]:
    """From Callgrind's file, by object and address."""
    calls: Counter[tuple[str, int]] = Counter()
    place: dict[str, str] = {}
    for line in path.read_text(errors="replace").splitlines():
        key, _, value = line.partition("=")
        if key in ("ob", "cob"):
            place[key] = value
        elif key == "calls":
            count, address = value.split()[:2]
            calls[place.pop("cob", place["ob"]), int(address, 16)] += int(count)
    return calls


def coverage(profile: Any, calls: Counter[tuple[str, int]]) -> list[object]:
    """The shares that are counted: of the patched objects' functions, and of Callgrind's calls into them."""
    patched = {it["real_path"]: it["coverage"] for it in profile["objects"] if it["coverage"]}
    counted = {(str(Path(row["object"]).resolve()), int(row["address"], 16))
               for row in profile["functions"] if row["calls"]}
    inside = {callee: count for callee, count in calls.items() if callee[0] in patched}
    functions = (sum(it["counted"] for it in patched.values())
                 / sum(it["functions"] for it in patched.values()))
    seen = sum(count for callee, count in inside.items() if callee in counted)
    return [f"{functions:.2%}", f"{seen / sum(inside.values()):.2%}"]


def time_row(bench: Bench, case: Case) -> list[object]:
    work = case.whole
    words = work.instrumented if case.is_hooked and work.instrumented else work.plain
    ours, plain = bench.in_turn([Command(words, COUNTING), work.unprofiled()], max(work.rounds, 15))
    if work.witness and (verdict := judge_calls(OURS.reading(bench, work).calls, work)) != "exact":
        raise Failure(f"our counts for {work.name} are {verdict}")
    row: list[object] = [work.name + ", built -pg" * case.is_hooked, ours.over(plain), ours.cpu_over(plain),
                         case.target]
    if not case.part:
        return row + ["-"] * 4
    row += peers(bench, case.part)
    bench.measure(Command(case.part, {**COUNTING, **AS_VALGRIND}))
    return row + coverage(bench.profile(OURS.output), calls_by_callee(bench / "callgrind.out"))


def text_size(bench: Bench, path: str) -> int:
    segments = [line.split() for line in bench.run(["readelf", "-lW", path]).splitlines()]
    return sum(int(it[5], 16) for it in segments if it[:1] == ["LOAD"] and "E" in it)


def memory_row(bench: Bench, words: Words) -> list[object]:
    ours, plain = bench.in_turn([Command(words, COUNTING), Command(words)], 3)
    text = sum(text_size(bench, it["path"]) for it in bench.profile(OURS.output)["objects"] if it["coverage"])
    return [f"{Path(str(words[0])).name} {' '.join(map(str, words[1:]))}", size(text),
            f"{plain.wall * 1000:,.0f} ms", f"{ours.wall * 1000:,.0f} ms", size(ours.peak - plain.peak),
            f"{(ours.peak - plain.peak) / text:.2f}"]


def run(bench: Bench) -> None:
    if platform.machine() != "x86_64":
        print("\nOnly x86-64 code is patched.")
        return
    need("valgrind", "uftrace", "sqlite3", "perl", "objdump")
    bench.table("--count='*' with sampling, over the plain run",
                ["work", "time", "CPU time", "at most", "Callgrind", "uftrace -P .", "functions counted",
                 "calls counted"], [time_row(bench, case) for case in cases(bench)])
    compiler = bench.run(["gcc", "-print-prog-name=cc1"]).strip()
    starts = [["/usr/bin/python3", "-c", "1"], [compiler, "--version"]]
    bench.table("What patching adds (target: at most 2.5 MB for each MB of text)",
                ["command", "text", "plain", "patched", "memory added", "for each MB"],
                [memory_row(bench, words) for words in starts])
