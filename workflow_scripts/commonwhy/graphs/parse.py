"""Dependency parses of the stories' sentences, with Stanza."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import stanza
from tqdm import tqdm

from commonwhy.counts import write_counts
from commonwhy.data.stories import Pair
from commonwhy.errors import UserError
from commonwhy.graphs.entities import find_entities
from commonwhy.graphs.parses import OWN_PARSER_FILES, Parse, Word
from commonwhy.records import read_records, write_records
from commonwhy.resuming import pieces_of

CHUNK = 500


def load_parser(folder: Path) -> Any:
    """Stanza's English model, or one that the workflow trained. Neither reaches for the network."""
    if not (folder / "resources.json").exists():
        raise UserError(f"{folder} is no Stanza model folder: it has no resources.json")
    options: dict[str, Any] = {"processors": ",".join(OWN_PARSER_FILES)}
    if (folder / OWN_PARSER_FILES["depparse"]).exists():
        options |= {f"{name}_model_path": str(folder / file) for name, file in OWN_PARSER_FILES.items()}
        options["allow_unknown_language"] = True
    return stanza.Pipeline(
        "en",
        dir=str(folder),
        download_method=None,
        tokenize_no_ssplit=True,
        use_gpu=False,
        logging_level="ERROR",
        **options,
    )


def parse_sentences(parser: Any, sentences: Iterable[str]) -> list[Parse]:
    parses = []
    for chunk in pieces_of(sentences, CHUNK):
        # Stanza splits at blank lines whatever it is told, so it is shown none.
        documents = parser.bulk_process([" ".join(sentence.split()) for sentence in chunk])
        for sentence, document in zip(chunk, documents, strict=True):
            words: list[Word] = []
            for part in document.sentences:
                offset = len(words) - 1
                words += [
                    Word(w.text, w.lemma or w.text, w.upos, w.head + offset if w.head else -1, w.deprel)
                    for w in part.words
                ]
            parses.append(Parse(sentence, words))
    return parses


def entities_of(parser: Any, stories: Sequence[Sequence[str]]) -> list[list[str]]:
    distinct = sorted({sentence for story in stories for sentence in story})
    parsed = dict(zip(distinct, parse_sentences(parser, distinct), strict=True))
    return [find_entities(parsed[sentence] for sentence in story) for story in stories]


def parse(
    parser: Path, pairs: list[Path], known: list[Path], corpus: str, parses: Path, counts: Path
) -> None:
    """Parse each distinct sentence that the `known` parses lack."""
    sentences = [
        text for pair in read_records(Pair, *pairs) for story in pair.stories for text in story.sentences
    ]
    new = sorted(set(sentences) - {done.sentence for done in read_records(Parse, *known)})
    write_records(parses, parse_sentences(load_parser(parser), tqdm(new, "parse", unit="sentence")))
    write_counts(counts, "graphs", f"parses of {corpus}", {"sentences": len(sentences), "parsed": len(new)})
