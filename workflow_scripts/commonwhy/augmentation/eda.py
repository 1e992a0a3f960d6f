"""Easy data augmentation (Wei and Zou, 2019): replace, insert, swap and delete words."""

import random
from contextlib import ExitStack
from pathlib import Path

from nlpaug.augmenter.word import RandomWordAug
from tqdm import tqdm

from commonwhy.augmentation.copies import edited_copies
from commonwhy.augmentation.guards import WORD, marker, mentions
from commonwhy.augmentation.settings import Eda, Stories
from commonwhy.augmentation.thesaurus import Thesaurus, vector_thesaurus, wordnet_thesaurus
from commonwhy.counts import write_counts
from commonwhy.data.stories import Pair
from commonwhy.files import stable_seed
from commonwhy.records import read_records, write_records

OPERATIONS = ("replace", "insert", "swap", "delete")

FILLERS = {
    *("a", "an", "the", "some", "his", "her", "their", "its", "this", "that"),
    *("and", "then", "so", "to", "of", "for", "with", "at", "very", "just", "also"),
}
"""The only words that may be deleted. Without its verb or its "cold", a sentence no longer has its states."""


def _rearranged(action: str, places: list[int], count: int) -> list[int]:
    """nlpaug's tokenizer breaks up "Ann's" and "$3.50", so it is given word numbers instead of words."""
    if len(places) < 2:
        return places if action == "swap" else []
    augmenter = RandomWordAug(action, aug_min=count, aug_max=count, aug_p=1e-9)
    return [int(place) for text in augmenter.augment(" ".join(map(str, places))) for place in text.split()]


def edit_sentence(
    sentence: str, entities: list[str], operation: str, rate: float, thesaurus: Thesaurus, seed: int
) -> str:
    """Edit `rate` of the words, at least one, and leave all that lies between words as it is."""
    random.seed(seed)  # nlpaug draws from the global generator only
    matches = list(WORD.finditer(sentence))
    words = [match[0] for match in matches]
    named = mentions(sentence, entities)
    free = [
        place
        for place, match in enumerate(matches)
        if not marker(match[0])
        and not any(start < match.end() and match.start() < end for start, end in named)
    ]
    count = max(1, round(rate * len(words)))
    new = list(words)
    if operation == "swap":
        for place, other in zip(free, _rearranged("swap", free, count), strict=True):
            new[place] = words[other]
    elif operation == "delete":
        fillers = [place for place in free if words[place].lower() in FILLERS]
        for place in set(fillers) - set(_rearranged("delete", fillers, count)):
            new[place] = ""
    else:
        synonyms = [
            [text for text in found if not any(map(marker, text.split()))] for found in thesaurus(words)
        ]
        sources = [place for place in free if synonyms[place] and words[place].lower() not in FILLERS]
        for place in random.sample(sources, min(count, len(sources))):
            synonym = random.choice(synonyms[place])
            if operation == "replace":
                new[place] = synonym.capitalize() if words[place].istitle() else synonym
            else:
                target = random.choice(free)
                new[target] = f"{new[target]} {synonym}"

    text, end = "", 0
    for match, word in zip(matches, new, strict=True):
        gap = sentence[end : match.start()]
        text += (gap if word else gap.removesuffix(" ")) + word
        end = match.end()
    return (text + sentence[end:]).strip() if new != words else sentence


def eda_copies(
    pairs: list[Pair], settings: Eda, stories: Stories, thesaurus: Thesaurus
) -> tuple[list[Pair], dict[str, int]]:
    """Each sentence of each copy gets one of the operations whose rate is above zero."""
    operations = [name for name in OPERATIONS if getattr(settings, name) > 0]

    def edit(sentence: str, entities: list[str], record: str) -> str:
        if not operations:
            return sentence
        seed = stable_seed(settings.seed, record, sentence)
        operation = operations[seed % len(operations)]
        return edit_sentence(sentence, entities, operation, getattr(settings, operation), thesaurus, seed)

    methods = [f"eda{copy + 1}" for copy in range(settings.copies)]
    return edited_copies(tqdm(pairs, "EDA", unit="pair"), methods, stories, edit)


def augment(
    train: Path, words: list[Path], settings: Eda, stories: Stories, division: str, pairs: Path, counts: Path
) -> None:
    """`words` is WordNet, the tagger and the stop words, or else the vectors."""
    with ExitStack() as stack:
        if settings.synonyms == "wordnet":
            thesaurus = stack.enter_context(wordnet_thesaurus(*words))
        else:
            thesaurus = vector_thesaurus(*words)
        copies, tally = eda_copies(read_records(Pair, train), settings, stories, thesaurus)
    write_records(pairs, copies)
    write_counts(counts, "augment", f"EDA of {division}", tally)
