"""The time and the memory that a whole process takes."""

import subprocess
import sys
import time
from pathlib import Path

from commonwhy.errors import UserError

COMMAND = "from commonwhy.cli import main; main()"
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure(folder: Path, *arguments: object, code: str = COMMAND) -> tuple[float, int]:
    """Seconds and peak megabytes. A small process starts it, as a child inherits its parent's peak."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-c", code, *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UserError(done.stderr[-2000:])
    return round(time.perf_counter() - started, 2), int(done.stdout) // 1024
