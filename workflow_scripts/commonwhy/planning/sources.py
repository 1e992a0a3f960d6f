"""Each source in use: its name in the cache, and where it is fetched from."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commonwhy.data.sources import Kind, Source
from commonwhy.files import text_hash
from commonwhy.planning.fingerprints import local_hash
from commonwhy.planning.settings import Settings

HUB_ID = re.compile(r"(?!.*\.(gz|tgz|zip|tar|txt|jsonl?|csv|tsv)$)\w[\w.-]*/[\w.-]+", re.IGNORECASE)


@dataclass
class Sources:
    settings: Settings
    presets: Path

    def __post_init__(self) -> None:
        self.known = dict(self.settings.sources)

    def name(self, reference: str) -> str:
        """A setting names a source, or gives a hub id or a path in place of a name."""
        if reference in self.settings.sources:
            return reference
        name = f"{re.sub(r'[^A-Za-z0-9]+', '_', Path(reference).name).strip('_')}-{text_hash(reference)[:6]}"
        self.known[name.lstrip("-")] = Source(reference)
        return name.lstrip("-")

    def _resolve(self, name: str) -> tuple[Kind, str]:
        location = self.known[name].location
        if re.match("https?://", location):
            return "address", location
        if location.startswith("stanza:"):
            return "stanza", location
        if location.startswith("packaged:"):
            return "local", str(self.presets / location.removeprefix("packaged:"))
        path = Path(self.settings.data_dir).expanduser() / Path(location).expanduser()
        return ("hub", location) if HUB_ID.fullmatch(location) and not path.exists() else ("local", str(path))

    def identity(self, name: str) -> dict[str, Any]:
        """What a download depends on. A local source counts by its content, wherever it lies."""
        source, (kind, location) = self.known[name], self._resolve(name)
        content = local_hash(Path(location)) if kind == "local" else None
        return {
            "name": name,
            "checksum": source.checksum,
            "revision": source.revision,
            "content": content or location,
        }

    def place(self, name: str) -> dict[str, Any]:
        return dict(zip(("kind", "location"), self._resolve(name), strict=True))
