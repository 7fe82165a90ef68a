"""The source folders are layers, in the order in which the makefiles include their local.mk.

A folder uses only those before it.  A subfolder of a layer belongs to that layer.
A module is a source file together with the header of the same name.
"""
import graphlib
import re
import subprocess
from pathlib import Path

import pytest

from support.lab import BUILD, SOURCE, need_runtime

NOT_THE_PRODUCT = {"tests", "bench", "examples"}
# The compiler calls these of its own accord, and the runtime has no libc to take them from.
OF_THE_COMPILER = {"memcpy", "memmove", "memset", "memcmp"}
PREFIXES_OF_OBJECTS = {"reporter": "", "runtime": "libgmonaudit_so-"}


def listed_folders(root, makefile="Makefile.am"):
    """In order.  A folder whose makefile includes others only gathers them, and is no layer."""
    for included in re.findall(r"(?m)^include (\S+/local\.mk)$", (root / makefile).read_text()):
        yield from list(listed_folders(root, included)) or [Path(included).parent]


class Tree:
    def __init__(self, root, build):
        self.root, self.build = root, build
        self.layers = list(listed_folders(root))
        folders = [folder for folder in root.iterdir()
                   if folder.name not in NOT_THE_PRODUCT and not (folder / "config.status").exists()
                   and not re.match(r"\.|build|scripts|gprof-multi-\d", folder.name)]
        self.sources = sorted(path.relative_to(root) for top in folders for path in top.rglob("*.[chS]"))

    def rank(self, source):
        return next((rank for rank, layer in enumerate(self.layers) if layer in source.parents), None)

    def unlisted(self):
        return sorted({str(source.parent) for source in self.sources if self.rank(source) is None})

    def includes(self):
        """The pairs of a file and one that it includes, on any CPU."""
        for source in self.sources:
            text = (self.root / source).read_text()
            patterns = re.findall(r'(?m)^# *include "(.+?)"', text)
            patterns += map("/*/".join, re.findall(r"(?m)^# *include CPU_HEADER \((\S+), (\S+)\)", text))
            for pattern in patterns:
                for path in list((self.root / source.parent).glob(pattern)) or self.root.glob(pattern):
                    yield source, path.resolve().relative_to(self.root)

    def calls(self, prefix=""):
        """The pairs of a source and one that defines a symbol which its object file uses."""
        objects = {self.build / source.with_name(f"{prefix}{source.stem}.o"): source
                   for source in self.sources if source.suffix != ".h"}
        table = subprocess.run(["nm", "-APg", *filter(Path.exists, objects)],
                               text=True, capture_output=True, check=True).stdout
        rows = [(objects[Path(file)], name, kind)
                for file, name, kind in re.findall(r"(?m)^(.*): (\S+) (\w)", table)
                if name not in OF_THE_COMPILER]
        homes = {name: source for source, name, kind in rows if kind not in "Uw"}
        return {(source, homes[name]) for source, name, kind in rows if kind in "Uw" and name in homes}

    def upward(self, arrows):
        return sorted(f"{user} -> {used}" for user, used in arrows
                      if None not in (self.rank(user), self.rank(used)) and self.rank(user) < self.rank(used))


def circle(arrows):
    """One circle among the modules at the ends of ARROWS, or None."""
    graph = graphlib.TopologicalSorter()
    for user, used in sorted(arrows):
        if user.with_suffix("") != used.with_suffix(""):
            graph.add(str(user.with_suffix("")), str(used.with_suffix("")))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def assert_downward(tree, arrows):
    faults = [f"upward: {arrow}" for arrow in tree.upward(arrows)]
    if found := circle(arrows):
        faults.append(f"circle: {found}")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.fixture(scope="module")
def product():
    return Tree(SOURCE, BUILD)


def test_every_folder_has_a_place_in_the_order(product):
    assert product.unlisted() == []


def test_no_include_leads_upward_or_in_a_circle(product):
    includes = list(product.includes())
    assert len(includes) > len(product.sources)
    assert_downward(product, includes)


@pytest.mark.parametrize("program", PREFIXES_OF_OBJECTS)
def test_no_call_leads_upward_or_in_a_circle(product, program):
    if program == "runtime":
        need_runtime()
    calls = product.calls(PREFIXES_OF_OBJECTS[program])
    assert len(calls) > 100
    assert_downward(product, calls)


def test_each_kind_of_fault_is_found(lab):
    files = {"Makefile.am": "include program/local.mk\n",
             "program/local.mk": "include program/low/local.mk\ninclude program/high/local.mk\n",
             "program/low/local.mk": "", "program/high/local.mk": "", "program/new/stray.h": "",
             "program/low/a.h": "#include CPU_HEADER (program/high, c.h)\n",
             "program/high/x86_64/c.h": '#include "program/low/a.h"\n',
             "program/low/a.c": "void b (void); void a (void) { b (); }\n",
             "program/high/b.c": "void a (void); void b (void) { a (); }\n"}
    for name, text in files.items():
        (lab / name).parent.mkdir(parents=True, exist_ok=True)
        (lab / name).write_text(text)
    for module in "program/low/a", "program/high/b":
        lab.run(f"gcc -c {module}.c -o {module}.o")
    tree = Tree(lab.folder.resolve(), lab.folder)
    assert tree.unlisted() == ["program/new"]
    assert tree.upward(tree.includes()) == ["program/low/a.h -> program/high/x86_64/c.h"]
    assert set(circle(tree.includes()).split(" -> ")) == {"program/low/a", "program/high/x86_64/c"}
    assert tree.upward(tree.calls()) == ["program/low/a.c -> program/high/b.c"]
    assert set(circle(tree.calls()).split(" -> ")) == {"program/low/a", "program/high/b"}
