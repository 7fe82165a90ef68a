"""What starting and loading cost: the cache of builds, a library without a build ID, and many plugins."""
from pathlib import Path

from harness import MODULE, REPORTER, Bench, Command


def cache(bench: Bench) -> None:
    rows = []
    # A program outside of the system's folders is one that the cache holds.
    bench.run(["cp", "/bin/ls", "own-ls"])
    for program in "ls", "./own-ls":
        off, on = (Command([REPORTER, "run", "--", program, "/"], {"GPROF_MULTI_CACHE": folder})
                   for folder in ("off", str(bench / "cache")))
        bench.measure(on)
        without, with_cache = bench.in_turn([off, on], rounds=201)
        rows.append([f"run -- {program} /", with_cache.over(without), with_cache.cpu_over(without)])
    bench.table("A repeated run with the cache of builds, against one without",
                ["command", "time", "CPU"], rows)


def build_id(bench: Bench) -> None:
    (bench / "large.c").write_text("const char large[60 << 20] = { 1 };\n")
    bench.cc("-c -fPIC large.c")
    for style in "sha1", "none":
        bench.cc(f"-shared large.o -Wl,--build-id={style} -o {style}.so")
    with_id, without = bench.in_turn(
        [Command(["/bin/true"], {"LD_AUDIT": MODULE, "LD_PRELOAD": f"./{style}.so"})
         for style in ("sha1", "none")], rounds=51)
    bench.table("Start-up with a library of 60 MB that has no build ID, against one that has",
                ["time", "CPU"], [[without.over(with_id), without.cpu_over(with_id)]])


def loads(bench: Bench) -> None:
    (bench / "plugin.c").write_text("int entry (void) { return 1; }\n")
    bench.cc("-shared -fPIC plugin.c -o plugin.so")
    bench.cc("load_plugins.c -ldl -o loader")
    count = 300 if bench.quick else 3000
    settings: list[dict[str, Path]] = [{}, {"LD_AUDIT": MODULE}]
    plain_few, plain_many, few, many = bench.in_turn(
        [Command(["./loader", it], env) for env in settings for it in (count, 10 * count)], rounds=3)
    bench.table(f"CPU time of {10 * count:,} loads and unloads under new names",
                ["", f"over that of {count:,}", "over unprofiled"],
                [["unprofiled", plain_many.cpu_over(plain_few), "-"],
                 ["profiled", many.cpu_over(few), many.cpu_over(plain_many)]])


def run(bench: Bench) -> None:
    cache(bench)
    build_id(bench)
    loads(bench)
