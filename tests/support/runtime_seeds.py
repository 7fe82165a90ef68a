"""python3 -m support.runtime_seeds FOLDER: inputs for the fuzzers jit_log, python and go_table."""
import struct
import subprocess
import sys
from pathlib import Path

# For 3.10 to 3.12: the offsets of interpreters, threads, a thread's frame and cframe, a cframe's frame; of a
# frame's previous, code, instruction and mark; of a code object's name, file, lines, first line and bytecode;
# and of a string's text.
LAYOUTS = {10: (32, 8, 24, 48, 0, 24, 32, 96, 0, 112, 104, 120, 40, 0, 48),
           11: (40, 16, 0, 56, 8, 48, 32, 56, 68, 128, 112, 136, 72, 184, 48),
           12: (40, 72, 0, 56, 0, 8, 0, 56, 70, 128, 112, 136, 68, 192, 40)}


def python_memory(minor):
    """One thread with one frame."""
    (interpreters, threads, thread_frame, thread_cframe, cframe_frame, previous, frame_code, instruction,
     mark, code_name, code_file, code_lines, first_line, bytecode, text) = LAYOUTS[minor]
    interpreter, thread, cframe, outer, frame, entry, code, name, file, lines = (
        96, 192, 400, 432, 464, 576, 656, 864, 960, 1056)
    memory = bytearray(1120)
    words = {interpreters: interpreter, interpreter + threads: thread, thread + thread_cframe: cframe,
             thread + thread_frame if thread_frame else cframe + cframe_frame: frame,
             cframe + (16 if minor == 11 else 8): outer, frame + previous: entry if minor == 12 else 0,
             frame + frame_code: code, frame + instruction: code + bytecode + 6 if bytecode else 3,
             code + 8: 1, code + code_name: name, code + code_file: file, code + code_lines: lines,
             code + first_line: 7, lines + 16: 8, lines + 32: 0x0241e9_04d802_0481}
    for string, state in (name, 0x64), (file, 0x28):
        words |= {string + 8: 2, string + 16: 4, string + 32: state, string + text: 0x6e69616d}
    for address, word in words.items():
        struct.pack_into("<Q", memory, address, word)
    if mark:
        memory[(entry if minor == 12 else frame) + mark] = 3
    return memory + bytes([minor])


def jitdump():
    load = struct.pack("<IIQQQQ", 1, 1, 0, 0x1000, 4, 0) + b"name\0code"
    move = struct.pack("<IIQQQQQ", 1, 1, 0, 0x1000, 0x2000, 4, 0)
    records = [struct.pack("<IIQ", kind, 16 + len(body), 5) + body
               for kind, body in [(0, load), (1, move), (3, b"")]]
    return struct.pack("<6IQQ", 0x4a695444, 1, 40, 62, 0, 1, 0, 0) + b"".join(records)


def go_table(magic):
    """As Go 1.18 and 1.20 have it, for two functions."""
    names = b"main.f\0runtime.asmcgocall\0"
    parts = [names, struct.pack("<I", 0), b"f.go\0", b"\0\x02\x04\x10\x0c\0\x18\x10\0"]
    records = [struct.pack("<11I", 16 * index, name, 0, 0, 1, 1, 6, 0, 0, 0x200 * index, 0x200)
               for index, name in enumerate([0, 7])]
    parts.append(struct.pack("<5I", 0, 20, 16, 20 + len(records[0]), 32) + b"".join(records))
    offsets = [72 + sum(map(len, parts[:index])) for index in range(len(parts))]
    return struct.pack("<IHBB8Q", magic, 0, 1, 8, 2, 1, 64, *offsets) + b"".join(parts)


def main(folder):
    for name in "jit_log", "python", "go_table":
        (folder / name).mkdir()
    (folder / "jit_log/map").write_bytes(b"\xef\xbb\xbf1000 20 f\r\n0x1010 0x100000 g h\nnone\n")
    (folder / "jit_log/dump").write_bytes(jitdump())
    for minor in LAYOUTS:
        (folder / f"python/{minor}").write_bytes(python_memory(minor))
    (folder / "python/14").write_bytes(struct.pack("<16s90QB", b"xdebugpy", *range(8, 728, 8), 14))
    for magic in 0xfffffff0, 0xfffffff1:
        subprocess.run(["gcc", "-g", "-fno-asynchronous-unwind-tables", "-shared", "-nostdlib", "-xc", "-",
                        "-Wl,-z,noseparate-code,-z,norelro", "-o", folder / f"go_table/{magic:x}"],
                       check=True, text=True,
                       input='__attribute__ ((section (".gopclntab"))) const unsigned char table[] = {'
                       + ",".join(map(str, go_table(magic))) + "}; int f (int x) { return x; }")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
