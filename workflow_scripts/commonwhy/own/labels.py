"""Finding out how a file writes its labels. One way must fit every row, and none is ever guessed."""

from collections.abc import Callable, Mapping, Sequence

from commonwhy.errors import UserError


def whole_number(text: str) -> int | None:
    digits = text.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def read_labels[Item, Label](
    rows: Sequence[tuple[str, str, Item]],
    ways: Mapping[str, Callable[[str, Item], Label | None]],
    setting: str,
) -> list[Label]:
    """`rows` are places, labels and what they label. A way of reading gives None where it does not fit."""
    found = {name: [read(text, item) for _, text, item in rows] for name, read in ways.items()}
    fitting = [name for name, labels in found.items() if None not in labels]
    best = min(found, key=lambda name: found[name].count(None))
    if not fitting:
        where, text, _ = rows[found[best].index(None)]
        raise UserError(f"{where}: the label {text!r} does not fit, with {setting} taken to be {best}")
    if any(found[name] != found[best] for name in fitting):
        raise UserError(
            f"{rows[0][0]} and after: the labels fit in several ways; set {setting} to {' or '.join(fitting)}"
        )
    return [label for label in found[best] if label is not None]
