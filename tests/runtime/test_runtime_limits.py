"""Past a limit of docs/limits.md, the program ends as usual, under a cap on memory and CPU time."""
import re
import resource

import pytest

from support.lab import MODULE, SOURCE
from support.machine import native_only

pytestmark = native_only("the caps would be the emulator's")


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1536 << 20, 1536 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.fixture
def exceed(lab):
    """Record a scene under the caps; give its standard error and its profile."""
    def record(*arguments, **settings):
        return lab.record(["./excess", *arguments], env=settings, preexec_fn=cap).stderr, lab.profile()
    lab.cc("-pg exceed_limits.c -o excess")
    return record


def test_a_stack_too_deep_at_a_rate_too_high_is_cut_and_sampled_less_often(exceed):
    said, profile = exceed("deep_stack", GMON_HZ=10**6)
    assert said.count("\n") == 1 and "maximum of 20000" in said
    quality = profile.data["quality"]
    assert quality["hz_asked"] == 20000 and quality["cut_stacks"]["too_deep"] > 0
    assert profile["work"]["total_seconds"] > 0.12 and quality["hz_reached"] < 2500
    profile.assert_calls({"descend": 100001})


def test_too_many_threads_and_names_share_rows_and_keep_their_calls(exceed):
    said, profile = exceed("many_threads", GMON_CLOCK="wall", GMON_HZ=20)
    threads = profile.data["threads"]
    # A thread that is seen just before it takes its name uses up a row that stays empty.
    assert said == "" and 900 < sum(thread["tid"] is not None for thread in threads) <= 1024
    shared = [thread["name"] for thread in threads if thread["tid"] is None]
    assert len(shared) == 257 and "<other threads>" in shared
    profile.assert_calls({"step": 1500})


def test_a_profile_takes_only_its_share_of_a_small_address_space(exceed):
    said, profile = exceed("plain_work", GMON_MAX_SIZE="32G")
    assert said == ""
    profile.assert_calls({"work": 1})


def test_a_long_command_line_is_cut(exceed):
    _, profile = exceed("plain_work", "x" * 100000, "last")
    command = str(profile.data["processes"][0]["command"])
    assert 1900 < command.count("x") < 2048 and "last" not in command


def test_a_long_setting_gets_one_line_and_the_default(exceed):
    said, profile = exceed("plain_work", GMON_OUT="x" * 4096)
    assert said.count("\n") == 1 and "longer than 4095 bytes" in said
    profile.assert_calls({"work": 1})


def test_the_table_of_real_functions_has_room_for_every_wrapper(lab):
    room = re.search(r"MAX_WRAPPERS = (\d+)", (SOURCE / "libmcount/wrap/wrapper.h").read_text())[1]
    wrappers = re.findall(r" [dr] wrapper_", lab.run(["nm", MODULE]).stdout)
    assert 0 < len(wrappers) <= int(room)
