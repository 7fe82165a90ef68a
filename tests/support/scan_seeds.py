"""python3 -m support.scan_seeds FOLDER: write inputs for tests/fuzz/fuzz_scan.c, made of real code."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
MOST_PARTS = 63


def seed(library, options):
    """The library's text, after the size of each FDE and the gap before it."""
    def tool(*words):
        return subprocess.check_output([*words, library], text=True)
    start, offset, size = (int(number, 16) for number in
                           re.search(r"\.text +PROGBITS +(\w+) (\w+) (\w+)", tool("readelf", "-SW")).groups())
    pairs, at = [], start
    for low, high in sorted((int(low, 16), int(high, 16)) for low, high in
                            re.findall(r"pc=(\w+)\.\.(\w+)", tool("readelf", "-wf"))):
        while at <= low < high and len(pairs) < MOST_PARTS:
            gap = min(low - at, 15)
            length = min(high - at - gap, 255)
            pairs.append(bytes([length, gap | len(pairs) % 3 << 5]))
            low = at = at + gap + length
    return bytes([len(pairs) << 2 | options]) + b"".join(pairs) + library.read_bytes()[offset:offset + size]


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch) / "library.so"
        for name, flags in ("patch_entries.S", []), ("plugin.c", ["-O0", "-pg"]), ("patch_scenes.c", ["-Os"]):
            subprocess.run(["gcc", *flags, "-D_GNU_SOURCE", f"-I{TESTS}/support/programs", "-fPIC", "-shared",
                            "-nostartfiles", "-Wl,-Bsymbolic", TESTS / "runtime/programs" / name,
                            "-o", library], check=True)
            for options in 1, 2:
                (folder / f"{name}{options}").write_bytes(seed(library, options))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
