"""`commonwhy ask`: answers, with their best reasons."""

from argparse import Namespace
from collections.abc import Iterator

from commonwhy.commands.demo import warn_of_demo
from commonwhy.data.questions import Query
from commonwhy.data.rows import as_text
from commonwhy.errors import UserError
from commonwhy.own.questions import read_queries
from commonwhy.own.settings import QuestionColumns
from commonwhy.records import to_json
from commonwhy.serving.asking import Answered, Answerer


def _queries(options: Namespace) -> list[Query]:
    if bool(options.file) == bool(options.question or options.choice or options.context):
        raise UserError("give either --file, or --question with a --choice for each choice")
    if options.file:
        columns = QuestionColumns(options.question_column, options.context_column, options.choice_column)
        return read_queries(options.file, columns)
    return [Query(as_text(options.context), as_text(options.question), list(map(as_text, options.choice)))]


def _in_words(said: Answered) -> Iterator[str]:
    yield f"Answer: {said.choices[said.answer]} ({said.probabilities[said.answer]:.0%})"
    for step, reason in zip(said.steps, said.reasons, strict=True):
        yield f"  {reason} ({step.relation}, {step.probability:.0%})"


def ask(options: Namespace) -> Iterator[str]:
    queries = _queries(options)
    answerer = Answerer(options.model, options.results)
    warn_of_demo(answerer.card)
    for said in answerer.ask_many(queries):
        heading = [f"{said.context} {said.question}".strip()] if options.file else []
        yield to_json(said) if options.json else "\n".join([*heading, *_in_words(said)])
