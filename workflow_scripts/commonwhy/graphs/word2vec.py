"""Word2vec text files, keyed as Numberbatch keys them."""

import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from gensim.models import KeyedVectors
from gensim.utils import open as open_compressed

from commonwhy.data.archives import find
from commonwhy.errors import UserError


def numberbatch_key(phrase: str) -> str:
    """Lower case, `_` between words, and `#` for each digit of a number that has several."""
    return re.sub(r"\d{2,}", lambda digits: "#" * len(digits[0]), re.sub(r"[\s-]+", "_", phrase.lower()))


def load_vectors(folder: Path, keys: Collection[str] | None = None, limit: int | None = None) -> KeyedVectors:
    """The vectors of these keys, or the first `limit`. Other rows' numbers are never parsed."""
    path = find(folder, "*.txt", "*.vec")
    wanted = None if keys is None else {key.encode() for key in keys}
    try:
        with open_compressed(path, "rb") as lines, tempfile.TemporaryDirectory() as scratch:
            _, width = map(int, next(lines).split())
            rows: dict[bytes, bytes] = {}
            for line in lines:
                key, _, numbers = line.removeprefix(b"/c/en/").partition(b" ")
                if numbers.strip() and (wanted is None or key in wanted):
                    rows.setdefault(key, b"%b %b\n" % (key, numbers.strip()))
                if len(rows) == limit:
                    break
            subset = Path(scratch, "subset.txt")
            subset.write_bytes(b"%d %d\n%b" % (len(rows), width, b"".join(rows.values())))
            return KeyedVectors.load_word2vec_format(subset)
    except (ValueError, EOFError, StopIteration) as error:
        raise UserError(
            f"{path} is not word2vec text (a line 'ROWS WIDTH', then the rows): {error}"
        ) from None
