"""Code that the profile's own records name, and time in the kernel."""
from support import gmon_writer as gmon


def named(made, path):
    return made.object(path, build_id=b"", named=True)


def test_one_name_is_one_function_wherever_each_process_put_it(made):
    for pid, order in (1, ["serve", "pack", "serve"]), (2, ["pack", "serve"]):
        app, _ = made.begin(pid=pid)
        python = named(made, "[python]")
        for index, name in enumerate(order, 1):
            start = made.name(python.at(index << 12), 1 << 12, name, "app.py", len(name), by_line=True)
            made.sample([app["main"], start.plus(20)], 1)
    profile = made.profile()
    assert [profile[name]["self_seconds"] for name in ("serve", "pack")] == [3, 2]
    assert [profile["pack"][key] for key in ("label", "file", "line", "address")] == [
        "pack@[python]", "app.py", 4, None]
    assert "serve@[python] (app.py:20" in made.lab.report("-b -p -l gmon.out")


def test_generated_code_without_a_name_is_one_unknown_frame(made, lab):
    app, _ = made.begin()
    jit = named(made, "[jit]")
    made.sample([app["main"], jit.at(1), gmon.UNKNOWN, jit.at(2), jit.at(0x100)], 1)
    made.name(jit.at(0x100), 1, "late")
    assert lab.stacks(made.write()) == [(["main", "<unknown>", "late@[jit]"], 10**6)]


def test_a_library_that_is_gone_keeps_the_names_in_the_profile(made, lab):
    made.process()
    gone = made.object("/memfd:plugin (deleted)", build_id=b"plugin")
    made.sample([made.name(gone.at(0x1000), 0x40, "api").plus(3)], 1)
    said = lab.reporter(f"--format=folded {made.write()}")
    assert (said.stdout, said.stderr) == ("api@memfd:plugin (deleted) 1000000\n", "")


def test_kernel_seconds_are_the_part_of_self_time_in_the_kernel(made):
    app, lib = made.begin()
    made.sample([app["main"], lib["step"]], 1)
    made.sample([app["main"], lib["step"]], 2, activity=gmon.KERNEL, cause=gmon.SYSTEM_CALL)
    made.sample([app["main"]], 4, activity=gmon.KERNEL, cause=gmon.PAGE_FAULT)
    profile = made.profile()
    assert [row["kernel_seconds"] for row in (profile.data, profile["step"], profile["main"])] == [6, 2, 4]
    assert made.lab.profile("--object=libwork.so gmon.out").data["kernel_seconds"] == 2
