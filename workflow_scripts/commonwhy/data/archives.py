"""Finding a data set's files in whatever it came in: a file, a folder or an archive."""

import shutil
import tarfile
import zipfile
from fnmatch import fnmatch
from pathlib import Path

from commonwhy.errors import UserError
from commonwhy.files import visible_files

ARCHIVES = (".zip", ".tgz", ".tar.gz", ".tar")


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVES)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack into `folder`, and nowhere else."""
    try:
        if archive.suffix.lower() == ".zip":
            shutil.unpack_archive(archive, folder, "zip")
        else:
            shutil.unpack_archive(archive, folder, "tar", filter="data")
    except (shutil.ReadError, tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise UserError(f"cannot unpack {archive.name}: {error}") from None


def find(folder: Path, *patterns: str) -> Path:
    """The one file, at any depth, whose name matches a pattern, gzipped or not."""
    found = [
        path
        for path in visible_files(folder)
        if any(fnmatch(path.name.lower().removesuffix(".gz"), pattern) for pattern in patterns)
    ]
    if len(found) != 1:
        names = ", ".join(path.name for path in found) or "none"
        raise UserError(f"expected one file named {' or '.join(patterns)} in {folder}, found {names}")
    return found[0]
