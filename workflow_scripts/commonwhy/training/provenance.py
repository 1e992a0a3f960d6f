"""Which code and libraries a result came from."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("torch", "transformers", "accelerate", "tokenizers", "numpy", "torch_geometric")


def commit() -> str | None:
    """The commit of the checkout that this package runs from; none if it is an installed copy."""
    root = Path(__file__).parents[3]
    if not (root / ".git").exists():
        return None
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def packages() -> dict[str, str]:
    loaded = {name: version(name) for name in LIBRARIES if name in sys.modules}
    return {"python": sys.version.split()[0], **loaded}
