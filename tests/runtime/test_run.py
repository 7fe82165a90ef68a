"""gprof-multi run."""
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from support.lab import CC, MODULE, REPORTER, need_runtime

TUNABLE = "glibc.rtld.optional_static_tls"
NOBODY = 65534

needs_root = pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file away")


@pytest.fixture(autouse=True)
def runtime():
    need_runtime()


@pytest.fixture
def greeter(lab):
    lab.cc("-pg greeter.c -o greeter")
    return lab / "greeter"


def environment(lab, options="", launcher=REPORTER, env=None):
    lines = lab.run([launcher, "run", *options.split(), "--", "env", "-0"], env=env).stdout.split("\0")
    return dict(line.split("=", 1) for line in lines if line)


def script(lab, text, name="script"):
    (lab / name).write_text(text)
    (lab / name).chmod(0o755)


@pytest.mark.smoke
def test_command_is_profiled_and_keeps_its_output_and_status(lab, greeter):
    done = lab.reporter("run -- ./greeter", status=7)
    assert (done.stdout, done.stderr) == ("hello\n" * 3, "")
    lab.profile().assert_calls({("main", "greet"): 3})


def test_options_end_at_the_command(lab):
    assert lab.report(["run", "printf", "%s|", "--hz=x", "-o", "", "a b"]) == "--hz=x|-o||a b|"


def test_command_has_the_launchers_pid_and_gets_its_signals(lab):
    child = lab.start([REPORTER, "run", "sh", "-c", "echo $$; read line"], stdin=subprocess.PIPE)
    assert int(child.stdout.readline()) == child.pid
    child.terminate()
    lab.finish(child, -signal.SIGTERM)


def test_ignored_signals_and_descriptors_are_inherited_unchanged(lab):
    look = "sh -c 'grep SigIgn /proc/self/status; ls /proc/self/fd'"
    plain, launched = (lab.run(["bash", "-c", f"trap '' HUP CHLD; exec {launcher} {look}"]).stdout
                       for launcher in ("", f"'{REPORTER}' run --hz=0"))
    assert launched == plain


def test_closed_standard_descriptors_do_not_stop_it(lab, greeter):
    lab.run(["sh", "-c", 'exec "$0" run ./greeter <&- >&- 2>&-', REPORTER], status=7)
    lab.profile().assert_calls({"greet": 3})


@pytest.mark.parametrize("command, status, cause", [
    ("no-such-command", 127, "command not found"), ("./absent", 127, "No such file"),
    ("./plain", 126, "Permission denied"), ("./", 126, "Permission denied"),
    ("./orphan", 127, "interpreter is missing"), ("orphan", 127, "put ./ before")])
def test_command_that_cannot_run_ends_as_in_a_shell(lab, command, status, cause):
    (lab / "plain").touch()
    script(lab, "#!/no/such/interpreter\n", "orphan")
    said = lab.reporter(["run", command], status=status).stderr
    assert command in said and cause in said


@pytest.mark.parametrize("options, variable, value", [
    ("-o a.%p", "GMON_OUT", "a.%p"), ("--out=b", "GMON_OUT", "b"), ("--out-prefix c", "GMON_OUT_PREFIX", "c"),
    ("--hz 50", "GMON_HZ", "50"), ("--clock=wall", "GMON_CLOCK", "wall"),
    ("--source=timer", "GMON_SOURCE", "timer"), ("--signal=usr2", "GMON_SIGNAL", "usr2"),
    ("--paused", "GMON_PAUSED", "1"), ("--paused=0", "GMON_PAUSED", "0"),
    ("--libcalls=libc.*", "GMON_LIBCALLS", "libc.*"), ("--max-size=2M", "GMON_MAX_SIZE", "2M"),
    ("-o prof/", "GMON_OUT", "prof/"), ("--count=libm.*", "GMON_COUNT", "libm.*"),
    ("--timeline", "GMON_TIMELINE", "1"), ("--timeline=2M", "GMON_TIMELINE", "2M"),
    ("--kernel", "GMON_KERNEL", "1"), ("--python", "GMON_PYTHON", "1")])
def test_option_sets_its_variable(lab, options, variable, value):
    assert environment(lab, options, env={variable: "0"})[variable] == value


def test_output_option_overrides_either_variable(lab):
    lab.reporter("run -o chosen true", env={"GMON_OUT_PREFIX": "other"})
    lab.reporter("run --out-prefix chosen true", env={"GMON_OUT": "other"})
    assert [re.sub(r"\d+", "PID", name) for name in lab.profiles("*")] == ["chosen", "chosen.PID"]


@pytest.mark.parametrize("arguments, cause", [
    ("", "no command"), ("--", "no command"), ("--hz", "--hz needs a value"),
    ("--hz=fast touch ran", "--hz=fast is not"), ("--signal=KILL touch ran", "cannot be caught"),
    ("-o %x touch ran", "pattern"), ("--nonsense touch ran", "--nonsense"), ("-zq touch ran", "-zq")])
def test_wrong_usage_is_named_and_runs_nothing(lab, arguments, cause):
    assert cause in lab.reporter(f"run {arguments}", status=2).stderr
    assert not lab.profiles("*")


def test_users_own_auditor_still_runs(lab, greeter):
    lab.library("theirs.so", "users_auditor.c")
    done = lab.reporter("run ./greeter", status=7, env={"LD_AUDIT": lab / "theirs.so"})
    assert done.stdout.count("audited") == 2, "once in the launcher and once in the command"
    lab.profile().assert_calls({"greet": 3})


def test_module_is_named_once_by_its_absolute_path(lab):
    assert environment(lab, env={"LD_AUDIT": ":absent.so:old/libgmonaudit.so:"})["LD_AUDIT"] \
        == f"absent.so:{MODULE}"


def test_run_that_is_started_inside_another_is_a_run_of_its_own(lab, greeter):
    mark = environment(lab)["GMON_RUN"]
    lab.reporter("run ./greeter", status=7, env={"GMON_RUN": mark})
    assert lab.profiles() == ["gmon.out"]
    lab.profile().assert_calls({"greet": 3})


def test_users_tunables_are_kept_and_never_lowered(lab):
    def tunables(given):
        return environment(lab, env={"GLIBC_TUNABLES": given})["GLIBC_TUNABLES"]
    assert re.fullmatch(rf"glibc.malloc.perturb=1:{TUNABLE}=\d+", tunables("glibc.malloc.perturb=1"))
    assert tunables(f"{TUNABLE}=0x20000") == f"{TUNABLE}=0x20000"


def build_with_tls(lab, size):
    lab.library("libblock.so", f"-pg -DBYTES={size} static_tls_library.c")
    lab.cc("static_tls_main.c -lblock -o app")


@pytest.mark.parametrize("size", [8192, 3 << 20])
@pytest.mark.parametrize("command", [
    "./app", "links/app", "env A=1 ./app", "sh -c 'cd .; ./app'", "./script", "links/script"])
def test_room_is_made_for_large_static_tls(lab, size, command):
    build_with_tls(lab, size)
    (lab / "links").mkdir()
    (lab / "links/app").symlink_to("../app")
    script(lab, "#!/bin/sh\n./app\n")
    script(lab, '#!/bin/sh\nexec "$(dirname "$0")/../app"\n', "links/script")
    lab.reporter(f"run {command}")
    lab.profile(lab.profiles()).assert_calls({"touch_block": 1})


def test_room_is_made_for_a_preloaded_jemalloc_behind_a_script(lab, greeter):
    if not list(Path("/usr/lib").glob("*/libjemalloc.so.2")):
        pytest.skip("libjemalloc2 is not installed")
    script(lab, "#!/bin/sh\nLD_PRELOAD=libjemalloc.so.2 ./greeter\n")
    assert lab.reporter("run ./script", status=7).stderr == ""
    lab.profile(lab.profiles()).assert_calls({"greet": 3})


def test_smallest_thread_stack_stays_usable(lab):
    lab.cc("smallest_stack.c -o app")
    assert int(lab.report("run ./app")) >= int(lab.run("./app").stdout) - 3072


@pytest.mark.parametrize("link", ["-static", "-static-pie"])
def test_static_command_is_explained_and_still_run(lab, link):
    lab.cc("-c -fPIE greeter.c")
    lab.run([CC, link, "greeter.o", "-o", "app"])
    script(lab, "#! ./app argument\n")
    said = lab.reporter("run app", status=7, env={"PATH": f"/absent::{os.environ['PATH']}"}).stderr
    assert "app is statically linked, so it cannot be profiled" in said and "--source=outside" in said
    said = lab.reporter("run ./script", status=7).stderr
    assert "./app, the interpreter of ./script, is statically linked" in said


@pytest.mark.parametrize("options", [[], ["--argv0", "other"]])
def test_loader_run_by_hand_is_not_taken_for_static(lab, greeter, options):
    loader = re.search(r"interpreter: (.*)\]", lab.run("readelf -l greeter").stdout)[1]
    assert lab.reporter(["run", loader, *options, "./greeter"], status=7).stderr == ""
    lab.profile().assert_calls({"greet": 3})


@needs_root
@pytest.mark.parametrize("mode, cause", [(0o4755, "set-uid"), (0o2755, "set-gid")])
def test_command_that_changes_identity_is_explained_and_still_run(lab, mode, cause):
    if os.statvfs(lab.folder).f_flag & os.ST_NOSUID or re.search(
            r"NoNewPrivs:\s1", Path("/proc/self/status").read_text()):
        pytest.skip("set-uid bits have no effect here")
    lab.cc("greeter.c -o app")
    (lab / "app").chmod(mode)
    assert lab.reporter("run -o own ./app", status=7).stderr == "", "its owner gains nothing by it"
    os.chown(lab / "app", NOBODY, NOBODY)
    (lab / "app").chmod(mode)
    assert f"app is {cause}, so it cannot be profiled" in lab.reporter("run -o other ./app", status=7).stderr
    assert lab.profiles("o*") == ["own"]


@pytest.mark.parametrize("offset, value, cause", [
    (4, 1, "is a 32-bit program"), (18, 2, "is for another CPU")])
def test_foreign_command_is_explained(lab, greeter, offset, value, cause):
    image = bytearray(greeter.read_bytes())
    image[offset] = value
    greeter.write_bytes(image)
    assert cause in lab.reporter("run ./greeter", status=None).stderr


def test_arguments_that_are_no_programs_are_harmless(lab, greeter):
    os.mkfifo(lab / "pipe", 0o755)
    for size in 3, 20, 70, 900:
        (lab / f"cut{size}").write_bytes(greeter.read_bytes()[:size])
        (lab / f"cut{size}").chmod(0o755)
    assert lab.reporter("run true ./pipe ./cut3 ./cut20 ./cut70 ./cut900 ./").stderr == ""


@pytest.fixture
def lives(lab):
    lab.cc("-pg process_lifecycles.c -o lives")
    return lab


@pytest.mark.smoke
@pytest.mark.parametrize("output", ["", "-o prof/", "-o out.%e.%p", "--out-prefix=a[b"])
def test_report_sums_up_the_whole_run_and_no_other_on_standard_error(lives, output):
    lives.cc("-pg -Dwork=earlier_work process_lifecycles.c -o earlier")
    lives.reporter(f"run {output} ./earlier by_fork")
    done = lives.reporter(f"run --report {output} sh -c './lives by_fork; echo done; exit 5'", status=5)
    assert done.stdout == "done\n" and len(done.stderr.splitlines()) <= 23
    assert re.search(r"\bwork\b", done.stderr) and "earlier" not in done.stderr


def test_with_report_a_signal_reaches_the_command_and_the_launcher_dies_of_it_too(lab):
    child = lab.start([REPORTER, "run", "--report", "sh", "-c", "echo ready; while :; do :; done"])
    assert child.stdout.readline() == "ready\n"
    child.terminate()
    assert "while :" in lab.finish(child, -signal.SIGTERM).stderr


def test_report_says_when_there_is_nothing_to_report(lab):
    said = lab.reporter("run --report no-such-command", status=127).stderr
    assert "command not found" in said and "no profile" in said
