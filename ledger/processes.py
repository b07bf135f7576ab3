"""Starting a second process of this program, for long work."""

import json
import subprocess
import sys


def start(module: str, orders: object, *, outlives: bool = False) -> subprocess.Popen[bytes]:
    """It reads its orders as JSON from its input, since anyone can see a command line."""
    windows = 0
    if sys.platform == "win32" and outlives:
        windows = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=outlives,
        creationflags=windows,
    )
    assert process.stdin is not None
    with process.stdin:
        process.stdin.write(json.dumps(orders).encode())
    return process
