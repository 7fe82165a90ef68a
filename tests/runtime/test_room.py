"""The module takes address space and disk only as the profile needs them."""
import resource
import signal

import pytest

from support.lab import need_runtime
from support.machine import TARGET, native_only

pytestmark = native_only("the limits would be the emulator's")

# What docs/recording.md says that the module takes of a limited address space, in KB.
FOR_THE_PROCESS = 3072
FOR_A_THREAD = 400
FOR_ITS_COUNTERS = 600


@pytest.fixture
def limited(lab):
    lab.cc("-pg -c limited.c")
    lab.cc("limited.o -o app")
    return lab


def room_taken(lab, command, **options):
    taken = int(lab.run(command).stdout) - int(lab.record(command, **options).stdout)
    assert lab.profile()["work"]["total_seconds"] > 0.01
    return taken


@pytest.mark.parametrize("scene", ["threads_then_limit", "limit_then_threads"])
@pytest.mark.parametrize("threads", [0, 40])
def test_a_program_that_limits_its_memory_later_keeps_its_room(limited, scene, threads):
    assert room_taken(limited, f"./app {scene} {threads}") <= FOR_THE_PROCESS + threads * FOR_A_THREAD
    limited.profile().assert_calls({"step": 3 + threads})


@pytest.mark.skipif(not TARGET.startswith("x86_64"), reason="only x86-64 code is patched")
@pytest.mark.parametrize("scene", ["threads_then_limit", "address_limit_then_threads"])
def test_so_does_one_whose_calls_are_counted_by_patching(lab, scene):
    lab.cc("limited.c -o app")
    taken = room_taken(lab, f"./app {scene} 4", env={"GMON_COUNT": "app"})
    assert taken <= FOR_THE_PROCESS + 5 * (FOR_A_THREAD + FOR_ITS_COUNTERS)
    lab.profile().assert_calls({"step": 7})


def test_the_modules_memory_does_not_count_as_locked(limited):
    if resource.getrlimit(resource.RLIMIT_MEMLOCK)[1] in range(8 << 20):
        pytest.skip("less than 8 MB may be locked")
    assert room_taken(limited, "./app lock_then_threads 4") <= 192
    limited.cc("limited.c -o app")
    assert room_taken(limited, "./app lock_then_threads 0", env={"GMON_COUNT": "app"}) <= FOR_ITS_COUNTERS


def test_a_shell_may_lower_its_own_limit(lab):
    need_runtime()
    assert lab.reporter(["run", "sh", "-c", "ulimit -v 30000; x=$(seq 200000); echo ${#x}"]).stdout \
        == "1288894\n"


def test_a_killed_process_leaves_a_file_about_as_long_as_its_contents(limited):
    limited.record("./app grow_and_die", status=-signal.SIGKILL)
    content = (limited / "gmon.out").read_bytes()
    assert len(content) < 1.5 * len(content.rstrip(b"\0")) + (128 << 10)
    assert limited.profile()["descend"]["total_seconds"] > 0.4


@pytest.mark.parametrize("scene", ["grow_after_failed_exec", "grow_during_failed_execs"])
def test_the_profile_grows_on_after_a_failed_exec(limited, scene):
    assert limited.record(f"./app {scene}", env={"GMON_HZ": 10000}).stderr == ""
    profile = limited.profile()
    assert (limited / "gmon.out").stat().st_size > 320 << 10
    assert profile["descend"]["total_seconds"] > 0.35 and not profile.data["quality"]["notes"]
