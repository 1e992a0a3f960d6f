"""The entry point of every rule: `python -m commonwhy.job MODULE:FUNCTION JSON_ARGUMENTS…`.

The arguments are decoded by the function's annotations. Nothing here knows of Snakemake, so a command that
`snakemake -np` prints also runs by hand.
"""

import gc
import importlib
import json
import logging
import os
import sys
import typing
from types import ModuleType

from commonwhy.errors import UserError
from commonwhy.machine.gpus import take_gpu
from commonwhy.machine.runs import die_with_run
from commonwhy.records import decode

QUIET_LIBRARIES = {
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "TQDM_MININTERVAL": "5",  # bars go to the log as well as the terminal
    "TQDM_DELAY": "2",
}
FINGERPRINTS = {"code", "content"}
"""Arguments that are there to make Snakemake rerun a job. Only a function that asks for them gets them."""


def _import(module: str) -> ModuleType:
    """Importing torch makes many lasting objects. Not searching them for garbage shortens a job's start."""
    gc.disable()
    try:
        return importlib.import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def main(target: str, *parts: str) -> None:
    die_with_run()
    if os.environ.pop("COMMONWHY_GPU", "0") != "0":
        take_gpu()
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("commonwhy").setLevel(logging.INFO)
    module, name = target.split(":")
    function = getattr(_import(f"commonwhy.{module}"), name)
    hints = typing.get_type_hints(function)
    arguments = {key: value for part in parts for key, value in json.loads(part).items()}
    for key in FINGERPRINTS - hints.keys():
        arguments.pop(key, None)
    try:
        function(**{key: decode(hints[key], value, key) for key, value in arguments.items()})
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
