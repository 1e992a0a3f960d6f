"""How settings are declared: plain dataclasses, which pydantic validates before any job starts."""

from dataclasses import field
from typing import Any


class Strict:
    """A group of settings in which an unknown key is an error."""

    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False, "coerce_numbers_to_str": True}  # noqa: RUF012


def setting(default: Any, **bounds: float) -> Any:
    """A default, with pydantic's bounds (`gt`, `ge`, `lt`, `le`, `min_length`)."""
    if isinstance(default, list | dict):
        return field(default_factory=default.copy, metadata=bounds)
    return field(default=default, metadata=bounds)
