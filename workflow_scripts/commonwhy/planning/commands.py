"""The shell command of a job, and the `params` by which Snakemake knows when to rerun it."""

import shlex
from collections.abc import Callable, Mapping
from typing import Any

from commonwhy.planning.fingerprints import PACKAGE, code_hash
from commonwhy.records import to_json

SHELL = "{params.start} {params.function} {params.settings:q} {params.files:q} 2>&1 | tee {log:q}"

KEEP_FREED_MEMORY = "MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=16000000000"
"""Otherwise glibc returns every large tensor to the system, and a CPU spends a fifth of its time on that."""

ForJob = Callable[[Any], Mapping[str, Any]]
"""From a job's wildcards to arguments of its function."""


def job_params(
    python: str,
    function: str,
    settings: ForJob = lambda _: {},
    unused: Callable[[Any], tuple[str, ...]] = lambda _: (),
    places: ForJob = lambda _: {},
) -> dict[str, Any]:
    """A change of `settings` or of the imported code reruns the job.

    Snakemake ignores a param that takes `input`, so moving the checkout or `places` reruns nothing.
    """
    module = function.split(":")[0]
    start = f"{KEEP_FREED_MEMORY} PYTHONPATH={shlex.quote(str(PACKAGE.parent))}${{PYTHONPATH:+:$PYTHONPATH}}"
    return {
        "function": function,
        "settings": lambda wildcards: to_json(
            {**settings(wildcards), "code": code_hash(module, unused(wildcards))}
        ),
        "start": lambda wildcards, input, resources: (
            f"COMMONWHY_GPU={resources.get('gpu', 0)} {start} {shlex.quote(python)} -P -m commonwhy.job"
        ),
        "files": lambda wildcards, input, output: to_json(
            {**places(wildcards), **dict(input.items()), **dict(output.items())}
        ),
    }


def growing(megabytes: int) -> Callable[[Any, int], int]:
    """A rule's memory, doubled at each retry."""
    return lambda wildcards, attempt: megabytes * 2 ** (attempt - 1)
