"""The rows of a user's file: CSV or TSV with a header, or JSON Lines. A cell of a table is always text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from clevercsv import Detector

from commonwhy.errors import UserError
from commonwhy.records import json_rows, read_text

Row = dict[str, Any]
"""By `column_key`."""

SEPARATORS = ",;\t|"


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Answer A`, `answer_a` and `answerA` are one column."""
    return re.sub(r"[\W_]+", "", name).lower()


def _keyed(names: Sequence[str], cells: Sequence[Any], where: str) -> Row:
    keys = list(map(column_key, names))
    if repeated := [name for name, key in zip(names, keys, strict=True) if key and keys.count(key) > 1]:
        raise UserError(f"{where}: there is more than one column {repeated[0]!r}")
    return dict(zip(keys, cells, strict=False))


def _table_rows(path: Path, marks: Sequence[str]) -> Iterator[tuple[str, Row]]:
    lines, wanted = io.StringIO(read_text(path)).readlines(), set(map(column_key, marks))
    named = (wanted & set(map(column_key, re.split(f"[{SEPARATORS}]", line))) for line in lines)
    if (title := next((index for index, found in enumerate(named) if found), None)) is None:
        raise UserError(f"{path} has no header with a column {' or '.join(map(repr, marks))}")
    # The header alone shows the separator: the rows are prose, and full of commas. One column has none.
    dialect = Detector().detect(lines[title], delimiters=list(SEPARATORS))
    separator = (dialect and dialect.delimiter) or "\t"
    reader = csv.reader(lines[title:], delimiter=separator, skipinitialspace=True, strict=True)
    where = f"{path}, line {title + 1}"
    header: list[str] = []
    try:
        for cells in reader:
            if not header:
                header = cells
            elif any(cell.strip() for cell in cells[len(header) :]):
                raise UserError(
                    f"{where}: {len(cells)} cells under {len(header)} columns; is a quote missing?"
                )
            elif any(cell.strip() for cell in cells):
                yield where, _keyed(header, cells + [""] * (len(header) - len(cells)), where)
            where = f"{path}, line {title + reader.line_num + 1}"
    except csv.Error as error:
        advice = "a cell that starts with a quote must end with one, and have any within it doubled"
        raise UserError(f"{where}: {error}; {advice}") from None


def _object_rows(path: Path) -> Iterator[tuple[str, Row]]:
    for where, row in json_rows(path):
        if not isinstance(row, dict):
            raise UserError(f"{where}: expected a JSON object")
        yield where, _keyed(list(row), list(row.values()), where)


def read_rows(path: Path, marks: Sequence[str]) -> list[tuple[str, Row]]:
    """Each row, with its place in the file. A table's header is the first row that has one of `marks`."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & {".xlsx", ".xls", ".ods"}:
        raise UserError(f"{path} is a spreadsheet: save it as CSV")
    rows = list(_object_rows(path) if suffixes & {".json", ".jsonl", ".ndjson"} else _table_rows(path, marks))
    if not rows:
        raise UserError(f"{path} has no rows")
    return rows


@contextmanager
def blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, UserError) as error:
        raise UserError(f"{where}: {error}") from None


def numbered(row: Row, pattern: str) -> list[Any]:
    """The cells of the columns that match, in the order of the letter or number that the pattern captures."""
    ends = {key: match[match.lastindex or 0] for key in row if (match := re.fullmatch(pattern, key))}
    return [row[key] for key in sorted(ends, key=lambda key: (len(ends[key]), ends[key]))]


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
