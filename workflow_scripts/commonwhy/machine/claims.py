"""A claim is a lock on a file, which the system lifts when its holder dies in any way."""

import fcntl
import os
from pathlib import Path


def claim(path: Path) -> int | None:
    """A descriptor that holds the lock until it is closed, or None if another process has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
