"""Content hashes of what Snakemake does not watch: imported modules, and local sources."""

import json
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from commonwhy.files import sha256, text_hash, visible_files
from commonwhy.layout import NOTES

PACKAGE = Path(__file__).parents[1]
IMPORT = re.compile(r"^\s*from commonwhy\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def _file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, set[str]]:
    """A module's hash, and the modules of this package that it imports, wherever in it."""
    source = _file(module).read_text(encoding="utf-8")
    named = {
        candidate.strip(".")
        for parent, names in IMPORT.findall(source)
        for candidate in (parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names)))
    }
    return text_hash(source), {name for name in named if name and _file(name).is_file()}


def imported(module: str, unused: Collection[str] = ()) -> set[str]:
    """A module and all that it imports. `unused` are those that it imports only for other settings."""
    found, waiting = set(), {module}
    while waiting:
        found |= waiting
        waiting = {name for parent in waiting for name in _read(parent)[1]} - found - set(unused)
    return found


@cache
def code_hash(module: str, unused: tuple[str, ...] = ()) -> str:
    return text_hash(*(_read(name)[0] for name in sorted(imported(module, unused))))[:16]


@cache
def local_hash(path: Path) -> str | None:
    """Of a file or folder. It is read again only when a size or a time has changed."""
    if not path.exists():
        return None
    files = visible_files(path) if path.is_dir() else [path]
    stamp = text_hash(*((file, (stat := file.stat()).st_size, stat.st_ctime_ns) for file in files))
    memo = NOTES / text_hash(path.resolve())
    try:
        return json.loads(memo.read_text())[stamp]
    except (OSError, ValueError, KeyError):
        digest = sha256(path)
    NOTES.mkdir(parents=True, exist_ok=True)
    memo.write_text(json.dumps({stamp: digest}))
    return digest
