"""`commonwhy check`: is a story plausible, and if not, why."""

from argparse import Namespace
from collections.abc import Iterator

from commonwhy.commands.demo import warn_of_demo
from commonwhy.data.rows import as_text
from commonwhy.data.stories import checked_sentences
from commonwhy.errors import UserError
from commonwhy.own.settings import StoryColumns
from commonwhy.own.stories import read_stories, split_sentences
from commonwhy.records import to_json
from commonwhy.serving.checking import Checked, Checker


def _stories(options: Namespace) -> list[list[str]]:
    if bool(options.file) == bool(given := options.sentences):
        raise UserError("give either --file, or a story's sentences")
    if options.file:
        return read_stories(options.file, StoryColumns(options.story_column))
    return [checked_sentences(split_sentences(given[0]) if len(given) == 1 else list(map(as_text, given)))]


def _in_words(said: Checked) -> Iterator[str]:
    verdict, sure = (
        ("Plausible", 1 - said.probability) if said.plausible else ("Implausible", said.probability)
    )
    yield f"{verdict} ({sure:.0%}{'' if said.calibrated else ', not calibrated: the model had no dev split'})"
    yield from (f"  {index + 1}. {said.sentences[index]}" for index in said.conflict)
    if said.reason:
        yield f"  Why: {said.reason}."


def check(options: Namespace) -> Iterator[str]:
    stories = _stories(options)
    checker = Checker(options.model, options.results)
    warn_of_demo(checker.card)
    for said in checker.check_many(stories):
        heading = [" ".join(said.sentences)] if options.file else []
        yield to_json(said) if options.json else "\n".join([*heading, *_in_words(said)])
