"""Bringing a source into the cache. No other module uses the network."""

import hashlib
import logging
import shutil
import time
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse

import requests
from tqdm import tqdm

from commonwhy.data.archives import is_archive, unpack
from commonwhy.data.sources import RECEIPT, Kind, Receipt
from commonwhy.errors import UserError
from commonwhy.files import atomic, remove, sha256, write_bytes
from commonwhy.records import write_json
from commonwhy.resuming import Resumable

log = logging.getLogger(__name__)

WAITS = (1, 4, 15)
"""Seconds before each further attempt."""
DAY = 24 * 60 * 60
MODEL_FILES = ["*.json", "*.txt", "*.model", "*.spm"]
STANZA_PROCESSORS = "tokenize,mwt,pos,lemma,depparse"


class Final(UserError):
    """A failure that another attempt will not mend."""


def download(
    name: str, kind: Kind, location: str, checksum: str | None, revision: str | None, folder: Path
) -> None:
    """Fill `folder` with the source's files, unpacked, and a receipt."""
    with Resumable(folder, [], location) as earlier, atomic(folder) as partial:
        partial.mkdir()
        try:
            if kind == "hub":
                revision = _from_hub(location, revision, partial)
            elif kind == "stanza":
                _from_stanza(location.removeprefix("stanza:"), partial)
            elif kind == "local":
                _place(Path(location), checksum, partial)
            else:
                _from_address(location, checksum, partial, earlier.path / earlier.fingerprint)
        except (UserError, OSError) as error:
            raise UserError(
                f"cannot get the source {name} from {location}: {error}\n"
                f"To use a local copy, add --config 'sources={{{name}: PATH}}'."
            ) from None
        write_json(partial / RECEIPT, Receipt(name, sha256(partial), revision))


def _verify(path: Path, checksum: str | None) -> None:
    if checksum is None:
        return
    kind, expected = checksum.lower().split(":")
    if kind == "git-blob":
        found = hashlib.sha1(b"blob %d\0%b" % (path.stat().st_size, path.read_bytes())).hexdigest()
    else:
        found = sha256(path)
    if found != expected:
        raise UserError(f"its checksum is {kind}:{found}, not {checksum}")


def _place(path: Path, checksum: str | None, folder: Path) -> None:
    _verify(path, checksum)
    if path.is_dir():
        hidden = shutil.ignore_patterns(".*")
        shutil.copytree(path, folder, ignore=hidden, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for copied in (folder, *folder.rglob("*/")):  # the copy of a read-only folder must be removable
            copied.chmod(copied.stat().st_mode | 0o700)
    elif is_archive(path):
        unpack(path, folder)
    else:
        shutil.copyfile(path, folder / path.name)


def _from_address(address: str, checksum: str | None, folder: Path, unfinished: Path) -> None:
    path = unfinished / (PurePosixPath(urlparse(address).path).name or "download")
    for wait in (*WAITS, None):
        try:
            _fetch(address, path)
            return _place(path, checksum, folder)
        except (requests.RequestException, UserError) as error:
            if isinstance(error, UserError):  # what has come is wrong, not merely short
                remove(unfinished.parent)
            if wait is None or isinstance(error, Final):
                raise
            log.info("%s. Trying again in %d s.", error, wait)
            time.sleep(wait)


def _fetch(address: str, path: Path) -> None:
    """Go on from what `path` holds, if the server has still the same file."""
    version = path.with_name(".version")
    headers = {"Accept-Encoding": "identity"}
    if path.exists() and version.exists() and (known := version.read_text()):
        headers |= {"Range": f"bytes={path.stat().st_size}-", "If-Range": known}
    with requests.get(address, headers=headers, stream=True, timeout=60) as response:
        if response.status_code in (401, 403, 404, 410):
            raise Final(f"the server answers {response.status_code} {response.reason}")
        if response.status_code == 416:
            raise UserError("the server has nothing after the part that is here")
        response.raise_for_status()
        if "text/html" in response.headers.get("Content-Type", ""):
            raise Final("the server sent a web page in place of the file")
        if response.status_code != 206:
            remove(path)
            write_bytes(
                version, response.headers.get("ETag", response.headers.get("Last-Modified", "")).encode()
            )
        size = int(response.headers.get("Content-Length", 0)) or None
        with path.open("ab") as file, tqdm(desc=path.name, total=size, unit="B", unit_scale=True) as bar:
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))


def _from_hub(repository: str, revision: str | None, folder: Path) -> str:
    """Copy a model out of the hub's cache, which retries and resumes by itself. Returns its commit."""
    from huggingface_hub import constants, snapshot_download

    # Some mirrors are set up with a timeout of years, which the hub's HTTP client fails on.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, DAY)
    for weights in ("model*.safetensors", "pytorch_model*.bin"):
        try:
            snapshot = Path(
                snapshot_download(
                    repository,
                    revision=revision,
                    allow_patterns=[*MODEL_FILES, weights],
                    ignore_patterns="*/*",
                )
            )
        except Exception as error:  # the hub's errors and its HTTP client's share no other base
            raise UserError(f"it is no local path, and the hub says: {str(error).splitlines()[0]}") from None
        if found := list(snapshot.glob(weights)):
            for file in found:
                # The cache names a large file by the sha256 that the hub publishes for it.
                if len(blob := file.resolve().name) == 64:
                    _verify(file, f"sha256:{blob}")
            _place(snapshot, None, folder)
            return snapshot.name
    raise UserError("it holds no PyTorch weights")


def _from_stanza(language: str, folder: Path) -> None:
    """Stanza checks each file against the MD5 in its own index."""
    import stanza

    stanza.download(language, model_dir=str(folder), processors=STANZA_PROCESSORS)
