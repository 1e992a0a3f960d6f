"""Edited copies of pairs, with their labels."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from commonwhy.augmentation.guards import keeps_labels
from commonwhy.augmentation.settings import Stories
from commonwhy.data.stories import Pair

Edit = Callable[[str, list[str], str], str]
"""From a sentence, the pair's entities and the copy's id, to a new sentence."""

OUTCOMES = ("sentences edited", "sentences unchanged", "sentences rejected")


def sentences_to_edit(pair: Pair, stories: Stories) -> list[str]:
    chosen = pair.stories if stories == "both" else [pair.implausible]
    return sorted({sentence for story in chosen for sentence in story.sentences})


def edited_copies(
    pairs: Iterable[Pair], methods: list[str], stories: Stories, edit: Edit
) -> tuple[list[Pair], dict[str, int]]:
    """A copy of each pair for each method. A sentence that both stories have gets one edit in both."""
    copies, tally = [], Counter(dict.fromkeys(OUTCOMES, 0))
    for pair in pairs:
        entities = sorted({entity for story in pair.stories for entity in story.entities})
        for method in methods:
            name, accepted = f"{pair.id}/{method}", {}
            for sentence in sentences_to_edit(pair, stories):
                edited = edit(sentence, entities, name)
                if edited == sentence:
                    tally["sentences unchanged"] += 1
                elif keeps_labels(sentence, edited, entities):
                    tally["sentences edited"] += 1
                    accepted[sentence] = edited
                else:
                    tally["sentences rejected"] += 1
            new = [
                replace(story, sentences=[accepted.get(sentence, sentence) for sentence in story.sentences])
                if stories == "both" or index != pair.plausible
                else story
                for index, story in enumerate(pair.stories)
            ]
            copies.append(replace(pair, id=name, stories=new, method=method))
    return copies, {"new pairs": len(copies), **tally}
