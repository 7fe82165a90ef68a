"""Debian's servers, each with its load.  They listen on loopback and contact no other host."""
import os
import signal
import socket
import struct
import subprocess
import urllib.request
from pathlib import Path

from support.lab import REPORTER, need, need_runtime, words
from support.puppet import has_ended, wait_for

# The page comes from memory, since workers that drop root cannot read the scratch folder.
NGINX_CONFIGURATION = """
daemon {daemon}; worker_processes 2; pid server.pid; error_log error.log;
events {{ }}
http {{
  access_log off;
  client_body_temp_path tmp; fastcgi_temp_path tmp; proxy_temp_path tmp;
  scgi_temp_path tmp; uwsgi_temp_path tmp;
  server {{ listen 127.0.0.1:{port} reuseport; return 200 "{page}"; }}
}}
"""

BIND_CONFIGURATION = """
options {{
  directory "{folder}"; pid-file "{folder}/server.pid"; session-keyfile none;
  listen-on port {port} {{ 127.0.0.1; }}; listen-on-v6 {{ none; }};
  recursion no; dnssec-validation no; notify no;
}};
controls {{ }};
logging {{ channel all {{ file "server.log"; }}; category default {{ all; }}; }};
zone "example.test" {{ type primary; file "zone"; }};
"""

ZONE = """$TTL 60
@ SOA ns nobody 1 60 60 60 60
@ NS ns
ns A 127.0.0.1
"""


class Server:
    """SERVING names a function under which a server answers its load."""

    def __init__(self, lab):
        need_runtime()
        self.lab, self.launcher, self.pid = lab, None, None
        with socket.socket() as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
            stream.bind(("127.0.0.1", 0))
            datagrams.bind(stream.getsockname())
            self.port = stream.getsockname()[1]

    def launch(self, options, command):
        """OPTIONS are for `run`, or None to do without it.

        A server writes its process ID only once it has the port, so the load reaches no other.
        """
        launcher = [] if options is None else [REPORTER, "run", "-o", "prof/", *words(options), "--"]
        with open(self.lab / "stderr", "w") as errors:
            self.launcher = self.lab.start(launcher + command, stdout=subprocess.DEVNULL, stderr=errors)

        def has_started():
            assert not self.launcher.poll(), self.text("stderr")
            return self.text("server.pid").endswith("\n")
        wait_for(has_started)
        self.pid = int(self.text("server.pid"))

    def text(self, name):
        return (self.lab / name).read_text() if (self.lab / name).exists() else ""

    def stop(self, number=signal.SIGTERM):
        os.kill(self.pid, number)
        wait_for(lambda: has_ended(self.pid))
        self.pid = None
        self.lab.finish(self.launcher)
        assert self.text("stderr") == ""

    def kill(self):
        """A daemon has left the launcher's process group for one of its own."""
        if self.pid and not has_ended(self.pid):
            os.killpg(os.getpgid(self.pid), signal.SIGKILL)
        if self.launcher and self.launcher.poll() is None:
            os.killpg(self.launcher.pid, signal.SIGKILL)
            self.launcher.wait()

    def children(self):
        return set(map(int, Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()))

    def profile(self, options=""):
        return self.lab.profile(f"{options} prof")

    def processes(self):
        return {process["pid"]: process for process in self.profile().data["processes"]}


class Nginx(Server):
    SERVING = "ngx_http_core_run_phases"

    def start(self, options, is_daemon=True):
        need("nginx", "ab")
        self.daemon = "on" if is_daemon else "off"
        self.url = f"http://127.0.0.1:{self.port}/"
        self.configure("first")
        self.launch(options, ["nginx", "-p", self.lab.folder, "-c", "nginx.conf"])
        wait_for(lambda: len(self.children()) == 2)

    def configure(self, page):
        (self.lab / "nginx.conf").write_text(
            NGINX_CONFIGURATION.format(daemon=self.daemon, port=self.port, page=page))

    def reload(self):
        old = self.children()
        self.configure("second")
        os.kill(self.pid, signal.SIGHUP)
        wait_for(lambda: len(self.children() - old) == 2 == len(self.children()))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url, timeout=30) as answer:
            assert answer.read() == b"second"

    def load(self):
        summary = self.lab.run(["ab", "-k", "-c", 32, "-n", 20000, self.url]).stdout
        assert "Complete requests: 20000 Failed requests: 0 " in " ".join(summary.split())


class Bind(Server):
    SERVING = "ns__client_request"

    def start(self, options):
        need("named")
        (self.lab / "zone").write_text(ZONE)
        (self.lab / "named.conf").write_text(
            BIND_CONFIGURATION.format(folder=self.lab.folder, port=self.port))
        self.launch(options, ["named", "-n", "2", "-c", self.lab / "named.conf"])
        wait_for(lambda: "running\n" in self.text("server.log"))

    def reload(self):
        os.kill(self.pid, signal.SIGHUP)
        wait_for(lambda: self.text("server.log").count("running\n") == 2)

    def load(self):
        question = struct.pack(">6H", 1, 0, 1, 0, 0, 0) + b"\2ns\7example\4test\0" + struct.pack(">2H", 1, 1)
        for _ in range(300):
            with socket.socket(type=socket.SOCK_DGRAM) as line:
                line.settimeout(60)
                line.connect(("127.0.0.1", self.port))
                for _ in range(25):
                    line.send(question)
                assert all(socket.inet_aton("127.0.0.1") in line.recv(512) for _ in range(25))


class Redis(Server):
    SERVING = "setGenericCommand"

    def start(self, options, is_daemon=True):
        need("redis-server", "redis-cli", "redis-benchmark")
        self.address = ["-h", "127.0.0.1", "-p", self.port]
        self.launch(options, ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "",
                              "--daemonize", "yes" if is_daemon else "no",
                              "--pidfile", "server.pid", "--logfile", "server.log"])
        wait_for(lambda: "Ready to accept" in self.text("server.log"))

    def ask(self, *command):
        return self.lab.run(["redis-cli", *self.address, *command]).stdout

    def load(self):
        self.lab.run(["redis-benchmark", *self.address, *"-q -t set -P 32 -r 100000000 -n 100000".split()])

    def save(self):
        assert "started" in self.ask("bgsave")
        wait_for(lambda: "rdb_bgsave_in_progress:0" in self.ask("info", "persistence"))
        assert "rdb_last_bgsave_status:ok" in self.ask("info", "persistence")
