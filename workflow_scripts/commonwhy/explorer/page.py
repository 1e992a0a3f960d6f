"""Putting the explorer's data, style and script in one file."""

import base64
from pathlib import Path
from string import Template

from commonwhy.explorer import examples
from commonwhy.files import write_bytes
from commonwhy.records import parse_json, read_text, to_json
from commonwhy.reporting.runs import load_rows, tested_first_seeds
from commonwhy.reporting.scores import read_test

ASSETS = Path(__file__).with_name("assets")


def write_explorer(
    records: list[Path], gold: list[Path], shown: Path, figures: list[Path], title: str, page: Path
) -> None:
    rows = load_rows(records)
    data = {
        "title": title,
        "tables": parse_json(read_text(shown), shown),
        "figures": {path.stem: base64.b64encode(path.read_bytes()).decode() for path in figures},
    }
    for task, describe in (("socialiqa", examples.questions), ("trip", examples.pairs)):
        if models := tested_first_seeds(rows, task):
            data[task] = describe(read_test(task, gold), models)
    text = Template(read_text(ASSETS / "page.html")).substitute(
        style=read_text(ASSETS / "style.css"),
        script=read_text(ASSETS / "script.js"),
        data=to_json(data).replace("<", "\\u003c"),  # no text can end the element that holds it
    )
    write_bytes(page, text.encode())
