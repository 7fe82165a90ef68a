"""PostgreSQL, which reads SIGURG from a signalfd, in a private cluster on a Unix socket."""
import contextlib
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from support.lab import MODULE, Lab, need_runtime
from support.machine import native_only, needs_plain_exec
from support.perf_events import need_perf
from support.puppet import wait_for

pytestmark = [native_only("the server is the host's"), needs_plain_exec, pytest.mark.slow]

# The server refuses to run as root.
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture
def programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/pgbench"))
    if not found:
        pytest.skip("PostgreSQL is not installed")
    return found[-1].parent


@pytest.fixture
def home():
    """A folder that the server's user can reach, with a path short enough for a socket."""
    need_runtime()
    with tempfile.TemporaryDirectory() as name:
        if NOBODY:
            os.chown(name, NOBODY["user"], NOBODY["group"])
        shutil.copy(MODULE, name)
        yield Lab(Path(name))


@contextlib.contextmanager
def serving(home, programs, env=None):
    """Give the server, and a function that runs pgbench on it."""
    client = ["-h", home.folder, "-p", 5432, "-U", "tester"]
    home.env = {name: value for name, value in home.env.items() if not name.startswith("PG")}
    home.run([programs / "initdb", "--no-sync", "-A", "trust", "-U", "tester", "data"], **NOBODY)
    server = home.start([programs / "postgres", "-D", "data", "-k", home.folder, "-p", 5432, "-F",
                         "-c", "listen_addresses=", "-c", "log_min_messages=fatal"], env=env, **NOBODY)

    def pgbench(*options):
        return home.run([programs / "pgbench", *client, *options, "postgres"]).stdout
    try:
        wait_for(lambda: server.poll() is not None
                 or not home.run([programs / "pg_isready", *client], status=None).returncode)
        pgbench("-i")
        yield server, pgbench
    finally:
        server.send_signal(signal.SIGINT)
        home.finish(server)


def test_a_server_under_load_is_sampled_like_any_other(home, programs):
    settings = {"LD_AUDIT": home / MODULE.name, "GMON_OUT": home / "gmon.out"}
    with serving(home, programs, settings) as (_, pgbench):
        assert "6000/6000" in pgbench("-c", 4, "-t", 1500)
    profile = home.profile(home.profiles())
    assert profile.data["quality"]["unsampled_seconds"] < 0.05 * profile.data["seconds"]
    assert profile["PostgresMain"]["total_seconds"] > 0.7 * profile.data["seconds"]


def test_attach_follows_the_backends_of_a_running_server(home, programs, stage, lab):
    need_perf(lab)
    with serving(home, programs) as (server, pgbench), stage.attached(server.pid, "--children -o prof/"):
        assert "2000/2000" in pgbench("-c", 4, "-t", 500)
    profile = lab.profile("prof")
    assert profile["PostgresMain"]["total_seconds"] > 0.5 * profile.data["seconds"]
    assert profile.data["quality"]["whole_stacks"] > 0.99
    assert sum("tester postgres" in (process["title"] or "") for process in profile.data["processes"]) >= 4
