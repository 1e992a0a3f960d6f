"""The command `commonwhy`."""

import argparse
import sys
from pathlib import Path

from commonwhy.errors import UserError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        "commonwhy", description="Commonsense reasoning with checkable explanations."
    )
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the workflow in this folder; the arguments are Snakemake's")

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
        from commonwhy.commands.score import score

        print(score(options.task, options.gold, options.split, options.predictions, options.json))
    except UserError as error:
        sys.exit(f"Error: {error}")
