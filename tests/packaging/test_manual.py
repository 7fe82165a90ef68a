"""The manual keeps in step with the product."""
import re

import pytest

from support.lab import SOURCE, need

PAGES = sorted(path.name for path in (SOURCE / "man").glob("*.[1-8]"))
DOCS = sorted((SOURCE / "docs").glob("*.md"))


def section(page, title):
    text = (SOURCE / "man" / page).read_text().replace("\\-", "-")
    return re.search(rf"^\.SH {title}\n(.*?)(?=^\.SH|\Z)", text, re.MULTILINE | re.DOTALL)[1]


def terms(text):
    """The lines that head the entries of TEXT, without their macros and changes of font."""
    return re.sub(r'\\f.|"', " ", "\n".join(re.findall(r"^\.TP\n\.\w+ (.*)", text, re.MULTILINE)))


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text))


def options_of(help_text):
    return options_in(" ".join(re.findall(r"^ {2,6}(-\S+(?: --\S+)?)", help_text, re.MULTILINE)))


def test_page_has_the_reporters_options_and_no_others(lab):
    assert options_in(terms(section("gprof-multi.1", "OPTIONS"))) == options_of(lab.report("--help"))


@pytest.mark.parametrize("command", ["run", "attach", "ctl"])
def test_page_has_a_commands_options_and_no_others(lab, command):
    assert options_in(terms(section("gprof-multi.1", command.upper()))) \
        == options_of(lab.report(f"{command} --help")) - {"-h", "--help"}


def test_page_has_every_command(lab):
    commands = re.findall(r"(?m)^  or:  gprof-multi (\w+)", lab.report("--help"))
    assert re.findall(r"(?m)^\.B gprof-multi (\w+)", section("gprof-multi.1", "SYNOPSIS")) == commands
    assert all(section("gprof-multi.1", command.upper()) for command in commands)


def test_debian_package_has_this_version(lab):
    version = re.match(r"gprof-multi \((.*?)\)", (SOURCE / "debian/changelog").read_text())[1]
    assert version in lab.report("--version").split()
    assert (SOURCE / "ChangeLog").read_text().startswith(f"{version}\n")


def test_page_has_the_formats(lab):
    listed = re.search(r"^Formats:\n(.*?)\n\n", lab.report("--help"), re.MULTILINE | re.DOTALL)[1]
    assert terms(section("gprof-multi.1", "FORMATS")).split() == re.findall(r"^  (\w+)", listed, re.MULTILINE)


def test_page_has_the_settings(lab):
    variables = re.findall(r"\[(GMON_\w+)\]", lab.report("run --help"))
    assert terms(section("libgmonaudit.7", "ENVIRONMENT")).split() == variables


def test_page_has_the_types_of_records():
    types = re.search(r"enum gmon_type\n{(.*?)}", (SOURCE / "gmon/format.h").read_text(), re.DOTALL)[1]
    assert terms(section("gmon.out.5", "DESCRIPTION")).splitlines() \
        == [f"{number} {name}" for number, name in enumerate(re.findall(r"GMON_(\w+),", types))]


def test_each_function_of_the_header_has_a_page():
    header = (SOURCE / "gmon/gmon-multi.h").read_text()
    assert sorted(f"{name}.3" for name in re.findall(r"^(gmon_(?!multi)\w+) \(", header, re.MULTILINE)) \
        == [page for page in PAGES if page.endswith(".3")]


@pytest.mark.parametrize("page", PAGES)
def test_page_is_typeset_without_a_warning(lab, page):
    need("groff")
    (lab / "man3").symlink_to(SOURCE / "man")
    done = lab.run(["groff", "-man", "-t", "-ww", "-Tutf8", "-P-cbou", f"man3/{page}"])
    assert done.stderr == ""
    assert page.rpartition(".")[0] in done.stdout


def links_in(page):
    return {page.parent / target for target in re.findall(r"\]\((?!\w+://)([^)#]+)", page.read_text())}


def test_readme_links_to_every_page():
    assert set(DOCS) - links_in(SOURCE / "README.md") == set()


def test_links_lead_somewhere():
    links = set().union(*map(links_in, [SOURCE / "README.md", *DOCS]))
    assert [link for link in links if not link.exists()] == []
