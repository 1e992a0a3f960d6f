"""How much a question or a story may hold. Nothing is ever cut to fit."""

from commonwhy.errors import UserError

MAX_CHOICES = 8
MAX_SENTENCES = 40
MAX_CHARACTERS = 2000
"""About the 512 tokens that the encoders read."""


def check_length(text: str, subject: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"{subject} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
