"""Back-translation: each distinct sentence into another language, and back."""

from pathlib import Path

from commonwhy.augmentation.copies import edited_copies, sentences_to_edit
from commonwhy.augmentation.settings import Stories
from commonwhy.counts import write_counts
from commonwhy.data.stories import Pair
from commonwhy.knowledge.decoding import Decoder
from commonwhy.records import read_records, write_records
from commonwhy.training.settings import Hardware

MAX_TOKENS = 96


def translate(texts: list[str], model: Path, prefix: str, hardware: Hardware) -> list[str]:
    """A translation that is cut at the limit comes back empty, and so is rejected later."""
    distinct = sorted(set(filter(None, texts)))
    decoded = Decoder(model, hardware)([prefix + text for text in distinct], MAX_TOKENS)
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
    pairs: Path,
    counts: Path,
) -> None:
    originals = read_records(Pair, train)
    sentences = [sentence for pair in originals for sentence in sentences_to_edit(pair, stories)]
    foreign = translate(sentences, out_model, out_prefix, hardware)
    back = dict(zip(sentences, translate(foreign, back_model, back_prefix, hardware), strict=True))
    copies, tally = edited_copies(originals, ["translation"], stories, lambda sentence, *_: back[sentence])
    write_records(pairs, copies)
    write_counts(counts, "augment", f"back-translation of {division}", tally)
