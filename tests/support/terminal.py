"""Running the reporter on a pseudo-terminal."""
import contextlib
import fcntl
import os
import pty
import re
import struct
import termios

from support.lab import REPORTER, words


def on_terminal(lab, arguments, columns=80, rows=24, status=0, **env):
    """All that the terminal gets, from both standard streams.  Unless ENV says so, nothing is paged."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
    child = lab.start([REPORTER, *words(arguments)], {"TERM": "xterm", "NO_COLOR": "1", "PAGER": ""} | env,
                      stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # The last writer has gone.
        while piece := os.read(ours, 65536):
            shown += piece
    os.close(ours)
    lab.finish(child, status)
    # A line of progress is wiped before the report begins.
    return re.sub(r"[^\r\n]*\r", "", shown.decode(errors="surrogateescape").replace("\r\n", "\n"))
