"""Telling a live run from a dead one."""

import fcntl
import os
import shutil
import signal
import socket
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from commonwhy.layout import NOTES
from commonwhy.machine.claims import claim

SNAKEMAKE_LOCKS = Path(".snakemake/locks")
RUN_VARIABLE = "COMMONWHY_RUN"


@cache
def begin_run() -> Path | None:
    """Mark this run as alive, and clear Snakemake's lock if every run that may have set it is dead.

    A run on another machine is never taken for dead, as some file systems keep locks to one machine.
    """
    folder, host = NOTES / "runs", socket.gethostname()
    own = folder / f"{os.getpid()}@{host}"
    with suppress(OSError):  # no locks on this file system: `--unlock` still works
        folder.mkdir(parents=True, exist_ok=True)
        with (NOTES / "turn").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            marks = list(folder.glob("*"))
            if marks and all(mark.name.endswith(f"@{host}") and _is_free(mark) for mark in marks):
                shutil.rmtree(SNAKEMAKE_LOCKS, ignore_errors=True)
            if not any(SNAKEMAKE_LOCKS.glob("*")):
                for mark in filter(_is_free, marks):
                    mark.unlink()
            claim(own)
            return own
    return None


def _is_free(path: Path) -> bool:
    if (descriptor := claim(path)) is not None:
        os.close(descriptor)
    return descriptor is not None


def die_with_run() -> None:
    """A job that outlived its run would write over the work of the next one."""

    def wait(mark: str) -> None:
        with suppress(FileNotFoundError), Path(mark).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
        os.kill(os.getpid(), signal.SIGKILL)

    if mark := os.environ.pop(RUN_VARIABLE, None):
        threading.Thread(target=wait, args=[mark], daemon=True).start()
