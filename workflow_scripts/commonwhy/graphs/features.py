"""Node features: a vector for each word and entity in use, and no others."""

from collections import Counter
from pathlib import Path

from commonwhy.counts import write_counts
from commonwhy.data.stories import Pair
from commonwhy.errors import UserError
from commonwhy.graphs.parses import Parse, Vectors, write_vectors
from commonwhy.graphs.word2vec import load_vectors, numberbatch_key
from commonwhy.records import read_records


def select_vectors(
    source: Path,
    parses: Path,
    pairs: list[Path],
    corpus: str,
    min_coverage: float,
    vectors: Path,
    counts: Path,
) -> None:
    words = [word for parse in read_records(Parse, parses) for word in parse.words if word.tag != "PUNCT"]
    entities = {
        name.lower() for pair in read_records(Pair, *pairs) for s in pair.stories for name in s.entities
    }
    lemmas = {word.text.lower(): word.lemma for word in words}
    for entity in sorted(entities):
        for text in (entity, *entity.split()):
            lemmas.setdefault(text, text.removesuffix("'s"))
    keys, values = load_vectors(source, {numberbatch_key(text) for both in lemmas.items() for text in both})
    table = dict(zip(keys, values, strict=True))

    found: Vectors = {}
    route = {}
    for text, lemma in sorted(lemmas.items()):
        for way, key in (("as written", numberbatch_key(text)), ("by lemma", numberbatch_key(lemma))):
            if key in table:
                found[text], route[text] = table[key], way
                break
    routes = Counter(route.get(word.text.lower(), "unknown") for word in words)
    coverage = 1 - routes["unknown"] / max(len(words), 1)
    if coverage < min_coverage:
        raise UserError(
            f"only {coverage:.0%} of the words have a vector in {source}, and graphs.min_coverage is "
            f"{min_coverage:.0%}: is the file whole, and English?"
        )
    write_vectors(vectors, found, values.shape[1])
    phrases = [entity for entity in entities if " " in entity]
    summary = {
        **{f"words {way}": routes[way] for way in ("as written", "by lemma", "unknown")},
        "coverage, %": round(100 * coverage, 1),
        "entity phrases": len(phrases),
        "entity phrases found whole": sum(phrase in found for phrase in phrases),
        "vectors kept": len(found),
    }
    write_counts(counts, "graphs", f"vectors of {corpus}", summary)
