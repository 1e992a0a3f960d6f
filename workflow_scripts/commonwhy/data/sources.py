"""A source: where a data set or a model comes from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from commonwhy.records import read_json
from commonwhy.schema import Strict

CHECKSUMS = {"sha256": 64, "git-blob": 40}
"""The kinds of checksum, and their hexadecimal digits."""

Kind = Literal["address", "hub", "stanza", "local"]


@dataclass(frozen=True)
class Source(Strict):
    location: str
    checksum: str | None = None
    revision: str | None = None
    licence: str | None = None

    def __post_init__(self) -> None:
        kind, _, digits = (self.checksum or "").partition(":")
        if self.checksum and len(digits) != CHECKSUMS.get(kind):
            raise ValueError("a checksum is sha256:<64 digits> or git-blob:<40 digits>")


@dataclass(frozen=True)
class Receipt:
    """What a download brought. It is kept in the download's folder."""

    name: str
    sha256: str
    revision: str | None = None


RECEIPT = ".receipt.json"


def read_receipt(download: Path) -> Receipt:
    return read_json(Receipt, download / RECEIPT)
