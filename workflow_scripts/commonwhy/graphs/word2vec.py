"""Word2vec text files, keyed as Numberbatch keys them."""

import gzip
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from commonwhy.data.archives import find
from commonwhy.errors import UserError


def numberbatch_key(phrase: str) -> str:
    """Lower case, `_` between words, and `#` for each digit of a number that has several."""
    return re.sub(r"\d{2,}", lambda digits: "#" * len(digits[0]), re.sub(r"[\s-]+", "_", phrase.lower()))


def load_vectors(
    folder: Path, keys: Collection[str] | None = None, limit: int | None = None
) -> tuple[list[str], np.ndarray]:
    """Those of these keys that the file has, or its first `limit`, and a row for each. No other is parsed."""
    path = find(folder, "*.txt", "*.vec")
    wanted = None if keys is None else {key.encode() for key in keys}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            _, width = map(int, next(lines).split())
            rows: dict[bytes, bytes] = {}
            for line in lines:
                key, _, numbers = line.removeprefix(b"/c/en/").partition(b" ")
                if numbers.strip() and (wanted is None or key in wanted):
                    rows.setdefault(key, numbers)
                if len(rows) == limit:
                    break
        values = np.loadtxt(rows.values(), np.float32) if rows else np.empty(0, np.float32)
        return [key.decode() for key in rows], values.reshape(len(rows), width)
    except (ValueError, EOFError, StopIteration) as error:
        raise UserError(
            f"{path} is not word2vec text (a line 'ROWS WIDTH', then the rows): {error}"
        ) from None


def save_vectors(path: Path, keys: Sequence[str], values: np.ndarray) -> None:
    """To four decimals, as Numberbatch has them."""
    layout = "%s" + " %.4f" * values.shape[1] + "\n"
    with path.open("w", encoding="utf-8") as file:
        print(*values.shape, file=file)
        file.writelines(layout % (key, *row.tolist()) for key, row in zip(keys, values, strict=True))
