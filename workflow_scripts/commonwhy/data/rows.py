"""The rows of a user's file: CSV or TSV with a header, or JSON Lines. A cell of a table is always text."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from clevercsv import Detector

from commonwhy.errors import UserError
from commonwhy.records import json_rows, read_text

Record = TypeVar("Record")
Row = dict[str, Any]
"""By `column_key`."""

SNIFFED = 20_000
"""Characters in which the separator is looked for."""


def column_key(name: object) -> str:
    """`Answer A`, `answer_a` and `answerA` are one column."""
    return re.sub(r"[\W_]+", "", str(name)).lower()


def _keyed(names: Sequence[str], cells: Sequence[Any], where: str) -> Row:
    keys = list(map(column_key, names))
    if repeated := [name for name, key in zip(names, keys, strict=True) if key and keys.count(key) > 1]:
        raise UserError(f"{where}: there is more than one column {repeated[0]!r}")
    return dict(zip(keys, cells, strict=False))


def _table_rows(path: Path, marks: Sequence[str]) -> Iterator[tuple[str, Row]]:
    text = read_text(path)
    dialect = Detector().detect(text[:SNIFFED], delimiters=[",", ";", "\t", "|"])
    # With a single column there is no separator to find, and only a CSV's can be told from its name.
    separator = (dialect and dialect.delimiter) or ("," if ".csv" in path.name.lower() else "\t")
    bare = separator == "\t" and not (dialect and dialect.quotechar == '"')
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    header: list[str] = []
    line = 1
    try:
        for cells in reader:
            where, line = f"{path}, line {line}", reader.line_num + 1
            if not header:  # what stands above it is a title
                header = cells if set(map(column_key, marks)) & set(map(column_key, cells)) else []
            elif any(cell.strip() for cell in cells[len(header) :]):
                raise UserError(
                    f"{where}: {len(cells)} cells under {len(header)} columns; is a quote missing?"
                )
            elif any(cell.strip() for cell in cells):
                yield where, _keyed(header, cells + [""] * (len(header) - len(cells)), where)
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: {error}") from None
    if not header:
        raise UserError(f"{path} has no header with a column {' or '.join(map(repr, marks))}")


def _object_rows(path: Path) -> Iterator[tuple[str, Row]]:
    for where, row in json_rows(path):
        if not isinstance(row, dict):
            raise UserError(f"{where}: expected a JSON object")
        yield where, _keyed(list(row), list(row.values()), where)


def read_rows(path: Path, marks: Sequence[str], record: Callable[[Row], Record]) -> list[Record]:
    """A record for each row. The header is the first row with one of `marks`; a ValueError names its line."""
    is_json = {".json", ".jsonl", ".ndjson"} & {suffix.lower() for suffix in path.suffixes}
    records = []
    for where, row in _object_rows(path) if is_json else _table_rows(path, marks):
        try:
            records.append(record(row))
        except ValueError as error:
            raise UserError(f"{where}: {error}") from None
    if not records:
        raise UserError(f"{path} has no rows")
    return records


def as_text(value: Any) -> str:
    """Without the spaces and line breaks that a spreadsheet's cell may have gathered."""
    if isinstance(value, list | dict):
        raise ValueError(f"expected text, found {value!r:.60}")
    return "" if value is None else " ".join(str(value).split())


def cell(row: Row, name: str, required: bool = True) -> str:
    text = as_text(row.get(column_key(name)))
    if required and not text:
        raise ValueError(f"{name} is {'empty' if column_key(name) in row else 'missing'}")
    return text


def as_flag(text: str, name: str) -> bool:
    if text.lower() not in ("1", "1.0", "x", "y", "yes", "true", "", "0", "0.0", "n", "no", "false"):
        raise ValueError(f"{name} is {text!r}, not yes or no")
    return text.lower() in ("1", "1.0", "x", "y", "yes", "true")
