"""Whatever CFLAGS say, the module leaves the vector registers alone and has the marks that they ask for."""
import platform
import re

import pytest

from support.lab import SOURCE, need, need_runtime


@pytest.mark.parametrize("cpu, flag, marks", [
    ("x86_64", "-fcf-protection", "IBT, SHSTK"), ("aarch64", "-mbranch-protection=standard", "BTI, PAC")])
def test_each_assembly_file_has_the_marks_of_its_flags(lab, cpu, flag, marks):
    """The linker keeps a mark only if every input has it."""
    compiler = f"{cpu}-linux-gnu-gcc"
    need(compiler)
    sources = list(SOURCE.glob(f"libmcount/*/{cpu}/*.S"))
    assert len(sources) > 2
    for source in sources:
        lab.run([compiler, flag, "-D_GNU_SOURCE", f"-I{SOURCE}", "-c", source, "-o", "object.o"])
        assert marks in lab.run("readelf --notes object.o").stdout, source


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are for x86-64")
def test_no_flag_puts_vector_registers_or_calls_to_hooks_into_the_module(lab):
    need_runtime()
    flags = "-O1 -ftree-vectorize -mavx2 -mfpmath=sse -fcf-protection -pg -fstack-protector-all"
    lab.run([SOURCE / "configure", "--disable-dependency-tracking", f"CFLAGS={flags}"], timeout=600)
    lab.run("make libgmonaudit.so", timeout=1200, env={"MAKEFLAGS": ""})
    assert "IBT, SHSTK" in lab.run("readelf --notes libgmonaudit.so").stdout
    # Code that only scans an object as it is loaded may ask for vectors by an attribute.
    sources = {path: SOURCE / path.parent.relative_to(lab.folder) / f"{path.stem.split('-', 1)[1]}.c"
               for path in lab.folder.rglob("libgmonaudit_so-*.o")}
    compiled = [path for path, source in sources.items()
                if source.exists() and 'target ("sse2")' not in source.read_text()]
    assert len(compiled) > 50
    assert not re.search(r"%[xyz]mm|mcount-|__stack_chk", lab.run(["objdump", "-dr", *compiled]).stdout)

    (lab / "add.c").write_text("__attribute__ ((noipa)) double add (double a, double b) { return a + b; }\n"
                               "int main (void) { return add (1.5, 2.25) != 3.75; }\n")
    lab.cc("-pg add.c -o app")
    lab.record("./app", env={"LD_AUDIT": lab / "libgmonaudit.so"})
    lab.profile().assert_calls({"add": 1})
