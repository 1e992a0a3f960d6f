"""The settings of a run: the official sources, then the preset, then the user's own."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import yaml
from pydantic import TypeAdapter, ValidationError

from commonwhy.data.sources import Source
from commonwhy.errors import UserError
from commonwhy.experiments import TASKS
from commonwhy.planning.settings import Settings, problems

PRESETS = ("demo", "cpu", "paper")


def load_settings(config: Mapping[str, Any], presets: Path) -> Settings:
    preset = config.get("preset", Settings.preset)
    if preset not in PRESETS:
        raise UserError(f"preset: {preset!r} is none of {', '.join(PRESETS)}")
    layers = [yaml.safe_load((presets / f"{name}.yaml").read_text("utf-8")) for name in ("sources", preset)]
    values: dict[str, Any] = {}
    found: list[str] = []
    for layer in (*layers, config):
        values = _overlaid(values, _spelled_out(Settings, layer, (), found))
    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        found += [
            f"{'.'.join(map(str, slip['loc']))}: {slip['msg']}"
            + ("" if slip["type"] == "missing" else f", found {slip['input']!r:.60}")
            for slip in error.errors()
        ]
    for task in TASKS.values() if not found and "notes" not in config else ():
        if settings.own(task).replaces_a_split:  # a preset's note is about the preset's data
            settings.notes[task] = "On the user's own data."
    if found := found or list(problems(settings)):
        raise UserError("\n  ".join(["the settings are not valid.", *found]))
    return settings


def _overlaid(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in over.items()}
    return over


def _spelled_out(kind: Any, value: Any, path: tuple[str, ...], unknown: list[str]) -> Any:
    """Expand the short forms, and those that `--config` delivers as strings. Note each unknown key."""
    if get_origin(kind) in (Union, UnionType):
        if value in (None, "null", "None"):
            return None
        kind = next(option for option in get_args(kind) if option is not NoneType)
    if get_origin(kind) is list:
        items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
        items = items if isinstance(items, list) else [items]
        return [item for index, item in enumerate(items) if item not in items[:index]]
    if kind is Source and isinstance(value, str | Mapping):
        # A source is replaced whole: the official file's checksum says nothing of a local copy.
        blank = dict.fromkeys(field.name for field in fields(Source))
        value = blank | ({"location": value} if isinstance(value, str) else dict(value))
    if not isinstance(value, Mapping):
        return value
    if get_origin(kind) is dict:
        hints = dict.fromkeys(value, get_args(kind)[1])
    elif is_dataclass(kind):
        hints = get_type_hints(kind)
    else:
        return value
    for key in sorted(map(str, value.keys() - hints.keys())):
        close = get_close_matches(key.lower(), hints, n=1)
        advice = f"did you mean {close[0]}?" if close else f"those here are {', '.join(hints)}"
        unknown.append(f"{'.'.join((*path, key))}: no such setting; {advice}")
    return {
        str(key): _spelled_out(hints[key], item, (*path, str(key)), unknown)
        for key, item in value.items()
        if key in hints
    }
