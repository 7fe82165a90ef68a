"""A headless Chromium, driven through the pipes of its DevTools protocol."""
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Failure, need

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@dataclass(frozen=True)
class Delay:
    """Seconds until the next frame was drawn, and the CPU seconds of the page's thread in them."""
    wall: float
    cpu: float


class Browser:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.commands, self.answers = process.stdin, process.stdout
        self.unread = b""
        self.count = 0
        self.tab: dict[str, str] = {}
        self.target = ""

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = os.read(self.answers.fileno(), 1 << 20)
            if not more:
                raise Failure("Chromium has ended")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def send(self, method: str, **parameters: object) -> Any:
        self.count += 1
        command = dict(id=self.count, method=method, params=parameters) | self.tab
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while (answer := self.receive()).get("id") != self.count:
            pass
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise Failure(f"{method} gave {answer}")
        return answer["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        return answer["result"].get("value")

    def open(self, page: Path) -> Delay:
        """Load PAGE in a new tab, in place of the last."""
        self.tab = {}
        last, self.target = self.target, self.send("Target.createTarget", url="about:blank")["targetId"]
        if last:
            self.send("Target.closeTarget", targetId=last)
        self.tab = self.send("Target.attachToTarget", targetId=self.target, flatten=True)
        self.send("Emulation.setDeviceMetricsOverride", width=1280, height=720, deviceScaleFactor=1,
                  mobile=False)
        self.send("Page.enable")
        self.send("Performance.enable", timeDomain="threadTicks")
        start = time.perf_counter()
        self.send("Page.navigate", url=page.as_uri())
        while self.receive().get("method") != "Page.loadEventFired":
            pass
        self.evaluate(NEXT_FRAME)
        return Delay(time.perf_counter() - start, self.cpu_seconds())

    def cpu_seconds(self) -> float:
        metrics = self.send("Performance.getMetrics")["metrics"]
        return next(float(it["value"]) for it in metrics if it["name"] == "TaskDuration")

    def time(self, action: Callable[[], object]) -> Delay:
        cpu, start = self.cpu_seconds(), time.perf_counter()
        action()
        self.evaluate(NEXT_FRAME)
        return Delay(time.perf_counter() - start, self.cpu_seconds() - cpu)

    def press(self, letter: str) -> Delay:
        return self.time(lambda: self.send("Input.dispatchKeyEvent", type="keyDown", key=letter, text=letter))

    def mouse(self, kind: str, x: float, y: float) -> Delay:
        """KIND is Pressed, Moved or Released, with the left button."""
        return self.time(lambda: self.send("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y,
                                           button="left", clickCount=1))


@contextmanager
def chromium(folder: Path) -> Iterator[Browser]:
    need("chromium")
    flags = [*FLAGS, f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    # Chromium reads its commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
