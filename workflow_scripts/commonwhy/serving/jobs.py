"""A trained model on a user's file that has no labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from commonwhy.own.convert import users_file
from commonwhy.own.questions import read_queries
from commonwhy.own.settings import QuestionColumns, StoryColumns
from commonwhy.own.stories import read_stories
from commonwhy.records import write_records
from commonwhy.resuming import Pieces
from commonwhy.serving import asking, checking
from commonwhy.serving.asking import Answered, Answerer
from commonwhy.serving.checking import Checked, Checker
from commonwhy.training.settings import Hardware


def _answer_all[Item, Said: (Answered, Checked)](
    work: Callable[[list[Item]], Iterable[Said]],
    items: list[Item],
    kind: type[Said],
    size: int,
    pieces: Pieces,
) -> Iterator[Said]:
    """Each piece is numbered from 0, and so the rows are numbered anew."""
    found = pieces.map(lambda piece: list(work(piece)), tqdm(items, "predict"), kind, size)
    return (replace(said, id=index) for index, said in enumerate(found))


def ask(
    model: Path,
    source: Path,
    name: str,
    columns: QuestionColumns,
    hardware: Hardware,
    code: str,
    predictions: Path,
) -> None:
    with users_file(source, name) as path:
        queries = read_queries(path, columns)
    work = Answerer(model, hardware=hardware).ask_many
    with Pieces(predictions, [model], hardware, code) as pieces:
        write_records(predictions, _answer_all(work, queries, Answered, asking.BATCH, pieces))


def check(
    model: Path,
    source: Path,
    name: str,
    columns: StoryColumns,
    hardware: Hardware,
    code: str,
    predictions: Path,
) -> None:
    with users_file(source, name) as path:
        stories = read_stories(path, columns)
    work = Checker(model, hardware=hardware).check_many
    with Pieces(predictions, [model], hardware, code) as pieces:
        write_records(predictions, _answer_all(work, stories, Checked, checking.BATCH, pieces))
