"""`commonwhy run`: the packaged workflow, in the current folder."""

import os
import sys
from pathlib import Path

from commonwhy.planning.fingerprints import PACKAGE


def workflow_folder() -> Path:
    """A wheel carries the workflow inside the package; a checkout has it at the top."""
    return PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]


def run(arguments: list[str]) -> None:
    folder = workflow_folder()
    for index, argument in enumerate(arguments[1:], start=1):
        shipped = folder / "profiles" / Path(argument).name
        if arguments[index - 1] == "--profile" and not Path(argument).exists() and shipped.is_dir():
            arguments[index] = str(shipped)
    command = [sys.executable, "-P", "-m", "snakemake", *arguments, "--snakefile", str(folder / "Snakefile")]
    os.execv(sys.executable, command)
