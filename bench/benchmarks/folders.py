"""The report of a folder of 5,000 profiles against that of 500."""
import struct

from harness import REPORTER, Bench, Command, Failure, size

COMMAND = "seq 300000 | sort -r | gzip >/dev/null"


def fill_folder(bench: Bench, count: int) -> str:
    """Make a run of COUNT processes from copies of a few real profiles, each with a process ID of its own."""
    folder = f"run{count}"
    (bench / folder).mkdir()
    models = [bytearray(path.read_bytes()) for path in sorted((bench / "real").iterdir())]
    for number in range(count):
        profile = models[number % len(models)]
        process, = struct.unpack_from("<Q", profile, 8)
        struct.pack_into("<I", profile, process + 8, 1000 + number)
        (bench / folder / f"gmon.out.{1000 + number}").write_bytes(profile)
    if len(bench.profile(folder)["processes"]) != count:
        raise Failure(f"the report of {folder} does not have {count} processes")
    return folder


def run(bench: Bench) -> None:
    count = 50 if bench.quick else 500
    bench.run([REPORTER, "run", "-o", "real/", "--", "sh", "-c", COMMAND])
    folders = [fill_folder(bench, it) for it in (count, 10 * count)]
    rows = []
    for view in "--brief", "--summary", "--processes":
        few, many = bench.in_turn([Command([REPORTER, view, folder]) for folder in folders], rounds=3)
        rows.append([view, f"{few.cpu:.2f}", f"{many.cpu:.2f}", many.cpu_over(few), size(many.peak)])
    bench.table(f"A folder of {10 * count:,} profiles against one of {count:,}",
                ["report", "CPU seconds, few", "CPU seconds, many", "many over few", "peak memory, many"],
                rows)
