"""A card for each job."""

import os
import shutil
import socket
import subprocess
import time
from functools import cache
from itertools import cycle

from commonwhy.layout import NOTES
from commonwhy.machine.claims import claim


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
        if claim(NOTES / "gpus" / f"{card.replace('/', '_')}@{socket.gethostname()}") is not None:
            os.environ["CUDA_VISIBLE_DEVICES"] = card
            return
        time.sleep(0.1)
