"""The command `commonwhy`."""

import argparse
import importlib
import io
import os
import signal
import sys
from pathlib import Path

from commonwhy.errors import UserError


def _add_model_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--file", type=Path, help="CSV, TSV or JSON Lines; see docs/own-data.md")
    command.add_argument("--results", type=Path, metavar="DIR", help="a run's folder, such as results/cpu")
    command.add_argument("--model", help="an experiment of that run, or a model's folder")
    command.add_argument("--json", action="store_true", help="print a JSON object a line")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "commonwhy", description="Commonsense reasoning with checkable explanations."
    )
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the workflow in this folder; the arguments are Snakemake's")

    ask = commands.add_parser("ask", help="answer a multiple-choice question, and give the reasons")
    ask.add_argument("--context", default="", help="what happened; optional")
    ask.add_argument("--question", default="")
    ask.add_argument("--choice", action="append", default=[], help="once for each of 2 to 8 choices")
    _add_model_options(ask)
    ask.add_argument("--context-column", metavar="NAME", help="default: context, if the file has it")
    ask.add_argument("--question-column", metavar="NAME", default="question", help="default: question")
    ask.add_argument("--choice-column", metavar="NAME", action="append", help="once each; default: answerA…")

    check = commands.add_parser("check", help="say whether a story is plausible, and if not, why")
    check.add_argument("sentences", nargs="*", metavar="SENTENCE", help="or the whole story as one text")
    _add_model_options(check)
    check.add_argument("--story-column", metavar="NAME", default="story", help="default: story")

    score = commands.add_parser("score", help="score anyone's predictions")
    score.add_argument("task", choices=["trip", "socialiqa"])
    score.add_argument("--gold", type=Path, required=True, help="in the official format, gzipped or not")
    score.add_argument("--split", type=str.lower, choices=["train", "dev", "test"], required=True)
    score.add_argument("--predictions", type=Path, required=True, help="JSON Lines; see docs/commands.md")
    score.add_argument("--json", action="store_true", help="print one JSON object")
    return top


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments[:1] == ["run"]:  # argparse would take Snakemake's options for ours
            from commonwhy.commands.run import run

            return run(arguments[1:])
        options = parser().parse_args(arguments)
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        module = importlib.import_module(f"commonwhy.commands.{options.command}")
        for line in getattr(module, options.command)(options):
            print(line)
    except UserError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # such as `head`, which has read enough
        os._exit(128 + signal.SIGPIPE)
