"""Options, @FILE, where the report goes, and names as text."""
import json
import os
import pty
import re
import select
import signal
import stat

import pytest

from support.lab import REPORTER, SOURCE

FOLDED = "main;work@libwork.so 500000\n"


@pytest.fixture
def recorded(made):
    app, lib = made.begin()
    made.sample([app["main"], lib["work"]], 0.5)
    made.write()


def test_help_and_version(lab):
    text = lab.report("--help")
    assert all(word in text for word in ("--format=NAME", "-o, --output=FILE", "folded", "@FILE"))
    assert re.findall(r"or:  gprof-multi (\w+)", text) == ["run", "attach", "ctl", "top"]
    assert max(map(len, text.splitlines())) < 80
    assert re.match(r"gprof-multi \d", lab.report("--version"))


@pytest.mark.parametrize("word", ["attach", "ctl", "top"])
def test_a_command_yields_only_to_a_program_of_its_name(recorded, lab, word):
    (lab / word).write_text("#!/bin/sh\n")
    assert f"Usage: gprof-multi {word}" in lab.report(f"{word} --help")
    (lab / word).write_bytes((lab / "app").read_bytes())
    assert "work@libwork.so" in lab.report(f"{word} gmon.out")


def test_run_is_a_command_even_beside_a_program_of_that_name(recorded, lab):
    (lab / "run").write_bytes((lab / "app").read_bytes())
    assert "Usage: gprof-multi run" in lab.report("run --help")


@pytest.mark.parametrize("arguments, words", [
    ("--summary --format=json", "without --format"), ("top a b", "one process"),
    ("--list=main -p", "gprof's sections"), ("top --format=json", "for a report"),
    ("--nonsense", "--nonsense"), ("--format=xml", "'xml' is none of text, "),
    ("-o", "requires an argument")])
def test_wrong_usage_is_status_2(lab, arguments, words):
    result = lab.reporter(arguments, status=2)
    assert words in result.stderr and "--help" in result.stderr and result.stdout == ""


@pytest.mark.parametrize("text", [
    b"--format=folded 'my run'", b"\r\n  --format\tfolded \r\n\r\n\"my run\"  \r\n",
    b"--format=folded\rmy\\ run\r",
    b"\xef\xbb\xbf--format=folded \\\r\n my' 'run", b"@inner\n'my run'\n",
    b"\xc2\xa0--format=folded\xc2\xa0'my run'",
])
def test_an_argument_file_reads_the_same_however_it_was_saved(recorded, lab, text):
    (lab / "gmon.out").rename(lab / "my run")
    (lab / "inner").write_text("--format=folded")
    (lab / "arguments").write_bytes(text)
    assert lab.report("@arguments") == FOLDED


@pytest.mark.parametrize("text, cause", [
    (b"@arguments", "itself"), (b"'open", "not closed"), ("-b".encode("utf-16"), "in UTF-8")])
def test_a_bad_argument_file_is_explained(lab, text, cause):
    (lab / "arguments").write_bytes(text)
    assert re.search(f"arguments:.*{cause}", lab.reporter("@arguments", status=2).stderr)


def test_output_replaces_a_file_through_links_and_keeps_its_mode(recorded, lab):
    (lab / "folder").mkdir()
    (lab / "folder/link").symlink_to("report")
    lab.report("-o folder/link")
    (lab / "folder/report").chmod(0o640)
    assert lab.report("--format=folded -o folder/link") == ""
    assert (lab / "folder/link").is_symlink() and (lab / "folder/report").read_text() == FOLDED
    assert stat.S_IMODE((lab / "folder/report").stat().st_mode) == 0o640


def test_output_to_open_files_and_pipes(recorded, lab):
    assert lab.report("--format=folded -o /dev/stdout") == lab.report("--format=folded -o -") == FOLDED
    (lab / "log").write_text("before\n")
    with open(lab / "log", "a") as log:
        lab.reporter("--format=folded -o /dev/stdout", stdout=log)
    assert (lab / "log").read_text() == "before\n" + FOLDED
    os.mkfifo(lab / "pipe")
    reader = lab.start("cat pipe")
    lab.report("--format=folded -o pipe")
    assert lab.finish(reader).stdout == FOLDED


def test_a_failed_write_leaves_the_old_file_and_nothing_else(recorded, lab):
    (lab / "report").write_text("old")
    before = sorted(lab.folder.iterdir())
    said = lab.run(["prlimit", "--fsize=100", REPORTER, "-o", "report"], status=1).stderr
    assert "cannot write report: File too large" in said
    lab.reporter("-o report missing", status=1)
    assert (lab / "report").read_text() == "old" and sorted(lab.folder.iterdir()) == before


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(recorded, lab):
    try:
        os.close(os.open(lab.folder, os.O_TMPFILE | os.O_RDWR))
    except OSError:
        pytest.skip("this file system has no nameless files")
    (lab / "report").write_text("old")
    os.mkfifo(lab / "map")
    before = sorted(lab.folder.iterdir())
    child = lab.start([REPORTER, "-p", "-R", "map", "-o", "report"])
    with open(lab / "map", "w"):  # The map is read while the report is being written.
        child.terminate()
        lab.finish(child, -signal.SIGTERM)
    assert (lab / "report").read_text() == "old" and sorted(lab.folder.iterdir()) == before


@pytest.mark.parametrize("target, cause", [
    ("no/folder", "No such file"), (".", "Is a directory"), ("/dev/full", "No space"),
    ("./gmon.out", "is an input")])
def test_an_unusable_output_is_an_error(recorded, lab, target, cause):
    assert re.search(f"{target}: .*{cause}", lab.reporter(f"-o {target}", status=1).stderr)


@pytest.mark.parametrize("arguments", ["", "--help", "--format=json"])
def test_a_write_error_on_standard_output_is_an_error(recorded, lab, arguments):
    with open("/dev/full", "w") as full:
        assert "standard output: No space" in lab.reporter(arguments, status=1, stdout=full).stderr


def test_any_bytes_in_names_stay_text(made, lab):
    odd = "a;\"b\\\n\x1b[2J</script>\udcff\x9b\u202e日本"
    lab.run(["objcopy", "--redefine-sym", "parse=" + odd, "app", "odd.so"])
    app, _ = made.begin()
    made.process(command=[odd], host=odd)
    renamed = made.object((lab / "odd.so").rename(lab / "lib\n;\udcfe.so"))
    made.note(odd)
    made.sample([renamed.at(app["parse"].address - app.bias)], 1, thread=made.thread("\x1b]0;\udcff"))
    made.write()
    reports = [lab.report(view) for view in ("--threads", "--format=json", "--format=folded")]
    assert not re.search("[\0-\x08\x0e-\x1f\x7f-\x9f\u202e\udc80-\udcff]", "".join(reports))
    assert "</script>" not in reports[1]
    assert json.loads(reports[1])["functions"][0]["name"] == odd.replace("\udcff", "\\xff")
    assert reports[2] == ("a\\x3b\"b\\\\x0a\\x1b[2J</script>\\xff\\xc2\\x9b\\xe2\\x80\\xae日本"
                          "@lib\\x0a\\x3b\\xfe.so 1000000\n")


def test_slow_work_shows_progress_on_a_terminal_and_wipes_it(recorded, lab):
    screen, terminal = pty.openpty()
    source, feed = os.pipe()
    child = lab.start([REPORTER, "--format=folded", "-"], stdin=source, stderr=terminal)
    assert select.select([screen], [], [], 60)[0]
    os.write(feed, (lab / "gmon.out").read_bytes())
    os.close(feed)
    assert lab.finish(child).stdout == FOLDED
    shown = b""
    while select.select([screen], [], [], 0.5)[0]:
        shown += os.read(screen, 4096)
    assert re.fullmatch(rb"gprof-multi: reading profiles \(\d+ s\)\r(?s:.*) +\r", shown)
    for fd in screen, terminal, source:
        os.close(fd)


def test_the_manual_names_every_json_field(recorded, lab):
    fields = set(re.findall(r'"(\w+)": ', lab.report("--format=json")))
    manual = "".join(page.read_text() for page in SOURCE.glob("docs/*.md"))
    assert len(fields) > 40 and [field for field in fields if f"`{field}`" not in manual] == []


def test_any_bytes_in_messages_stay_text(lab):
    said = lab.reporter(["日本\n\x1b\x9b\udcff"], status=1).stderr
    assert said == "gprof-multi: 日本\\x0a\\x1b\\xc2\\x9b\\xff: No such file or directory\n"


def test_a_filter_that_the_format_ignores_gets_a_warning(recorded, lab):
    done = lab.reporter("--format=folded -Pwork")
    assert done.stdout == FOLDED and "'work' is ignored" in done.stderr
    assert lab.reporter("-Pwork").stderr == lab.reporter("--format=folded -b -p").stderr == ""


def test_stray_blanks_around_a_format_or_an_object_do_not_matter(recorded, lab):
    assert lab.report(["--format= folded\r", "--object=* \r"]) == FOLDED
