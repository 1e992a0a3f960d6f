"""Typed records on disk. Every stage reads and writes its JSON and JSON Lines here.

This uses the standard library alone, so that training runs on a node that has only torch and transformers.
"""

import dataclasses
import gzip
import json
import types
import typing
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, Protocol

from commonwhy.errors import UserError
from commonwhy.files import atomic, write_bytes


class Identified(Protocol):
    @property
    def id(self) -> Any: ...


FORMAT_VERSION = 1
"""Of everything that users keep: trained models, predictions and the records of runs."""


@cache
def decoder(kind: Any) -> Callable[[Any], Any]:
    """A function that turns parsed JSON into a value of the annotated type, or raises TypeError."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if dataclasses.is_dataclass(kind) and isinstance(kind, type):
        return _record_decoder(kind)
    if origin in (types.UnionType, typing.Union):  # always `X | None`
        inner = decoder(arguments[0])
        return lambda value: None if value is None else inner(value)
    if origin is list:
        inner = decoder(arguments[0])
        return lambda values: [inner(value) for value in _expect(values, list)]
    if origin is dict:
        inner = decoder(arguments[1])
        return lambda values: {key: inner(value) for key, value in _expect(values, dict).items()}
    if kind is float:
        return lambda value: float(_expect(value, float, int))
    if kind is int:  # pandas and R write whole numbers with a point
        return lambda value: (
            int(value) if type(value) is float and value.is_integer() else _expect(value, int)
        )
    if kind in (str, bool):
        return lambda value: _expect(value, kind)
    return Path if kind is Path else lambda value: value


def _expect(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(f"expected {kinds[0].__name__}, found {value!r:.60}")
    return value


def _record_decoder(kind: type) -> Callable[[Any], Any]:
    fields = {name: decoder(hint) for name, hint in typing.get_type_hints(kind).items()}
    required = [name for name, given in signature(kind).parameters.items() if given.default is given.empty]

    def decode(row: Any) -> Any:
        if type(version := _expect(row, dict).get("format")) is int and version > FORMAT_VERSION:
            raise TypeError(f"format {version} needs a newer release of commonwhy")
        if missing := [name for name in required if name not in row]:
            raise TypeError(f"{missing[0]!r} is missing")
        values = {}
        for name in fields.keys() & row.keys():
            try:
                values[name] = fields[name](row[name])
            except TypeError as error:
                raise TypeError(f"{name}: {error}") from None
        return kind(**values)

    return decode


def decode[T](kind: type[T], value: Any, where: object) -> T:
    try:
        return decoder(kind)(value)  # type: ignore[arg-type]
    except (TypeError, ValueError) as error:
        raise UserError(f"{where}: {error}") from None


def to_json(value: Any, indent: int | None = None) -> str:
    def plain(item: Any) -> Any:
        if isinstance(item, Path):
            return str(item)
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}

    return json.dumps(value, default=plain, indent=indent, ensure_ascii=False)


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, gzipped or not."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as stream:
            return stream.read()
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read {path} as UTF-8 text: {error}") from None


def parse_json(text: str, where: object) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise UserError(f"{where}: not valid JSON ({error})") from None


def json_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each row of JSON Lines, or of one JSON list, with its place in the file for messages."""
    if (text := read_text(path)).lstrip().startswith("["):
        yield from ((f"{path}, item {n}", row) for n, row in enumerate(parse_json(text, path), start=1))
        return
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            where = f"{path}, line {number}"
            yield where, parse_json(line, where)


def read_records[T](kind: type[T], *paths: Path) -> list[T]:
    return [decode(kind, row, where) for path in paths for where, row in json_rows(path)]


@contextmanager
def record_writer(path: Path) -> Iterator[Callable[[Any], object]]:
    with (
        atomic(path) as partial,
        partial.open("wb") as file,
        # With no name and no time in its header, the same records make the same bytes.
        gzip.GzipFile("", "wb", fileobj=file, mtime=0) if path.suffix == ".gz" else file as stream,
    ):
        yield lambda record: stream.write(f"{to_json(record)}\n".encode())


def write_records(path: Path, records: Iterable[Any]) -> None:
    with record_writer(path) as write:
        for record in records:
            write(record)


def read_json[T](kind: type[T], path: Path) -> T:
    return decode(kind, parse_json(read_text(path), path), path)


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, f"{to_json(value, indent=1)}\n".encode())


def matched[G: Identified, P: Identified](gold: Sequence[G], predictions: Sequence[P]) -> list[tuple[G, P]]:
    """Each gold record with its prediction. A missing, repeated or stray one is an error, not a miss."""
    counts = Counter(prediction.id for prediction in predictions)
    known = {record.id for record in gold}
    for problem, ids in (
        ("not in this split", [name for name in counts if name not in known]),
        ("predicted more than once", [name for name, count in counts.items() if count > 1]),
        ("without a prediction", [record.id for record in gold if record.id not in counts]),
    ):
        if ids:
            raise UserError(f"ids {problem}: {len(ids)}, such as {ids[0]!r}")
    by_id = {prediction.id: prediction for prediction in predictions}
    return [(record, by_id[record.id]) for record in gold]
