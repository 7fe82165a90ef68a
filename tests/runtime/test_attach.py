"""Recording from outside: `gprof-multi attach` and `run --source=outside`."""
import os
import signal
from pathlib import Path

import pytest
from pytest import approx

from support.lab import need
from support.machine import native_only, need_static_linking, needs_plain_exec, needs_root
from support.perf_events import need_perf, with_cpu_seconds
from support.puppet import seconds, status_of, wait_for

pytestmark = [native_only("the emulator has no perf events"), needs_plain_exec]


@pytest.fixture(autouse=True)
def perf(lab):
    need_perf(lab)


@pytest.fixture
def plugins(lab):
    for number in 1, 2:
        lab.library(f"libplugin{number}.so", f"plugin.c -Wl,-soname,libplugin{number}.so")


def about(value):
    """A recorder that is kept from its core loses samples, and their time is then unsampled."""
    return approx(value, rel=0.25)


def callers(lab, function, arguments="gmon.out"):
    """The stacks that lead to FUNCTION, without the objects' names."""
    stacks = [[frame.split("@")[0] for frame in frames] for frames, _ in lab.stacks(arguments)]
    return {";".join(frames[:frames.index(function)]) for frames in stacks if function in frames}


def ends(lab, arguments="."):
    return sorted(process["end"] for process in lab.profile(arguments).data["processes"] if process["pid"])


@pytest.mark.parametrize("is_ordinary", [False, True])
def test_time_goes_to_whole_stacks_and_calls_are_not_counted(stage, lab, is_ordinary):
    if is_ordinary:
        stage.give_up_privileges()
    puppet = stage.puppet()
    puppet.do("second 0.1")
    before = puppet.seconds
    with stage.attached(puppet.pid):
        puppet.do("first 1")
    profile = lab.profile()
    assert seconds(profile, "first") == about(1) and "second" not in profile
    assert profile.data["seconds"] == approx(puppet.seconds - before, rel=0.05)
    assert profile.data["quality"]["whole_stacks"] > 0.99 and profile["first"]["calls"] is None
    assert [stack.split(";")[:1] + stack.split(";")[-2:] for stack in callers(lab, "first")] == [
        ["_start", "main", "obey"]]
    process, = profile.data["processes"]
    assert (process["pid"], process["command"], process["end"]) == (puppet.pid, "./puppet", "detached")


def test_the_profile_is_live_and_survives_the_recorder_as_the_target_does(stage, lab):
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid)
    puppet.do("first 0.2")
    wait_for(lambda: lab.profile().data["seconds"] > 0.18)
    assert ends(lab) == ["running"]
    recorder.kill()
    lab.finish(recorder, -signal.SIGKILL)
    puppet.do("second 0.05")
    assert seconds(lab.profile(), "first") == about(0.2)


@pytest.mark.parametrize("options", ["--hz=5000", "--hz=5000 --kernel", "--clock=wall"])
def test_the_target_is_never_traced_or_interrupted(stage, options):
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid, options)
    puppet.do("await 100", "draw 0.1")
    assert status_of(puppet.pid, "TracerPid") == "0"
    stage.detach(recorder)


def test_it_ends_after_the_given_time(stage, lab):
    puppet = stage.puppet()
    assert lab.reporter(f"attach --for=100ms {puppet.pid}").stderr == ""
    assert ends(lab) == ["detached"]


def test_it_ends_with_the_process(stage, lab):
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid)
    puppet.do("first 0.05")
    puppet.tell("quit")
    assert lab.finish(recorder).stderr == "" and ends(lab) == ["exited"]


def test_new_threads_are_followed_by_name(stage, lab):
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do("threads 0.15")
    helpers = [thread for thread in lab.profile().data["threads"] if thread["name"] == "helper"]
    assert [thread["seconds"] for thread in helpers] == [about(0.15)] * 2


def test_threads_too_brief_for_a_sample_are_unsampled_and_nobody_elses(stage, lab):
    puppet = stage.puppet()
    before = puppet.seconds
    with stage.attached(puppet.pid):
        puppet.do("brief_threads 500", "first 0.1", "second 0.6")
    profile = lab.profile()
    assert profile.data["seconds"] == approx(puppet.seconds - before, rel=0.05)
    assert profile.data["quality"]["unsampled_seconds"] > 0.1 and seconds(profile, "first") == about(0.1)


def test_a_process_whose_first_thread_has_exited_is_recorded(stage, lab):
    puppet = stage.puppet()
    puppet.do("hand_over")
    wait_for(lambda: status_of(puppet.pid, "State") == "Z")
    with stage.attached(puppet.pid):
        puppet.do("first 0.1")
    assert [stack.split(";")[-2:] for stack in callers(lab, "first")] == [["successor", "obey"]]


def test_libraries_loaded_by_turns_keep_their_own_time(stage, lab, plugins):
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do(*["load 1", "call 0.01", "load 2", "call 0.03"] * 10)
    profile = lab.profile()
    assert seconds(profile, "plugin_entry@libplugin1.so") == about(0.1)
    assert seconds(profile, "plugin_entry@libplugin2.so") == about(0.3)


def test_exec_begins_another_profile(stage, lab):
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do("first 0.1", "execute", "second 0.1")
    assert ends(lab) == ["detached", "exec"]
    old, new = lab.profile("gmon.out"), lab.profile(f"gmon.out.{puppet.pid}")
    assert seconds(old, "first") == about(0.1) == seconds(new, "second") and "second" not in old
    assert new.data["processes"][0]["command"] == "./puppet again"


@pytest.mark.parametrize("options, wanted", [("", 0), ("--children", 0.1)])
def test_children_old_and_new_are_recorded_only_when_asked(stage, lab, options, wanted):
    puppet = stage.puppet()
    parent = puppet.pid
    puppet.do("child")
    with stage.attached(parent, f"-o prof/ {options}"):
        puppet.do("first 0.1", "quit", "child", "second 0.1", "quit")
    profile = lab.profile("prof")
    assert [seconds(profile, name) for name in ("first", "second")] == [about(wanted)] * 2
    assert profile.data["seconds"] < 2 * wanted + 0.05


def test_the_wall_clock_shows_where_threads_are_blocked(stage, lab):
    stage.give_up_privileges()
    puppet = stage.puppet()
    puppet.do("idle_threads 2")
    with stage.attached(puppet.pid, "--clock=wall"):
        puppet.do("first 0.1", "nap 0.6")
    profile = lab.profile()
    assert all(stack.endswith("main;obey;nap") for stack in callers(lab, "usleep"))
    assert 0.4 < seconds(profile, "nap") < seconds(profile, "idler") / 2
    times = [thread["seconds"] for thread in profile.data["threads"]]
    assert times == [approx(times[0], rel=0.15)] * 3


def test_a_stack_past_the_copy_is_cut_and_not_guessed(stage, lab):
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do("first 0.05", "large_frame 0.1")
    assert not any("obey" in stack for stack in callers(lab, "large_frame"))
    assert lab.profile().data["quality"]["cut_stacks"]["bad_read"] > 50


def test_untouched_pages_of_a_stack_cut_only_its_first_samples(stage, lab):
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do("unused_frame 0.1")
        wait_for(lambda: "unused_frame" in lab.profile())
        puppet.do("unused_frame 0.3")
    assert lab.profile().arc("obey", "unused_frame")["seconds"] > 0.2


def test_a_deleted_library_is_unwound_and_named(stage, lab, plugins):
    stage.give_up_privileges()
    puppet = stage.puppet()
    puppet.do("load 1")
    os.replace(lab / "libplugin2.so", lab / "libplugin1.so")
    with stage.attached(puppet.pid):
        puppet.do("call 0.1")
    assert seconds(lab.profile(), "plugin_entry@libplugin1.so") == about(0.1)
    assert all(stack.endswith("main;obey;call") for stack in callers(lab, "plugin_entry"))


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_library_is_called_what_the_loader_calls_it(stage, lab, plugins, is_upgraded):
    os.rename(lab / "libplugin1.so", lab / "libplugin1.so.7.2")
    os.symlink("libplugin1.so.7.2", lab / "libplugin1.so")
    puppet = stage.puppet()
    puppet.do("load 1")
    if is_upgraded:
        os.replace(lab / "libplugin2.so", lab / "libplugin1.so.7.2")
    with stage.attached(puppet.pid):
        puppet.do("call 0.1")
    profile = lab.profile()
    assert seconds(profile, "plugin_entry@libplugin1.so") == about(0.1)
    assert str(lab / "libplugin1.so.7.2") in [it["real_path"] for it in profile.data["objects"]]


@needs_root
def test_a_program_in_other_namespaces_is_named_after_they_are_gone(stage, lab):
    need("unshare", "mount")
    lab.cc("puppet.c -o puppet -ldl")
    (lab / "private").mkdir()
    if lab.run("unshare --mount --pid --fork mount -t tmpfs none private", status=None).returncode:
        pytest.skip("no file system can be mounted here")
    puppet = stage.puppet(["unshare", "--mount", "--pid", "--fork", "sh", "-c",
                           "mount -t tmpfs none private && mv puppet private && exec private/puppet"])
    assert puppet.pid == 1
    with stage.attached(puppet.process.pid, "--children"):
        puppet.do("first 0.1")
    lab.finish(puppet.process)
    assert seconds(lab.profile("."), "first@puppet") == about(0.1)


def test_samples_that_the_recorder_missed_are_counted(stage, lab):
    puppet = stage.puppet()
    before = puppet.seconds
    with stage.attached(puppet.pid) as recorder:
        recorder.send_signal(signal.SIGSTOP)
        puppet.do("first 1")
        recorder.send_signal(signal.SIGCONT)
    data = lab.profile().data
    assert data["quality"]["lost_samples"] > 100
    assert data["seconds"] == approx(puppet.seconds - before, rel=0.05)


@pytest.mark.parametrize("tickless_cpus, weigh_less", [("", True), ("1-3", False)])
def test_samples_ahead_of_a_clock_that_does_not_lag_weigh_less(stage, lab, tickless_cpus, weigh_less):
    lab.library("libslow.so", "slow_clock.c -ldl")
    (lab / "nohz_full").write_text(tickless_cpus + "\n")
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid, env={"LD_PRELOAD": "./libslow.so"})
    puppet.do("first 1")
    stage.detach(recorder)
    spent = seconds(lab.profile(), "first")
    assert spent > 0.5 and (spent < 0.85) == weigh_less


def test_the_kernels_part_is_told_from_the_programs(stage, lab):
    need_perf(lab, in_kernel=True)
    puppet = stage.puppet()
    with stage.attached(puppet.pid):
        puppet.do("draw 0.3")
    assert lab.profile()["read"]["kernel_seconds"] == about(0.3)
    assert "system calls" in lab.report("--summary gmon.out")
    with stage.attached(puppet.pid):
        puppet.do("touch 0.3")
    assert lab.profile()["touch"]["kernel_seconds"] > 0.05
    assert "page faults" in lab.report("--summary gmon.out")


@needs_root
def test_the_kernels_frames_lie_on_the_programs(stage, lab):
    need_perf(lab, in_kernel=True)
    puppet = stage.puppet()
    with stage.attached(puppet.pid, "--kernel"):
        puppet.do("draw 0.2")
    assert seconds(lab.profile(), "vfs_read@[kernel]") == about(0.2)
    assert any(";main;obey;draw;" in stack for stack in callers(lab, "vfs_read"))


@pytest.mark.parametrize("compiler", ["gcc", "musl-gcc"])
def test_run_records_a_static_program_from_its_start(stage, lab, compiler):
    need(compiler)
    need_static_linking(lab)
    lab.cc("-static -DSTATIC puppet.c -o puppet", compiler)
    puppet = stage.run("--source=outside")
    puppet.do("first 0.2", "threads 0.1", "child", "second 0.2", "quit")
    puppet.tell("quit 7")
    assert lab.finish(puppet.process, 7).stderr == ""
    profile = lab.profile(".")
    assert [seconds(profile, name) for name in ("first", "helper", "second")] == [about(0.2)] * 3
    assert profile.data["quality"]["whole_stacks"] > 0.97 and ends(lab) == ["exited"] * 2


@pytest.mark.parametrize("flags, command", [("-static", "./puppet"), ("", ["sh", "-c", "./puppet; :"])])
def test_the_gmon_out_of_a_program_linked_with_pg_spares_the_profile(stage, lab, flags, command):
    need_static_linking(lab)
    lab.cc(f"{flags} -pg -DSTATIC puppet.c -o puppet")
    puppet = stage.run("--source=outside", command)
    puppet.do("first 0.2")
    wait_for(lambda: not (lab / "gmon.out").exists() and lab.profiles("gmon.out.*"))
    puppet.tell("quit")
    assert "linked with -pg" in lab.finish(puppet.process).stderr
    assert (lab / "gmon.out").read_bytes().startswith(b"gmon\1\0\0\0"), "the program's classic profile"
    assert seconds(lab.profile(lab.profiles("gmon.out.*")), "first") == about(0.2)


def test_such_a_profile_gets_its_name_back_if_the_program_runs_on(stage, lab):
    lab.cc("-pg puppet.c -o puppet -ldl")
    puppet = stage.puppet()
    recorder = stage.attach(puppet.pid)
    puppet.do("first 0.2")
    assert f"gmon.out.{puppet.pid}" in stage.detach(recorder)
    assert seconds(lab.profile(), "first") == about(0.2) and not lab.profiles("gmon.out.*")


def test_run_passes_on_signals_and_ends_as_its_command_did(stage, lab):
    puppet = stage.run("--source=outside")
    puppet.do("first 0.1")
    puppet.process.terminate()
    assert puppet.process.wait() == -signal.SIGTERM
    assert seconds(lab.profile(), "first") == about(0.1) and ends(lab) == ["abnormal"]


def test_run_gives_its_command_the_surroundings_that_it_got(lab):
    script = ["sh", "-c", "env | grep -v GMON; ulimit -a; ls /proc/self/fd; grep Sig[BI] /proc/self/status"]
    assert lab.reporter(["run", "--source=outside", "--", *script]).stdout == lab.run(script).stdout


def test_run_accounts_for_many_brief_children(lab):
    script = "for i in $(seq 150); do cat /dev/null; done; times"
    result, most = with_cpu_seconds(lambda: lab.reporter(["run", "--source=outside", "bash", "-c", script]))
    times = [float(time.removeprefix("0m").rstrip("s")) for time in result.stdout.split()]
    data = lab.profile(".").data
    assert 0.9 * sum(times) < data["seconds"] < most
    assert lab.profile().data["seconds"] < sum(times[:2]) + 0.02
    assert "<ended processes>" in [process["command"] for process in data["processes"]]


def test_run_says_when_its_command_is_missing(lab):
    assert "nothing" in lab.reporter("run --source=outside ./nothing", status=127).stderr
    assert lab.profiles() == []


@pytest.mark.parametrize("form, steps, names", [
    ("dump", "log=f flush one replace log=g flush two", ["f", "g"]),
    ("map", "log=f flush one one replace log=g flush two two", ["f", "g"]),
    ("map", "log=f one two", ["f", "f"]),
    pytest.param("map", "give log=f flush one two", [None, None], marks=needs_root)])
def test_generated_code_has_the_name_of_the_time_or_none(lab, form, steps, names):
    lab.cc("runtimes/generator.c -o app")
    (lab / lab.reporter(f"run --source=outside ./app {form} {steps}").stdout.strip()).unlink()
    for function, name in zip(("one", "two"), names):
        assert {stack.split(";")[-1] for stack in callers(lab, function)} - {"<unknown>"} == {name} - {None}


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--perf-basic-prof", "--perf-prof"])
def test_code_that_node_generated_before_the_recording_is_named(stage, lab, flag):
    need("node")
    (lab / "hot.js").write_text("""
        function crunch() { let n = 0; for (let i = 0; i < 1e6; i++) n = (n + i * i) % 1001; return n; }
        function answer() { console.log(process.pid, 0); }
        process.stdin.on("data", () => { for (let i = 0; i < 15; i++) crunch(); answer(); });
        answer();""")
    node = stage.puppet(["node", flag, "hot.js"])
    try:
        node.do("warm")
        with stage.attached(node.pid):
            node.do("work")
            lab.finish(node.process)
    finally:
        for log in Path(f"/tmp/perf-{node.pid}.map"), lab / f"jit-{node.pid}.dump":
            log.unlink(missing_ok=True)
    data = lab.profile().data
    hot = [row for row in data["functions"] if row["object"] == "[jit]" and "hot.js" in row["name"]]
    assert sum(row["self_seconds"] for row in hot) > 0.5 * data["seconds"]
    assert data["quality"]["whole_stacks"] > 0.97
