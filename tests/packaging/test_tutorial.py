"""The commands of the tutorial and of the README's first screen do what those pages say."""
import re
import shutil

import pytest

from support.lab import BUILD, REPORTER, SOURCE, need_runtime
from support.profile import Profile

pytestmark = pytest.mark.smoke


def blocks(page):
    """Each block of commands, with the output that the page shows after it."""
    return re.findall(r"(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", (SOURCE / page).read_text())


def words_in(text):
    return {word for word in text.split() if re.fullmatch(r"[A-Za-z_][\w@.]*", word)}


def assert_shows(output, shown):
    """Figures differ between CPUs, and with them the rows and the objects that have a small share."""
    assert words_in(re.sub(r"(?m)^ *[12]?\d\.\d%.*|, \S+ \d\.\d%", "", shown)) - words_in(output) == set()


@pytest.fixture
def shell(lab):
    need_runtime()
    shutil.copytree(SOURCE / "examples", lab.folder, dirs_exist_ok=True)
    env = {"PATH": f"{REPORTER.parent}:{lab.env['PATH']}", "LD_LIBRARY_PATH": BUILD, "MAKEFLAGS": "",
           "GPROF_MULTI_CACHE": lab / "cache"}
    return lambda commands: lab.run(["bash", "-ec", commands], env=env).stdout


def test_tutorial_leads_from_a_profile_through_a_fix_to_a_diff(lab, shell):
    steps = blocks("docs/tutorial.md")
    assert sum(bool(shown) for _, shown in steps) == 3
    for commands, shown in steps:
        assert_shows(shell(commands), shown)
    shell("gprof-multi --format=json -o before.json before")
    before, after = Profile((lab / "before.json").read_text()), lab.profile("after.pack")
    assert before["is_prime"]["calls"] == after["is_prime"]["calls"] == 2148930
    assert after["is_prime"]["self_seconds"] < before["is_prime"]["self_seconds"]
    assert (lab / "profile.html").stat().st_size > 0


def test_readme_shows_what_its_first_commands_print(shell):
    commands, shown = blocks("README.md")[0]
    assert shown
    shell("make libprimes.so plugin.so")
    assert_shows(shell(commands.replace("gprof-multi ", "gprof-multi --summary ")), shown)
