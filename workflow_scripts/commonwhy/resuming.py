"""Long work in pieces, so that an interrupted job repeats one piece at most."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from commonwhy.files import remove, sha256, text_hash
from commonwhy.records import read_records, write_records


def pieces_of[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while piece := list(islice(rest, size)):
        yield piece


class Resumable:
    """Unfinished work. It lies beside the rule's output, as a failure deletes the output itself."""

    def __init__(self, output: Path, inputs: Sequence[Path], *settings: object) -> None:
        """It is resumed only if data, settings and code are the same."""
        self.path = output.with_name(f"{output.name}.checkpoint")
        self.fingerprint = text_hash(*map(sha256, inputs), *settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            remove(self.path)


class Pieces(Resumable):
    def map[Item, Result](
        self, work: Callable[[list[Item]], list[Result]], items: Iterable[Item], kind: type[Result], size: int
    ) -> Iterator[Result]:
        for piece in pieces_of(items, size):
            saved = self.path / text_hash(self.fingerprint, piece)
            if not saved.exists():
                write_records(saved, work(piece))
            yield from read_records(kind, saved)
