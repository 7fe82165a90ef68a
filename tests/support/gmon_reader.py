"""A reader of extended profiles that follows docs/format.md and shares nothing with the product.

It takes the offset and type of every field from the tables of that page, so a
test that reads a real profile with it also checks the page.
"""
import io
import re
import struct
from pathlib import Path
from types import SimpleNamespace

PAGE = Path(__file__).resolve().parents[2] / "docs" / "format.md"
CODES = {"u32": "I", "i32": "i", "u64": "Q", "ref": "I",
         "4 bytes": "4s", "8 bytes": "8s", "16 bytes": "16s", "64 bytes": "64s"}
RECORDS = {kind: f"Type {kind}" for kind in (1, 2, 3, 4, 5, 13, 14, 15, 16, 18, 19, 20, 21)}
ARC = "Types 6, 8 and 22"
TABLES = {6: [ARC], 7: [ARC, "Type 7"], 8: [ARC], 9: ["Type 9"], 10: ["Type 10"], 11: ["Type 11"],
          12: [ARC, "Type 7"], 17: ["Type 17"], 22: [ARC]}
LAYOUTS = {re.match(r"[^:\n]*", part)[0]: re.findall(r"(?m)^\| (\d+) \| ([^|]+) \| ?(\w*) \|", part)
           for part in re.split(r"(?m)^#+ ", PAGE.read_text())}


def decode(data, *headings):
    """The fields under these headings; what has no fixed size becomes `rest`."""
    fields = SimpleNamespace()
    for offset, kind, name in (row for heading in headings for row in LAYOUTS[heading]):
        if kind in CODES:
            # A field past the end of a short entry counts as 0.
            field = data[int(offset):int(offset) + 64].ljust(64, b"\0")
            setattr(fields, name, struct.unpack_from("<" + CODES[kind], field)[0])
        else:
            fields.rest = data[int(offset):]
    return fields


def strings(record, count=1):
    return [string.decode(errors="surrogateescape") for string in record.rest.split(b"\0")[:count]]


def digest(data):
    value = 0
    for at in range(0, len(data), 8):
        value = (value + int.from_bytes(data[at:at + 8], "little") + 1) * 0x9e3779b97f4a7c15 % 2**64
        value ^= value >> 32
    return value


def entries(record, offset, kind):
    table = decode(record, "Tables")
    offset += len(record) - len(table.rest)
    for at in range(0, len(table.rest) - table.entry_size + 1, table.entry_size):
        if any(table.rest[at:at + 8]):
            entry = decode(table.rest[at:at + table.entry_size], *TABLES[kind])
            entry.table_object = table.object
            yield (offset + at) // 16, entry


def number(stream):
    value = shift = 0
    while True:
        [byte] = stream.read(1)
        value |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            return value


def unpack(pack):
    """The profile in the bytes of a pack."""
    header = decode(pack, "Packs")
    stream, words = io.BytesIO(header.rest), []
    while 4 * len(words) < header.size:
        size, (distance, has_numbers) = number(stream), divmod(number(stream), 2)
        for index in range(4 * size):
            if index % 8 == 0:
                [differing] = stream.read(1)
            word = words[-4 * distance] if distance else 0
            if differing >> index % 8 & 1 and has_numbers:
                change = number(stream)
                word += change >> 1 ^ -(change & 1)
            elif differing >> index % 8 & 1:
                word = int.from_bytes(stream.read(4), "little")
            words.append(word % 2**32)
    profile = struct.pack(f"<{len(words)}I", *words)
    assert (header.version, header.digest) == (1, digest(profile))
    return profile


def read(path):
    """A list of processes.  The `parts` of each map a type and then a ref to a record or an entry."""
    processes = []
    data = Path(path).read_bytes()
    if data.startswith(b"gmonpack"):
        data = unpack(data)
    header = decode(data, "Header")
    assert (header.cookie, header.version) == (b"gmon", 2)
    offset = header.first
    while offset < header.used:
        start = decode(data[offset:offset + 8], "Records")
        assert start.size and start.size % 16 == 0
        record = data[offset:offset + start.size]
        if start.type == 1:
            processes.append(decode(record, RECORDS[1]))
            processes[-1].parts = {kind: {} for kind in [*RECORDS, *TABLES]}
        elif start.type in RECORDS:
            processes[-1].parts[start.type][offset // 16] = decode(record, RECORDS[start.type])
        elif start.type in TABLES:
            processes[-1].parts[start.type].update(entries(record, offset, start.type))
        offset += start.size
    return processes
