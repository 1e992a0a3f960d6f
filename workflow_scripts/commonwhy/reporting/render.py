"""One table as TSV, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tabulate import LATEX_ESCAPE_RULES, tabulate

from commonwhy.files import inert, write_bytes
from commonwhy.reporting.intervals import Estimate

Cell = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[str]
    rows: list[dict[str, Cell]]
    preset: str | None = None
    """A TSV file has no caption, so it names the preset in a column."""


def markdown_text(text: str) -> str:
    """Text that no Markdown reader takes for markup. An underscore within a word is none."""
    return re.sub(r"[\\`*\[\]<>|&#$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _number(column: str, value: float | None, extra_digits: int = 0) -> str:
    digits = (4 if column.endswith("loss") else 1) + extra_digits
    return "" if value is None else f"{round(value, digits) + 0.0:.{digits}f}"


def _plain(cell: Cell) -> str:
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def show(column: str, cell: Cell) -> str:
    if not isinstance(cell, Estimate):
        return _plain(cell)
    value, low, high = (_number(column, part) for part in (cell.value, cell.low, cell.high))
    return f"{value} ({low}, {high})" if low else value


def _tsv(table: Table) -> str:
    spread = {key for row in table.rows for key, cell in row.items() if isinstance(cell, Estimate)}
    endings = ("", "_low", "_high")
    header = [f"{name}{end}" for name in table.columns for end in (endings if name in spread else [""])]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, header + ["preset"] * bool(table.preset), delimiter="\t", lineterminator="\n"
    )
    writer.writeheader()
    for row in table.rows:
        cells = {"preset": table.preset} if table.preset else {}
        for name, cell in row.items():
            if isinstance(cell, Estimate):
                parts = zip(endings, (cell.value, cell.low, cell.high), strict=True)
                cells |= {f"{name}{end}": _number(name, part, extra_digits=1) for end, part in parts}
            else:
                cells[name] = inert(cell) if isinstance(cell, str) else _plain(cell)
        writer.writerow(cells)
    return text.getvalue()


def shown_cells(table: Table) -> list[list[str]]:
    return [[show(name, row.get(name)) for name in table.columns] for row in table.rows]


def _markdown(table: Table) -> str:
    rows = [list(map(markdown_text, row)) for row in shown_cells(table)]
    body = tabulate(rows, table.columns, "github", disable_numparse=True)
    return f"{markdown_text(table.caption)}\n\n{body}\n"


def _latex(table: Table) -> str:
    caption = "".join(LATEX_ESCAPE_RULES.get(letter, letter) for letter in table.caption)
    body = tabulate(shown_cells(table), table.columns, "latex_booktabs", disable_numparse=True)
    return f"\\begin{{table*}}\n\\centering\\small\n\\caption{{{caption}}}\n{body}\n\\end{{table*}}\n"


def write_table(table: Table, files: Iterable[Path]) -> None:
    """Each file in the format that its name ends in."""
    for file in files:
        write_bytes(file, {".tsv": _tsv, ".md": _markdown, ".tex": _latex}[file.suffix](table).encode())
