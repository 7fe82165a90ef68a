"""A server's stand-in: as many processes as the argument says, each at work for 5 ms of every second."""
import json
import os
import re
import sys
import time
import zlib


def serve(number: int) -> None:
    text = json.dumps([{"id": index, "name": f"user {number} {index}"} for index in range(200)])
    sorted(json.loads(text), key=lambda row: re.sub(r"\d", "", row["name"]))
    zlib.compress(text.encode())


def main() -> None:
    number = next((number for number in range(1, int(sys.argv[1])) if not os.fork()), 0)
    while True:
        until = time.process_time() + 0.005
        while time.process_time() < until:
            serve(number)
        time.sleep(1)


main()
