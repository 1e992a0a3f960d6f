"""From a download to typed records. `datasets` holds each split to its Arrow schema as it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from datasets import Dataset, Features, List, Value

from commonwhy.counts import write_counts
from commonwhy.data.archives import find
from commonwhy.data.atomic import Triple, read_atomic
from commonwhy.data.questions import Question
from commonwhy.data.socialiqa import find_split, read_socialiqa
from commonwhy.data.stories import Pair
from commonwhy.data.trip import read_trip
from commonwhy.errors import UserError
from commonwhy.layout import SPLITS
from commonwhy.records import write_records


def features(kind: Any) -> Any:
    """The schema of a record type."""
    if is_dataclass(kind):
        return {name: features(hint) for name, hint in get_type_hints(kind).items()}
    if get_origin(kind) is list:
        return List(features(get_args(kind)[0]))
    return Value({str: "string", int: "int64"}[kind])


def convert(name: str, download: Path, train: Path, dev: Path, test: Path, counts: Path) -> None:
    kind: type
    splits: Mapping[str, Sequence[Any]]
    if name == "socialiqa":
        kind, splits = Question, {split: read_socialiqa(find_split(download, split)) for split in SPLITS}
    elif name == "atomic":
        kind, splits = Triple, {split: read_atomic(find(download, f"{split}.tsv")) for split in SPLITS}
    else:
        kind, splits = Pair, read_trip(find(download, "*.json"))
    for split, path in zip(SPLITS, (train, dev, test), strict=True):
        if not splits[split]:
            raise UserError(f"the source {name} has no {split} examples")
        table = Dataset.from_list([asdict(record) for record in splits[split]], Features(features(kind)))
        write_records(path, table.to_list())
    write_counts(counts, "data", name, {f"{split} examples": len(splits[split]) for split in SPLITS})
