"""A trained model on a user's file that has no labels."""

from pathlib import Path

from tqdm import tqdm

from commonwhy.own.convert import users_file
from commonwhy.own.questions import read_queries
from commonwhy.own.settings import QuestionColumns, StoryColumns
from commonwhy.own.stories import read_stories
from commonwhy.records import write_records
from commonwhy.serving.asking import Answerer
from commonwhy.serving.checking import Checker
from commonwhy.training.settings import Hardware


def ask(
    model: Path, source: Path, name: str, columns: QuestionColumns, hardware: Hardware, predictions: Path
) -> None:
    with users_file(source, name) as path:
        queries = read_queries(path, columns)
    write_records(predictions, Answerer(model, hardware=hardware).ask_many(tqdm(queries, "ask")))


def check(
    model: Path, source: Path, name: str, columns: StoryColumns, hardware: Hardware, predictions: Path
) -> None:
    with users_file(source, name) as path:
        stories = read_stories(path, columns)
    write_records(predictions, Checker(model, hardware=hardware).check_many(tqdm(stories, "check")))
