"""Short names, cut names, the names that a SPEC may use, and the languages that are demangled."""
import os
import re

import pytest

from support.lab import need
from support.objects import ask, system_library

SHORT = {
    "plain_c.isra.0": "plain_c.isra.0",
    "f(int)": "f",
    "f(int)@plt": "f@plt",
    "void std::sort<int*, std::less<int> >(int*, int*, std::less<int>)": "std::sort",
    "std::vector<long, std::allocator<long> >::size() const [clone .isra.0]": "std::vector::size",
    "std::map<int, int>::size_type shop::count<int>(int const&)": "shop::count",
    "std::__cxx11::basic_string<char>::~basic_string()": "std::basic_string::~basic_string",
    "nlohmann::json_abi_v3_11_2::basic_json<int>::dump(int) const": "nlohmann::basic_json::dump",
    "absl::lts_20230125::Mutex::Lock()": "absl::Mutex::Lock",
    "std::chrono::_V2::steady_clock::now()": "std::chrono::steady_clock::now",
    "app::json_abi_check(int)": "app::json_abi_check",
    "(anonymous namespace)::label[abi:cxx11](int)": "label",
    "std::ostream& std::operator<< <std::char_traits<char> >(std::ostream&, char)": "std::operator<<",
    "bool operator< <int>(a<int>, a<int>)": "operator<",
    "bool operator><int>(a<int>, a<int>)": "operator>",
    "a<b>::operator->() const &": "a::operator->",
    "a::operator()(int)": "a::operator()",
    "a::operator[](int)": "a::operator[]",
    "a::operator*=(a const&)": "a::operator*=",
    "operator new[](unsigned long)": "operator new[]",
    "a::operator unsigned long() const": "a::operator unsigned long",
    "run(int)::{lambda(int, a<b>)#2}::operator()(int, a<b>) const": "run::{lambda#2}",
    "auto a::b() const::{lambda(auto:1)#1}::operator()<int>(int) const": "a::b::{lambda#1}",
    "decltype ({parm#1}+(1)) next<int>(int)": "next",
    "std::enable_if<((3)>(2))&&((1)<(2)), int>::type pick<3>()": "pick",
    "std::enable_if<(1)<(2), int>::type pick<3>()": "pick",
    "void call<&(a::operator<(a))>()": "call",
    "void (*handler<int>(int))(char)": "handler",
    "non-virtual thunk to a::b(int)": "non-virtual thunk to a::b",
    "std::__find_if<long*, main()::<lambda(long int)> >": "std::__find_if",
    "<app::Zip<T> as app::Codec>::encode": "app::Zip::encode",
    "core::ptr::drop_in_place<fn(u8) -> alloc::vec::Vec<u8>>": "core::ptr::drop_in_place",
    "app::run::<u32>::{closure#0}": "app::run::{closure#0}",
    "core::slice::<impl [T]>::iter": "core::slice::iter",
    "shapes.area!(int).area(int)": "shapes.area.area",
    "__physics_MOD_energy": "physics::energy",
    "main.(*Server).Serve": "main.(*Server).Serve",
    "<module>": "<module>",
}


def answers(lab, question, lines, **options):
    return ask(lab, question.split(), lines, **options).stdout.splitlines()


def test_a_short_name_has_only_scopes_and_the_own_name(lab):
    assert dict(zip(SHORT, answers(lab, "short", SHORT))) == SHORT


def test_no_name_of_libstdcxx_keeps_a_bracket_or_loses_its_own_name(lab):
    listed = lab.run(["nm", "-DC", "--without-symbol-versions", system_library(lab, "libstdc++.so")]).stdout
    names = [name for name in re.findall(r" [TW] (.*\).*)", listed) if "operator" not in name]
    assert len(names) > 1000
    for name, short in zip(names, answers(lab, "short", names), strict=True):
        assert re.fullmatch(r"([a-z -]+ (to|for) )?[\w:~]+", short), name
        assert re.search(re.escape(re.split("[: ]", short)[-1]) + r"[(<[]", name), name


@pytest.mark.parametrize("columns, label, fitted", [
    (40, "Eigen::internal::pmul@libm.so", "Eigen::internal::pmul@libm.so"),
    (28, "Eigen::internal::pmul@libm.so", "...internal::pmul@libm.so"),
    (14, "Eigen::internal::pmul@libm.so", "...pmul@lib..."),
    (4, "Eigen::internal::pmul@libm.so", "pmul"),
    (24, "std::map<int, long>::iterator a::find<int>(int, int) const", "...find<int>(int, int..."),
    (22, "shop::orders::run::{lambda#1}", "...run::{lambda#1}"),
    (12, "größenwahnsinnig_groß", "größenwah...")])
def test_a_label_that_is_cut_keeps_its_own_name(lab, columns, label, fitted):
    assert answers(lab, f"fit {columns}", [label]) == [fitted]


def test_a_spec_needs_no_namespace_and_may_be_a_glob(lab):
    name = "unsigned long shop::cart<int>::total<long>(std::vector<long> const&) const"
    right = [name, "total", "cart::total", "shop::cart::total", "cart<int>::total<long>", "tot*", "shop::*",
             "total(std::vector const&) const", "*otal"]
    wrong = ["otal", "shop", "cart", "shop::total", "vector", "long", "*vector*", "total(int)"]
    assert answers(lab, "match", [name] + right + wrong) == right
    assert answers(lab, "match", ["main.(*Server).Serve", "Serve", "Server"]) == ["Serve"]
    specs = ["std::list::sort", "std::__cxx11::list::sort", "std::__cxx11::*"]
    assert answers(lab, "match", ["std::__cxx11::list<int>::sort()", "std::sort"] + specs) == specs


RUST = {"_ZN39_$LT$app..Zip$u20$as$u20$app..Codec$GT$6encode17h0123456789abcdefE":
        "<app::Zip as app::Codec>::encode",
        "_ZN3app4work17h0123456789abcdefE.llvm.123": "app::work",
        "_RINvCs1234_3app4workmEB2_": "app::work::<u32>",
        "_RNvCs1234_3app4work@plt": "app::work@plt"}


def test_rust_is_demangled_in_both_schemes_without_hashes(lab):
    assert answers(lab, "demangle", RUST) == list(RUST.values())


@pytest.mark.parametrize("style, changed", [
    ("", {0, 1, 2}), ("auto", {0, 1}), ("gnu-v3", {0}), ("rust", {1}), ("dlang", {2}), ("gnat", {3}),
    ("none", set())])
def test_a_style_chooses_the_language(lab, style, changed):
    names = ["_Z1fi", "_RNvCs1234_3app4work", "_D6shapes4areaFiZl", "shapes__area", "main"]
    plain = ["f(int)", "app::work", "shapes.area(int)", "shapes.area", None]
    assert answers(lab, f"demangle {style}", names) == [
        plain[at] if at in changed else name for at, name in enumerate(names)]


def test_a_very_long_name_is_demangled(lab):
    types = [f"type{number:036}" for number in range(500)]
    name = "_Z1fI" + "".join(f"40{word}" for word in types) + "Evv"
    assert answers(lab, "demangle", [name]) == [f"void f<{', '.join(types)}>()"]


def test_without_cxxfilt_there_is_one_warning(lab):
    result = ask(lab, ["demangle"], ["_RNvCs1234_3app4work", "_D6shapes4areaFiZl", "_Z1fi"],
                 env={"PATH": "/nowhere"})
    assert result.stdout.split() == ["_RNvCs1234_3app4work", "_D6shapes4areaFiZl", "f(int)"]
    assert result.stderr.count("install binutils") == 1


@pytest.mark.parametrize("compiler, touched, edited",
                         [("clang", "unchanged", "edited"), ("gcc", "newer", "newer")])
def test_an_edited_source_is_noticed_by_its_checksum_or_its_time(lab, compiler, touched, edited):
    need(compiler)
    # These sizes lie on both sides of the places at which MD5 pads differently.
    sources = [lab / f"{size}.c" for size in (55, 56, 63, 64, 119, 120, 5000)]
    for source in sources:
        source.write_text(f"int f{source.stem} (void) {{ return 1; }}\n".rjust(int(source.stem)))
    lab.library("lib.so", ["-gdwarf-5", "-nostdlib", *sources], compiler)
    assert answers(lab, "sources lib.so", []) == ["unchanged"] * len(sources)
    later = (lab / "lib.so").stat().st_mtime + 5
    sources[0].write_text(sources[0].read_text().replace("1", "2"))
    for source in sources[:2]:
        os.utime(source, (later, later))
    assert answers(lab, "sources lib.so", [])[:3] == [edited, touched, "unchanged"]
