"""What the processes on a machine settle among themselves: which runs are alive, and who has which GPU.

Each claim is a lock on a file, which the system lifts when its holder dies in any way.
"""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path

CLAIMS = Path(".snakemake/commonwhy")
SNAKEMAKE_LOCKS = Path(".snakemake/locks")
RUN_VARIABLE = "COMMONWHY_RUN"


def _claim(path: Path) -> int | None:
    """A descriptor that holds the lock until it is closed, or None if another process has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


@cache
def begin_run() -> Path | None:
    """Mark this run as alive, and clear Snakemake's lock if every run that may have set it is dead.

    A run on another machine is never taken for dead, as some file systems keep locks to one machine.
    """
    folder, host = CLAIMS / "runs", socket.gethostname()
    own = folder / f"{os.getpid()}@{host}"
    with suppress(OSError):  # no locks on this file system: `--unlock` still works
        turn = os.open(_made(CLAIMS / "turn"), os.O_RDWR)
        fcntl.flock(turn, fcntl.LOCK_EX)
        try:
            marks = list(folder.glob("*"))
            dead = [mark for mark in marks if mark.name.endswith(f"@{host}") and _is_free(mark)]
            if dead and dead == marks:
                shutil.rmtree(SNAKEMAKE_LOCKS, ignore_errors=True)
            if dead == marks or not any(SNAKEMAKE_LOCKS.glob("*")):
                for mark in filter(_is_free, marks):
                    mark.unlink(missing_ok=True)
            _claim(own)
            return own
        finally:
            os.close(turn)
    return None


def _made(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return path


def _is_free(path: Path) -> bool:
    if (descriptor := _claim(path)) is not None:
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


@cache
def visible_gpus() -> list[str]:
    """Asked of the driver, as importing torch would take longer than a run that has nothing to do."""
    if not shutil.which("nvidia-smi"):
        return []
    listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    every = [str(index) for index in range(sum(line.startswith("GPU") for line in listed.splitlines()))]
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(every)).replace(" ", "").split(",")
    return [card for card in chosen if every and card not in ("", "-1")]


def take_gpu() -> None:
    """Before torch starts: wait for a card that no other job of this folder has, and hide the rest."""
    if len(cards := visible_gpus()) < 2:
        return
    for card in cycle(cards):
        if _claim(CLAIMS / "gpus" / f"{card.replace('/', '_')}@{socket.gethostname()}") is not None:
            os.environ["CUDA_VISIBLE_DEVICES"] = card
            return
        time.sleep(0.1)
