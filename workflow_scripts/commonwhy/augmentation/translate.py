"""Back-translation: each distinct sentence into another language, and back."""

from functools import partial
from pathlib import Path

from tqdm import tqdm

from commonwhy.augmentation.copies import edited_copies, sentences_to_edit
from commonwhy.augmentation.settings import Stories
from commonwhy.counts import write_counts
from commonwhy.data.stories import Pair
from commonwhy.knowledge.decoding import Decoder
from commonwhy.knowledge.objects import Decoded
from commonwhy.records import read_records, write_records
from commonwhy.resuming import Pieces, Resumable
from commonwhy.training.settings import Hardware

MAX_TOKENS = 96
PIECE = 512


def translate(
    texts: list[str], model: Path, prefix: str, hardware: Hardware, pairs: Path, code: str
) -> list[str]:
    """A translation that is cut at the limit comes back empty, and so is rejected later."""
    distinct = sorted(set(filter(None, texts)))
    work = partial(Decoder(model, hardware), max_tokens=MAX_TOKENS)
    prompts = tqdm([prefix + text for text in distinct], "translate", unit="sentence")
    decoded = Pieces(pairs, [model], hardware, code).map(work, prompts, Decoded, PIECE)
    whole = {text: result.text for text, result in zip(distinct, decoded, strict=True) if result.finished}
    return [whole.get(text, "") for text in texts]


def augment(
    train: Path,
    out_model: Path,
    back_model: Path,
    out_prefix: str,
    back_prefix: str,
    stories: Stories,
    hardware: Hardware,
    division: str,
    code: str,
    pairs: Path,
    counts: Path,
) -> None:
    originals = read_records(Pair, train)
    sentences = [sentence for pair in originals for sentence in sentences_to_edit(pair, stories)]
    with Resumable(pairs, []):  # one folder keeps the pieces of both directions, until both are done
        foreign = translate(sentences, out_model, out_prefix, hardware, pairs, code)
        english = translate(foreign, back_model, back_prefix, hardware, pairs, code)
    back = dict(zip(sentences, english, strict=True))
    copies, tally = edited_copies(originals, ["translation"], stories, lambda sentence, *_: back[sentence])
    write_records(pairs, copies)
    write_counts(counts, "augment", f"back-translation of {division}", tally)
