"""Labels in reports: short ones, merged functions, and Rust's across builds."""
import json

import pytest

from support import gmon_writer as gmon
from support.lab import need, programs_beside

NAMESAKES = """#define KEEP __attribute__ ((noipa))
template <int N> struct a_type_whose_name_is_far_too_long_to_be_of_help {};
namespace shop {
KEEP int area (int n) { return n; }
KEEP int area (double n) { return n; }
KEEP int alone (int n, char) { return n; }
template <typename T> KEEP int twice () { return sizeof (T); }
template <typename T> KEEP int wide () { return sizeof (T); }
}
int main () {
  using namespace shop;
  return 0 * (area (1) + area (1.0) + alone (1, 1) + twice<int> () + twice<long> ()
              + wide<a_type_whose_name_is_far_too_long_to_be_of_help<2>> ()
              + wide<a_type_whose_name_is_far_too_long_to_be_of_help<1>> ());
}
"""


def flat_labels(lab, options=""):
    return {line[54:] for line in lab.report(f"-b -p {options} gmon.out").splitlines()}


def test_short_labels_get_back_only_what_tells_them_apart(lab):
    (lab / "app.cc").write_text(NAMESAKES)
    lab.cc("-pg app.cc -o app", "g++")
    lab.record("./app")
    assert {label for label in flat_labels(lab, "--short-names") if "shop" in label} == {
        "shop::alone", "shop::area(int)", "shop::area(double)", "shop::twice<int>", "shop::twice<long>",
        "shop::wide", "shop::wide#2"}
    assert "shop::alone(int, char)" in flat_labels(lab)


def test_the_busiest_namesake_has_no_number(lab):
    (lab / "app.cc").write_text(NAMESAKES)
    lab.cc("app.cc -o app", "g++")
    symbols = [word for word in lab.run("nm app").stdout.split() if "wide" in word]
    for times in (1, 2), (2, 1):
        out = gmon.Writer()
        out.process()
        app = out.object(lab / "app", executable=True)
        for symbol, seconds in zip(symbols, times, strict=True):
            out.sample([app[symbol]], seconds)
        out.save(lab / "gmon.out")
        assert dict((stack[0], weight) for stack, weight in lab.stacks("--short-names gmon.out")) == {
            "shop::wide": 2000000, "shop::wide#2": 1000000}


def test_a_numbered_label_is_a_spec_also_without_its_scopes(lab):
    (lab / "app.cc").write_text(NAMESAKES)
    lab.cc("-pg app.cc -o app", "g++")
    lab.record("./app")
    assert lab.report("--list=wide#2").startswith("shop::wide#2 ")
    assert "matches no function" in lab.reporter("--list=ide#2", status=1).stderr


def test_the_label_of_merged_functions_names_both(lab):
    need("ld.lld")
    (lab / "app.c").write_text("".join(f"__attribute__ ((noipa)) int {name} (int n) {{ return n * n; }}\n"
                                       for name in ("idle", "used"))
                               + "int main (void) { return used (0); }\n")
    lab.cc("-pg -ffunction-sections -fuse-ld=lld -Wl,--icf=all app.c -o app", "gcc")
    lab.record("./app")
    assert "idle [merged with used]" in flat_labels(lab)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["-g", "", "-Csymbol-mangling-version=v0"])
def test_rust_functions_are_matched_across_builds_but_never_two_different_ones(lab, options):
    need("rustc")
    for build in "first", "second":
        lab.run(["rustc", "-O", *options.split(), f"-Cmetadata={build}", "--cfg", build, "-o", build,
                 "--crate-name=app", programs_beside(__file__) / "versioned_crate.rs"])
        lab.record(f"./{build}", env={"GMON_OUT": f"{build}.out"})
    lab.report("--format=pack -o first.pack first.out")
    for old in "first.out", "first.pack":
        rows = json.loads(lab.report(f"--format=json --diff={old} second.out"))["diff"]["functions"]

        def sides(word):
            return sorted(row["in"] for row in rows if word in row["name"])
        assert sides("app::steady") == ["both"]
        assert sides("::encode") + sides("::decode") == ["old", "new"]
        assert sides("app::spin") == ["new", "old"]
