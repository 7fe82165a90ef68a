"""A program survives its own restrictions on system calls, and those that it inherits."""
import re
import shutil

import pytest

from support.lab import MODULE, REPORTER, SOURCE, Lab, need, need_runtime
from support.machine import native_only, needs_plain_exec, needs_root, system_call_numbers

pytestmark = [native_only("a filter would judge the emulator's calls"), needs_plain_exec]

NOT_PERMITTED = 77
BARE = "write exit_group"
TO_COUNT = f"{BARE} getpid gettid rt_sigprocmask"
TO_SAMPLE = f"{TO_COUNT} rt_sigreturn rt_sigaction sigaltstack clock_gettime"
# What systemd's SystemCallFilter=~@ipc, ~@debug and so on take away of the calls that the module can make.
SYSTEMD = "pipe2 process_vm_readv perf_event_open munlock unshare"


def rule(kind, calls):
    return f"{kind}:" + ",".join(system_call_numbers()[call] for call in calls.split())


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    need_runtime()
    lab = Lab(tmp_path_factory.mktemp("sandboxed"))
    lab.cc("-pg -c sandboxed.c")
    # Without -pg here, glibc's own runtime stays out of the runs that have no module.
    lab.cc("sandboxed.o -o app")
    return lab / "app"


@pytest.fixture
def box(lab, program):
    shutil.copy(program, lab.folder)
    return lab


def notes(profile):
    return " ".join(profile.data["quality"]["notes"])


def survive(lab, arguments, **options):
    result = lab.record(["./app", *arguments], **options)
    assert (result.stdout, result.stderr) == ("done\n", "")
    return lab.profile()


def skip_unless_permitted(lab, arguments):
    if lab.run(["./app", *arguments], status=None).returncode == NOT_PERMITTED:
        pytest.skip("not permitted here")


@pytest.mark.parametrize("scene, settings", [
    ("filtered", {}), ("filtered", {"BY_PRCTL": 1}), ("filtered", {"GMON_SIGNAL": "USR2"}),
    ("filtered_with_thread", {"GMON_HZ": 10000}), ("filtered_with_thread", {"GMON_CLOCK": "wall"})])
def test_a_filter_that_allows_nothing_ends_the_recording_and_keeps_it(box, scene, settings):
    profile = survive(box, [scene, rule("only", BARE)], env=settings)
    assert profile["work"]["calls"] == 1 and profile["work"]["total_seconds"] > 0.02
    assert "inside" not in profile
    assert "recording stopped when the program restricted its system calls" in " ".join(box.report().split())


@pytest.mark.parametrize("scene", ["strict", "dispatched"])
def test_strict_mode_and_dispatch_end_the_recording_and_keep_it(box, scene):
    skip_unless_permitted(box, [scene])
    profile = survive(box, [scene])
    assert profile["work"]["total_seconds"] > 0.02 and "recording stopped" in notes(profile)


def test_a_program_that_gives_up_the_time_stamp_counter_may_still_sleep(box):
    assert survive(box, ["without_time_stamps"])["inside"]["total_seconds"] > 0.01


def test_a_filter_on_top_of_an_inherited_one_is_obeyed_too(box):
    command = ["./app", "launch", rule("kill", "reboot"), "env", f"LD_AUDIT={MODULE}",
               "./app", "filtered", rule("only", BARE)]
    assert box.run(command).stdout == "done\n"
    assert "recording stopped" in notes(box.profile())


def test_calls_are_still_counted_where_only_sampling_is_forbidden(box):
    profile = survive(box, ["filtered_with_thread", rule("only", TO_COUNT)])
    profile.assert_calls({"inside": 1, "step": 5})
    assert profile["inside"]["total_seconds"] == 0 and "sampling stopped" in notes(profile)


@pytest.mark.parametrize("kind, calls", [("only", TO_SAMPLE), ("kill", SYSTEMD)])
def test_sampling_goes_on_under_a_filter_that_allows_it(box, kind, calls):
    profile = survive(box, ["filtered", rule(kind, calls)])
    profile.assert_calls({"inside": 1, "step": 5})
    assert profile["inside"]["total_seconds"] > 0.01 and "stopped" not in notes(profile)


def test_the_report_says_when_a_filter_ends_the_watch_on_blocked_threads(box):
    profile = survive(box, ["filtered", rule("only", TO_SAMPLE)], env={"GMON_CLOCK": "wall"})
    assert "blocked time is missing" in notes(profile)


def test_asking_what_the_kernel_can_do_stops_nothing(box):
    box.record("./app only_asking")
    assert box.profile()["inside"]["total_seconds"] > 0.01 and not notes(box.profile())


def test_a_child_that_may_not_open_its_profile_is_named(box):
    assert box.record(["./app", "filtered_parent", rule("kill", "openat")]).stdout == "done\n"
    assert re.search("a child is missing.*a sandbox forbids it", notes(box.profile()))


def test_the_next_program_is_told_what_a_filter_forbids(box):
    # Without these calls it could not find that out in a child.
    forbidden = rule("kill", f"clone wait4 prctl timer_create {SYSTEMD}")
    box.record(["./app", "launch", forbidden, "true"])
    assert len(box.profiles()) == 2


def test_a_filter_that_looks_at_arguments_does_not_kill_the_next_program(box):
    result = box.record("./app launch viewer echo done")
    assert (result.stdout, result.stderr) == ("done\n", "")
    assert re.search("a child is missing.*a sandbox forbids it.*It ran echo", notes(box.profile()))


def test_nor_does_such_a_filter_that_an_unprofiled_program_installed(box):
    result = box.run(["./app", "launch", "viewer", "env", f"LD_AUDIT={MODULE}", "echo", "done"])
    assert result.stdout == "done\n"
    assert re.fullmatch("libgmonaudit: cannot write .*: a sandbox forbids it\n", result.stderr)


@pytest.mark.parametrize("kind, calls", [
    ("kill", SYSTEMD), ("kill", f"close_range {SYSTEMD}"),
    # Docker, on a kernel without the newer calls.
    ("refuse", "perf_event_open unshare close_range renameat2"),
    # Older runtimes of containers answer the calls that they do not know with EPERM.
    ("deny", "perf_event_open unshare close_range faccessat2 statx")])
def test_the_launcher_and_both_clocks_work_under_a_services_filter(box, kind, calls):
    result = box.run(["./app", "launch", rule(kind, calls), REPORTER, "run", "--clock=wall", "./app",
                      "two_threads"])
    profile = box.profile()
    assert result.stderr == "" and profile["work"]["total_seconds"] > 0.15
    assert profile["usleep"]["total_seconds"] > 0.02
    profile.assert_calls({"worker": 1, "step": 5})


@pytest.mark.parametrize("scene", ["fork_in_new_pid_namespace", "new_pid_namespace ./app fork_first_process"])
def test_no_probe_ends_a_new_pid_namespace(box, scene):
    skip_unless_permitted(box, scene.split())
    box.run(["./app", "launch", rule("kill", "reboot"), REPORTER, "run", "./app", *scene.split()])
    assert box.profile(".")["work"]["total_seconds"] > 0.01


def test_the_gate_knows_every_call_of_the_runtimes():
    sources = [path for folder in ("libmcount", "audit") for path in (SOURCE / folder).rglob("*.[ch]")]
    made = {name for path in sources for name in re.findall(r"SYSCALL \(\s*(\w+)", path.read_text())}
    known = re.findall(r"(?:SYS_|OTHER \()(\w+)", (SOURCE / "libmcount/state/gate.c").read_text())
    assert len(made) > 40 and made - set(known) == set()


@needs_root
def test_a_login_to_sshd_works(lab):
    need_runtime()
    need("/usr/sbin/sshd", "ssh", "ssh-keygen", "unshare")
    if lab.run("unshare --mount true", status=None).returncode:
        pytest.skip("not permitted here")
    for key in "host", "user":
        lab.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key])
    (lab / "known").write_text("server " + (lab / "host.pub").read_text())
    (lab / "settings").write_text(f"HostKey {lab / 'host'}\nAuthorizedKeysFile {lab / 'user.pub'}\n"
                                  "StrictModes no\nPermitUserRC no\nForceCommand echo welcome\n")
    # The server talks through its standard input and output, and has a /run of its own.
    (lab / "serve").write_text("mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd &&\n"
                               f"exec '{REPORTER}' run -o prof/ /usr/sbin/sshd -i -f settings -E log\n")
    login = lab.run(["ssh", "-F", "none", "-i", "user", "-oBatchMode=yes", "-oIdentityAgent=none",
                     "-oUserKnownHostsFile=known", "-oProxyCommand=unshare --mount sh serve", "root@server",
                     "anything"])
    assert login.stdout == "welcome\n"
    assert re.search("(recording|sampling) stopped", notes(lab.profile("prof")))
