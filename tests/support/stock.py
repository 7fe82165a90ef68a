"""The program stock.cc, built, and a made-up profile that points at its lines."""
import functools
import re
import shutil

from support.gmon_writer import Writer
from support.lab import CXX, SOURCE, Lab

TEXT = (SOURCE / "tests/reporter/programs/stock.cc").read_text()
WEIGH, COUNT, HAS = "_ZN4shop5weighEi", "_ZN4shop5countEi", "_ZN4shop3hasEPKiS1_i"


def line_of(comment):
    return TEXT[:TEXT.index(f"/* {comment} */")].count("\n") + 1


class Stock(Writer):
    """The source is in the scratch folder, and the debug data names it by a relative path."""

    def __init__(self, lab, instructions):
        super().__init__()
        self.lab, self.instructions = lab, instructions
        self.process(command=["./stock"])
        self.app = self.object(lab / "stock", executable=True)

    def find(self, where, mnemonic):
        """A place in the first such instruction on the line with the comment, or in the file, WHERE."""
        place = f"stock.cc:{line_of(where)} " if f"/* {where} */" in TEXT else where
        return self.app.at(next(address for at, address, text in self.instructions
                                if place in at and re.match(mnemonic, text)))

    def call(self, comment):
        return self.find(comment, r"call|bl\b").plus(1)

    def fill(self):
        """Of 10 s, 'first' calls weigh for 1, 'pricing' for 6, and 'again' leads to 3 more at 'first'."""
        main, weighing = self.call("counting"), self.find("weighing", "")
        self.sample([main, self.call("first"), weighing], 1)
        self.sample([main, self.call("pricing"), weighing], 6)
        self.sample([main, self.call("again"), self.call("again"), self.call("first"), weighing], 3)
        self.calls(self.call("first"), self.app[WEIGH], 11)
        self.calls(self.call("pricing"), self.app[WEIGH], 22)
        return self.write()

    def write(self):
        self.save(self.lab / "gmon.out")
        return self.lab


@functools.cache
def built(folder, compiler):
    folder.mkdir()
    lab = Lab(folder)
    (lab / "stock.cc").write_text(TEXT)
    lab.cc(f"-O1 -fdebug-prefix-map={folder}=. stock.cc -o stock", compiler)
    instructions, place = [], ""
    for line in lab.run("objdump -dl --no-show-raw-insn stock").stdout.splitlines():
        if found := re.match(r" +(\w+):\t(.*)", line):
            instructions.append((place, int(found[1], 16), found[2]))
        elif re.search(r":\d+", line):
            place = line + " "
    return instructions


def stock_in(lab, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "stock"
    # objdump 2.40 names the wrong file in some DWARF 5.
    instructions = built(folder, f"{CXX} -gdwarf-4")
    shutil.copytree(folder, lab.folder, dirs_exist_ok=True)
    return Stock(lab, instructions)
