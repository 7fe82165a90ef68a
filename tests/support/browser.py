"""Driving the HTML report in a headless Chromium or Firefox, with real clicks and keys."""
import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from support.lab import need

ROW_HEIGHT = 18
NEXT_FRAME = "const done = arguments[0]; requestAnimationFrame(() => requestAnimationFrame(() => done()))"
KEYS = dict(TAB="\ue004", ENTER="\ue007", ESCAPE="\ue00c", LEFT="\ue012", UP="\ue013", RIGHT="\ue014",
            DOWN="\ue015")
CLICK = [dict(type="pointerDown", button=0), dict(type="pointerUp", button=0)]
FIND = ("[...document.querySelectorAll(arguments[0])].find("
        "(e) => e.textContent.startsWith(arguments[1]) && !e.closest('[hidden]'))")


def move_to(x, y):
    return dict(type="pointerMove", x=round(x), y=round(y), duration=0)


class Browser:
    """Elements are named by CSS selectors, and keys as in KEYS or by their characters.

    A subclass has `send`, which takes the name of a command of WebDriver, and `close`.
    """
    path = None

    def open(self, path, address="", **window):
        """Load the page anew, though only the ADDRESS after "#" may differ from the last."""
        if path == self.path:
            self.send("Navigate", url="about:blank")
        self.path = path
        self.set_window(**window)
        self.send("Navigate", url=path.as_uri() + address)
        self.settle()

    def settle(self):
        self.send("ExecuteAsyncScript", script=NEXT_FRAME, args=[])

    def evaluate(self, expression, *arguments):
        return self.send("ExecuteScript", script="return " + expression, args=list(arguments))

    def reload(self):
        self.send("Refresh")
        self.settle()

    def back(self):
        self.send("Back")
        self.settle()

    def address(self):
        return self.evaluate("location.hash")

    def save_picture(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("TakeScreenshot")))

    def mouse(self, *actions):
        self.send("PerformActions", actions=[dict(type="pointer", id="mouse", actions=actions)])
        self.settle()

    def press(self, *keys):
        strokes = [dict(type=kind, value=letter) for key in keys for letter in KEYS.get(key, key)
                   for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[dict(type="key", id="keys", actions=strokes)])
        self.settle()

    def ask(self, selector, expression):
        """Evaluate EXPRESSION with `e` for the first element that SELECTOR finds."""
        return self.evaluate(f"((e) => {expression})(document.querySelector(arguments[0]))", selector)

    def text(self, selector):
        return self.ask(selector, "e.innerText")

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
                             selector)

    def shows(self, selector):
        return self.ask(selector, "e?.getClientRects().length > 0")

    def box(self, selector):
        return self.ask(selector, "e.getBoundingClientRect().toJSON()")

    def is_in_sight(self, selector):
        """Whether the element's middle is in the window, and is neither cut off nor covered."""
        return self.ask(selector, "((b) => e.contains(document.elementFromPoint(b.x + b.width / 2,"
                                  " b.y + b.height / 2)))(e.getBoundingClientRect())")

    def click(self, selector, text=""):
        """Click the first element whose text starts with TEXT."""
        box = self.evaluate(f"((e) => (e.scrollIntoView({{ block: 'nearest' }}),"
                            f" e.getBoundingClientRect().toJSON()))({FIND})", selector, text)
        self.mouse(move_to(box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2), *CLICK)

    def choose(self, menu, text):
        """A menu's list is the system's own window, in which only the driver can click."""
        [identity] = self.evaluate(FIND, f"{menu} option", text).values()
        self.send("ElementClick", id=identity)
        self.settle()

    def rows(self, table):
        """The rows of the table in this element, each a dict by column title."""
        head, *body = self.evaluate("[...document.querySelectorAll(arguments[0] + ' tr')]"
                                    ".map((row) => [...row.cells].map((cell) => cell.textContent))", table)
        assert self.shows(table), f"{table} is hidden, and so may be out of date"
        return [dict(zip(head, row)) for row in body]

    def column(self, table, title):
        return [row[title] for row in self.rows(table)]

    def facts(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd")))

    def point_at_frame(self, across, row, graph):
        """A move ACROSS (0 to 1) a graph, to a row counted from the top of its window."""
        box = self.box(f"#{graph}-canvas")
        return move_to(box["x"] + across * box["width"], box["y"] + (row + 0.5) * ROW_HEIGHT)

    def frame_at(self, across, row, graph="flame"):
        """The lines of the tip for a frame, without the last if that is of what the threads were doing."""
        self.mouse(move_to(0, 0), self.point_at_frame(across, row, graph))
        return self.evaluate("[...document.getElementById('flame-tip').childNodes]"
                             ".filter((e) => e.className !== 'activities').map((e) => e.textContent)")

    def click_frame(self, across, row, graph="flame"):
        # A click elsewhere comes first, or two in a row would make a double click.
        self.mouse(move_to(1, 1), *CLICK, self.point_at_frame(across, row, graph), *CLICK)

    def pixel(self, canvas, across, y):
        """Red, green, blue and opacity."""
        return self.ask(canvas, f"[...e.getContext('2d').getImageData(e.width * {across}, {y}, 1, 1).data]")

    def frame_colour(self, across, row):
        """The colour of a frame, clear of its text and outline."""
        return self.pixel("#flame-canvas", across, row * ROW_HEIGHT + 2)

    def colour(self, variable):
        """The value of a variable of the style, as `pixel` would give it."""
        value = self.ask("html", f"getComputedStyle(e).getPropertyValue('--{variable}')").strip("# ")
        return [*bytes.fromhex(value if len(value) == 6 else "".join(2 * digit for digit in value)), 255]

    def point_at_time(self, across):
        ruler = self.box("#ruler")
        return move_to(ruler["x"] + across * ruler["width"], ruler["bottom"] + 10)

    def drag_time(self, start, end):
        """Drag over the timeline between two places from 0 to 1."""
        self.mouse(self.point_at_time(start), CLICK[0], self.point_at_time(end), CLICK[1])


class Chromium(Browser):
    FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             "--disable-dev-shm-usage", "--disable-smooth-scrolling", "--no-proxy-server",
             "--host-resolver-rules=MAP * ~NOTFOUND",
             # These save the CPU time of an address bar, and of a new process for each page.
             "--kiosk", "--disable-site-isolation-trials", "--process-per-site",
             "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,BackForwardCache"]
    # Selenium's own names for the commands.
    COMMANDS = dict(Navigate="get", ExecuteScript="w3cExecuteScript", Refresh="refresh", Back="goBack",
                    ExecuteAsyncScript="w3cExecuteScriptAsync", PerformActions="actions",
                    ElementClick="clickElement", TakeScreenshot="screenshot")

    def __init__(self, folder):
        need("chromium", "chromedriver")
        selenium = pytest.importorskip("selenium.webdriver", reason="python3-selenium is not installed")
        options = selenium.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in self.FLAGS + [f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        service = selenium.chrome.service.Service(shutil.which("chromedriver"))
        self.driver = selenium.Chrome(service=service, options=options)
        self.driver.set_script_timeout(120)

    def close(self):
        self.driver.quit()

    def send(self, command, **parameters):
        value = self.driver.execute(self.COMMANDS[command], parameters)["value"]
        return {"element": value.id} if hasattr(value, "tag_name") else value

    def set_window(self, width=1400, height=1100, scheme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    dict(width=width, height=height, deviceScaleFactor=1, mobile=False))
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    dict(features=[dict(name="prefers-color-scheme", value=scheme)]))

    def complaints(self):
        """What the console has got since the last call: exceptions, and refused requests."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Firefox(Browser):
    """Debian has no geckodriver, so this speaks Firefox's own form of WebDriver, Marionette."""
    PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "general.smoothScroll": False,
                   "network.proxy.type": 0, "network.captive-portal-service.enabled": False,
                   "network.connectivity-service.enabled": False, "network.trr.mode": 5,
                   "fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}

    def __init__(self, folder):
        need("firefox-esr")
        (folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in self.PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder, "about:blank"],
            env=os.environ | {"HOME": str(folder)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            start_new_session=True)
        try:
            self.connection = socket.create_connection(("127.0.0.1", self.await_port(folder)), timeout=300)
            self.stream = self.connection.makefile("rb")
            self.receive()
            self.send("NewSession")
        except BaseException:
            self.close()
            raise

    def await_port(self, folder):
        file, deadline = folder / "MarionetteActivePort", time.monotonic() + 300
        while not (file.exists() and file.read_text()):
            assert self.process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        return int(file.read_text())

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.connection.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self.receive()
        assert not error, error
        return (result or {}).get("value")

    def set_window(self, width=1400, height=1100):
        self.send("SetWindowRect", width=width, height=height)
